package expand

import (
	"errors"
	"fmt"

	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// maxKeysCost bounds the operations of all keys of a fan-out, which unlike its values are worked out at once.
const maxKeysCost = 100_000_000

// items returns a task for each item of a fan-out.
func (e *Expander) items(l *Layout) ([]*Task, error) {
	each := l.Step.ForEach
	source := Value{Data: each.Literal}
	if each.Items != nil {
		var err error
		if source, err = e.Evaluate(l.Graph, "forEach.items", each.Items, Value{}); err != nil {
			return nil, err
		}
	}
	items, ok := source.Data.([]any)
	if !ok {
		return nil, invalid("forEach.items", each.Items, errors.New("its value is not a list; declare the output with type: lines or json"))
	}
	var spent int64
	keys, err := graph.NameItems(items, func(item any) (string, error) {
		key, cost, err := e.itemKey(l, Value{Data: item, Secrets: source.Secrets})
		if spent += cost; spent > maxKeysCost {
			return "", invalid("forEach.key", each.Key, fmt.Errorf("all its values together exceed the cost limit of %d operations; put the key in the item", maxKeysCost))
		}
		return key, err
	})
	if facts.HeldOrWanted(err) {
		return nil, err
	} else if err != nil {
		return nil, invalid("forEach.items", each.Items, err)
	}
	tasks := make([]*Task, len(items))
	for i, item := range items {
		tasks[i] = &Task{ID: record.TaskID{Step: l.Step.Name, Item: keys[i]}, Item: Value{Data: item, Secrets: source.Secrets}}
	}
	return tasks, nil
}

// itemKey names an item. Keys stand in checkpoints and status, so a key never shows a Secret's value.
func (e *Expander) itemKey(l *Layout, item Value) (key string, cost int64, err error) {
	name := graph.DefaultKey
	if expression := l.Step.ForEach.Key; expression != nil {
		if item, err = e.Evaluate(l.Graph, "forEach.key", expression, item); err != nil {
			return "", 0, err
		}
		name = func(key any) (string, error) { return string(expr.Render(key)), nil }
	}
	if item.Secret() {
		name = graph.DigestKey
	}
	key, err = name(item.Data)
	return key, item.cost, err
}

// GatherKey returns the key of a fan-out as a whole, and whether each of its items has a result.
func (e *Expander) GatherKey(l *Layout) (graph.Key, bool) {
	results := make(graph.Basis, len(l.Tasks))
	for i, task := range l.Tasks {
		result := e.State.Task(task.ID).Result
		if result == nil {
			return "", false
		}
		results[i] = result.ID
	}
	return l.Step.GatherKey(l.Basis, results), true
}
