package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// maxKeysCost bounds the operations of all keys of a fan-out, which unlike its values are worked out at once.
const maxKeysCost = 100_000_000

// expand returns a unit for each item of a fan-out.
func (d *decision) expand(l *layout) ([]*unit, error) {
	each := l.step.ForEach
	source := evaluated{value: each.Literal}
	if each.Items != nil {
		var err error
		if source, err = d.evaluate(l.graph, "forEach.items", each.Items, evaluated{}); err != nil {
			return nil, err
		}
	}
	items, ok := source.value.([]any)
	if !ok {
		return nil, invalid("forEach.items", each.Items, errors.New("its value is not a list; declare the output with type: lines or json"))
	}
	var spent int64
	keys, err := graph.NameItems(items, func(item any) (string, error) {
		key, cost, err := d.itemKey(l, evaluated{value: item, secret: source.secret})
		if spent += cost; spent > maxKeysCost {
			return "", invalid("forEach.key", each.Key, fmt.Errorf("all its values together exceed the cost limit of %d operations; put the key in the item", maxKeysCost))
		}
		return key, err
	})
	if holdsOrWaits(err) {
		return nil, err
	} else if err != nil {
		return nil, invalid("forEach.items", each.Items, err)
	}
	units := make([]*unit, len(items))
	for i, item := range items {
		units[i] = &unit{id: record.TaskID{Step: l.step.Name, Item: keys[i]}, item: evaluated{value: item, secret: source.secret}}
	}
	return units, nil
}

// itemKey names an item. Keys stand in checkpoints and status, so one never shows a Secret's value.
func (d *decision) itemKey(l *layout, item evaluated) (key string, cost int64, err error) {
	name := graph.DefaultKey
	if expression := l.step.ForEach.Key; expression != nil {
		if item, err = d.evaluate(l.graph, "forEach.key", expression, item); err != nil {
			return "", 0, err
		}
		name = func(key any) (string, error) { return string(expr.Render(key)), nil }
	}
	if item.secret {
		name = graph.DigestKey
	}
	key, err = name(item.value)
	return key, item.cost, err
}

// gatherKey returns the key of a fan-out as a whole, and whether each of its items has a result.
func (d *decision) gatherKey(l *layout) (graph.Key, bool) {
	results := make(graph.Basis, len(l.units))
	for i, unit := range l.units {
		result := d.state.Task(unit.id).Result
		if result == nil {
			return "", false
		}
		results[i] = result.ID
	}
	return l.step.GatherKey(l.basis, results), true
}

// gather gives a fan-out whose items are done its own result, with their files merged.
func (d *decision) gather(l *layout) error {
	if held := d.vanishedRefusals(l); held != nil {
		return held
	}
	files, err := d.mergeItems(l)
	if err != nil {
		return err
	}
	key, _ := d.gatherKey(l)
	result := &record.Resolved{
		Task: record.TaskID{Step: l.step.Name}, Origin: v1alpha1.OriginRan, Key: key, Basis: l.parents, Input: *l.input, Files: files,
	}
	for _, unit := range l.units {
		result.Items = append(result.Items, unit.id.Item)
	}
	d.emit(result)
	return nil
}

// heldUnit is a unit that waits for a resume.
type heldUnit struct {
	id   record.TaskID
	hold *hold
}

// pauseHeld opens the one pause that a step's held units share, if it is time to: at once for a
// budget or damage, and otherwise when the rest have ended or too many have failed.
func (d *decision) pauseHeld(l *layout, held []heldUnit, othersGoOn bool) {
	if i := slices.IndexFunc(held, func(unit heldUnit) bool {
		return unit.hold.reason == v1alpha1.ReasonBudget || unit.hold.damaged != ""
	}); i >= 0 {
		d.pauseStep(l.step.Name, held[i].id.String(), held[i].hold)
		return
	}
	each := l.step.ForEach
	if len(held) == 0 || (othersGoOn && (each.MaxFailures == 0 || len(held) < each.MaxFailures)) {
		return
	}
	// A resume must settle an unknown outcome, so that is the one to show.
	first := held[max(0, slices.IndexFunc(held, func(unit heldUnit) bool { return unit.hold.reason == v1alpha1.ReasonUnconfirmed }))]
	shared := *first.hold
	if len(held) > 1 {
		items := make([]string, len(held))
		for i, unit := range held {
			items[i] = unit.id.Item
		}
		shared.cause = fmt.Sprintf("%s In all, %d of %d items are held: %s", sentence(shared.cause), len(held), len(l.units), list(items))
	}
	d.pauseStep(l.step.Name, first.id.String(), &shared)
}
