package expand

import (
	"errors"
	"fmt"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// maxKeysCost bounds the operations of all keys of a fan-out, which unlike its values are worked out at once.
const maxKeysCost = 100_000_000

// addItems gives a fan-out a task for each of its items.
func (e *Expander) addItems(l *Layout) error {
	each, whole := l.Step.ForEach, l.Step.ForEach.Lists[0].Binding
	if each.Matrix {
		whole = graph.Binding{Field: "forEach.matrix"}
	}
	lists, secrets, err := e.lists(l.Step)
	if err != nil {
		return err
	}
	items, err := each.Items(lists)
	if err != nil {
		return invalid(whole.Field, whole.Expr, err)
	}
	var spent int64
	keys, err := graph.NameItems(items, func(item any) (string, error) {
		key, cost, err := e.itemKey(l.Step, Value{Data: item, Secrets: secrets})
		if spent += cost; spent > maxKeysCost {
			return "", invalid("forEach.key", each.Key, fmt.Errorf("all its values together exceed the cost limit of %d operations; put the key in the item", maxKeysCost))
		}
		return key, err
	})
	if facts.HeldOrWanted(err) {
		return err
	} else if err != nil {
		return invalid(whole.Field, whole.Expr, err)
	}
	for i, item := range items {
		l.add(keys[i], Value{Data: item, Secrets: secrets})
	}
	return e.checkSize(l, len(items))
}

// lists returns the value of each list of a fan-out, and the secret outputs that they were made from.
func (e *Expander) lists(step *graph.Step) (lists [][]any, secrets []content.Value, err error) {
	for _, list := range step.ForEach.Lists {
		source := Value{Data: list.Literal}
		if list.Expr != nil {
			if source, err = e.Evaluate(Site{Scope: step.Scope}, list.Field, list.Expr); err != nil {
				return nil, nil, err
			}
		}
		values, ok := source.Data.([]any)
		if !ok {
			return nil, nil, invalid(list.Field, list.Expr, errors.New("its value is not a list; declare the output with type: lines or json"))
		}
		lists, secrets = append(lists, values), append(secrets, source.Secrets...)
	}
	return lists, secrets, nil
}

// itemKey names an item. Keys stand in checkpoints and status, so a key never shows a Secret's value.
func (e *Expander) itemKey(step *graph.Step, item Value) (key string, cost int64, err error) {
	name := step.ForEach.DefaultKey
	if expression := step.ForEach.Key; expression != nil {
		if item, err = e.Evaluate(Site{Scope: step.Scope, Task: &Task{Item: item, of: step}}, "forEach.key", expression); err != nil {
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

// GatherKey returns the key of a step with items as a whole, and whether each of them has a result.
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
