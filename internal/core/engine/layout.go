package engine

import (
	"errors"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// layout is what a step amounts to once its dependencies have results.
type layout struct {
	graph *graph.Graph
	step  *graph.Step
	basis graph.Basis
	// fault is why its expressions cannot be used. Finding that out may have been costly, so it is kept.
	fault *hold
	// skip says that the step's condition is false. It then has no units.
	skip   bool
	units  []*unit
	byItem map[string]*unit
	// Once sorted, begun holds the units that have a history and no result, and untouched those with
	// neither. Only the first few of the latter, offered, can have started since the last decision.
	sorted           bool
	begun, untouched []*unit
	offered          int
	// input is the files that the step starts from, once they have been merged, and parents the
	// results that left them: its basis, except in a fix round.
	input   *content.Ref
	parents graph.Basis
	// borrowed says that they are those of an unfinished attempt, and hold only while its work goes on.
	borrowed bool
}

// unit is one task of a layout: the step itself, or one of its items.
type unit struct {
	id    record.TaskID
	index int
	item  evaluated
	key   graph.Key
}

// basis returns the results that a step builds on, and whether they all exist.
func (d *decision) basis(step *graph.Step) (graph.Basis, bool) {
	var basis graph.Basis
	for _, need := range step.Needs {
		result := d.state.Result(need.Name)
		if result == nil {
			return nil, false
		}
		basis = append(basis, result.ID)
	}
	return basis, true
}

// layout works out a step of g whose dependencies have results.
func (d *decision) layout(g *graph.Graph, step *graph.Step) (*layout, error) {
	basis, _ := d.basis(step)
	if known := d.layouts[step]; known != nil && slices.Equal(known.basis, basis) {
		if known.fault != nil {
			return nil, known.fault
		}
		return known, nil
	}
	l := &layout{graph: g, step: step, basis: basis, byItem: map[string]*unit{}}
	runs, err := d.condition(l)
	switch {
	case err != nil:
	case !runs:
		l.skip = true
	case step.ForEach != nil:
		l.units, err = d.expand(l)
	default:
		l.units = []*unit{{id: record.TaskID{Step: step.Name}}}
	}
	if held, ok := errors.AsType[*hold](err); ok && held.reason == v1alpha1.ReasonInvalidSpec {
		d.layouts[step] = &layout{basis: basis, fault: held}
	}
	if err != nil {
		return nil, err
	}
	for i, unit := range l.units {
		l.byItem[unit.id.Item], unit.index = unit, i
	}
	d.layouts[step] = l
	return l, nil
}

// sortUnits brings begun and untouched up to date, so that a decision on a long fan-out takes no
// longer than one on a short one.
func (d *decision) sortUnits(l *layout) {
	if !l.sorted {
		l.sorted, l.untouched, l.offered = true, slices.Clone(l.units), len(l.units)
	}
	kept := l.offered
	for _, unit := range slices.Backward(l.untouched[:l.offered]) {
		if d.state.Task(unit.id).Touched() {
			l.begun = append(l.begun, unit)
		} else {
			kept--
			l.untouched[kept] = unit
		}
	}
	l.untouched, l.offered = l.untouched[kept:], min(1, len(l.untouched)-kept)
	l.begun = slices.DeleteFunc(l.begun, func(u *unit) bool { return d.state.Task(u.id).Result != nil })
	slices.SortFunc(l.begun, func(a, b *unit) int { return a.index - b.index })
}

func (d *decision) condition(l *layout) (bool, error) {
	if l.step.When == nil {
		return true, nil
	}
	if (l.step.Check != nil || l.step.Ask != nil) && d.hasJudged(l.step.Name) {
		if d.accepted != nil {
			return true, nil
		}
		// A fork keeps a verdict that the parent gave in spite of the same condition.
		if d.sameCondition(l.step) {
			if held, err := d.holds(d.elder, l.step.When); err != nil || !held {
				return true, err
			}
		}
	}
	return d.holds(l.graph, l.step.When)
}

func (d *decision) holds(g *graph.Graph, when *expr.Expr) (bool, error) {
	result, err := d.evaluate(g, "when", when, evaluated{})
	if err != nil {
		return false, err
	}
	runs, ok := result.value.(bool)
	if !ok {
		return false, invalid("when", when, errors.New("its value is not a boolean; compare it, or declare the output with type: boolean"))
	}
	return runs, nil
}

// with returns the values that a unit receives.
func (d *decision) with(l *layout, u *unit) (map[string][]byte, error) {
	rendered, _, err := d.renderWith(l, u)
	return rendered, err
}

// renderWith returns the values that a unit receives, and the bindings that read a secret output.
func (d *decision) renderWith(l *layout, u *unit) (rendered map[string][]byte, secret []graph.Binding, failure error) {
	rendered = make(map[string][]byte, len(l.step.With))
	for _, binding := range l.step.With {
		result, err := d.evaluate(l.graph, "with."+binding.Name, binding.Expr, u.item)
		if failure == nil {
			failure = err
		}
		rendered[binding.Name] = expr.Render(result.value)
		if result.secret {
			secret = append(secret, binding)
		}
	}
	return rendered, secret, failure
}

// key returns a unit's key. It is worked out at first need, since a fan-out can be long and its values large.
func (d *decision) key(l *layout, u *unit) (graph.Key, error) {
	if u.key == "" {
		with, err := d.with(l, u)
		if err != nil {
			return "", err
		}
		u.key = l.step.Key(l.basis, u.item.value, with)
	}
	return u.key, nil
}

// unfinished returns the unit at an index into begun followed by untouched, and notes that it is on offer.
func (l *layout) unfinished(i int) *unit {
	if i < len(l.begun) {
		return l.begun[i]
	}
	l.offered = max(l.offered, i-len(l.begun)+1)
	return l.untouched[i-len(l.begun)]
}
