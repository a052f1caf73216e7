package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Inheritance is what a run's parent gives it: a Forked whose artifacts the run's own store holds, or
// else why there is none. With neither, it is worth asking again in a moment.
type Inheritance struct {
	Forked  *record.Forked
	Reason  v1alpha1.Reason
	Message string
}

// NoInheritance returns why a parent gives nothing.
func NoInheritance(reason v1alpha1.Reason, parent, format string, args ...any) *Inheritance {
	return &Inheritance{Reason: reason, Message: "The parent " + parent + " " + sentence(clip(fmt.Sprintf(format, args...), maxCause))}
}

// Bequeath works out what a child takes from the state of its parent, which it does not change. While
// Wants asks for anything, call it again with the answers from the parent's store.
func Bequeath(parent *record.State, child *v1alpha1.WorkflowRun, facts *Facts) (*Inheritance, Wants) {
	// With no accepted spec, a plan goes by keys alone.
	d := (&Run{state: parent}).begin(child, facts)
	from := child.Spec.Parent
	forked := &record.Forked{
		Parent: from.Name, Mode: modeOf(from), Depth: cmp.Or(parent.Fork, &record.Forked{}).Depth + 1, Position: parent.Position,
		Fixes: map[string]*record.FixStart{}, Prefer: map[string][]string{}, Requests: map[string][]record.Request{},
	}
	reproduces := forked.Mode == v1alpha1.ModeReproduce
	switch {
	case parent.Workflow == nil:
		return NoInheritance(v1alpha1.ReasonInvalidSpec, from.Name, "has no checkpoints of any work in this namespace. The run goes on by itself once it has"), d.Wants
	case reproduces && !parent.Succeeded():
		return NoInheritance(v1alpha1.ReasonInvalidSpec, from.Name, "has not succeeded, so there is nothing to reproduce. The run goes on by itself once it has"), d.Wants
	case reproduces && Identifying(parent, facts.Now):
		return &Inheritance{}, d.Wants
	case reproduces:
		for _, name := range slices.Sorted(maps.Keys(parent.Steps)) {
			d.bequeathStep(forked, name, func(*record.Task) bool { return !record.IsHelper(name) })
		}
		d.bequeathChoices(forked, "")
	default:
		d.elder = New(parent).accepted
		if p, err := d.plan(redo{resume: true, fork: true, from: from.From}); err == nil {
			d.bequeathPrefix(forked, p)
		}
	}
	return &Inheritance{Forked: forked}, d.Wants
}

// bequeathPrefix adds the results that stand, and the effects next in line that may have happened.
func (d *decision) bequeathPrefix(forked *record.Forked, p *plan) {
	built := map[int64]bool{}
	for _, step := range d.desired.Steps {
		if d.owed(step) && len(forked.Fixes) > 0 {
			forked.RefusedInParent = append(forked.RefusedInParent, step.Name)
		}
		if slices.ContainsFunc(step.Needs, func(need *graph.Step) bool { return !p.byName[need.Name].stands }) {
			continue
		}
		planned, before := p.byName[step.Name], len(forked.Inherited)
		discarded := sets.New(planned.discard...)
		d.bequeathStep(forked, step.Name, func(task *record.Task) bool { return !planned.discardAll && !discarded.Has(task.ID.Item) })
		for _, inherited := range forked.Inherited[before:] {
			for _, id := range inherited.Result.Basis {
				d.lineage(id, built)
			}
		}
		d.bequeathDoubts(forked, step.Name)
	}
	if !slices.ContainsFunc(d.desired.Steps, func(step *graph.Step) bool { return !p.byName[step.Name].stands }) {
		d.bequeathChoices(forked, "")
	}
	for _, inherited := range forked.Inherited {
		if inherited.Result != nil {
			delete(built, inherited.Result.ID)
			forked.Anchors = d.state.Anchors
		}
	}
	for _, id := range slices.Sorted(maps.Keys(built)) {
		forked.Ancestry = append(forked.Ancestry, d.state.Results[id])
	}
}

// owed reports whether a step has refused in the parent, and a fixer's outputs could skip it in a fork.
func (d *decision) owed(step *graph.Step) bool {
	return d.sameCondition(step) && d.state.Result(step.Name) == nil && (d.refusing(step.Name) || d.state.Step(step.Name).RefusedInParent) &&
		slices.ContainsFunc(step.When.Refs, func(ref expr.Ref) bool { return ref.Variable == expr.Steps })
}

// sameCondition reports whether a fork's step has a condition, which is the one that it has in the parent.
func (d *decision) sameCondition(step *graph.Step) bool {
	before := d.elder.Step(step.Name)
	return before != nil && before.When != nil && step.When != nil && before.When.Source == step.When.Source
}

// bequeathDoubts adds the tasks of a step that may have had their effect, and have no success to show for it.
func (d *decision) bequeathDoubts(forked *record.Forked, step string) {
	for _, id := range d.doubted(step) {
		if result := d.state.Task(id).Result; result == nil || result.Origin == v1alpha1.OriginFailed {
			forked.Inherited = append(forked.Inherited, &record.InheritedTask{Task: id, Attempt: d.pastEffect(forked, id), PossibleEffect: true})
		}
	}
}

// pastEffect returns the attempt that may have had a task's effect, or nil. A reproduction's is its parent's.
func (d *decision) pastEffect(forked *record.Forked, id record.TaskID) *record.PastAttempt {
	if doubt := d.state.Task(id).PossibleEffect; doubt != nil {
		return doubt.ForChild(forked.Parent, d.state.FirstOwner)
	}
	if original := d.state.Original(id); original.PossibleEffect {
		return original.Attempt
	}
	return nil
}

// bequeathChoices adds what has shaped a step's work beside its definition. The step "" is the run's end.
func (d *decision) bequeathChoices(forked *record.Forked, name string) {
	step := d.state.Step(name)
	if step.Fix != nil {
		forked.Fixes[name] = step.Fix
	}
	if len(step.Prefer) > 0 {
		forked.Prefer[name] = step.Prefer
	}
	if len(step.Requests) > 0 {
		forked.Requests[name] = step.Requests
	}
}

func (d *decision) bequeathStep(forked *record.Forked, name string, keep func(*record.Task) bool) {
	for _, task := range d.state.Step(name).Tasks {
		if task.ID.Role != record.RoleStep || task.Result == nil || !keep(task) {
			continue
		}
		inherited := &record.InheritedTask{Task: task.ID, Result: task.Result, Attempt: d.pastEffect(forked, task.ID)}
		inherited.PossibleEffect = inherited.Attempt != nil
		if task.Last != nil && (task.Producer() != nil || task.Result.Origin == v1alpha1.OriginFailed) {
			inherited.Attempt = task.Last.ForChild(forked.Parent, d.state.FirstOwner)
		}
		inherited.Deferred = slices.DeleteFunc(slices.Clone(task.Review.Findings), func(f *record.Finding) bool { return f.State != v1alpha1.FindingDeferred })
		forked.Inherited = append(forked.Inherited, inherited)
		d.bequeathChoices(forked, name)
	}
}
