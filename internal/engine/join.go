package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/graph"
	"github.com/reprise-dev/reprise/internal/tree"
)

// findInput sets the layout's input to the files that its dependencies left, merged.
func (d *decision) findInput(l *layout) error {
	if l.input != nil {
		return nil
	}
	var join tree.Join
	for _, need := range l.step.Needs {
		join.Sides = append(join.Sides, tree.Side{Name: need.Name, Tree: d.state.Result(need.Name).Files})
	}
	if !agreed(join) {
		d.addWrites(&join, l)
	}
	files, err := d.merge(l, "input", join)
	if err == nil {
		l.input = &files
	}
	return err
}

func agreed(join tree.Join) bool {
	return !slices.ContainsFunc(join.Sides, func(side tree.Side) bool { return side.Tree != join.Sides[0].Tree })
}

// addWrites adds each ancestor's changes to the files, unless every side has seen them.
func (d *decision) addWrites(join *tree.Join, l *layout) {
	for _, writer := range l.graph.Steps {
		if !l.step.After(writer) {
			continue
		}
		result := d.state.Result(writer.Name)
		blind := func(need *graph.Step) bool { return need != writer && !need.After(writer) }
		if result.Input == result.Files || !slices.ContainsFunc(l.step.Needs, blind) {
			continue
		}
		for i, need := range l.step.Needs {
			if !blind(need) {
				join.Sides[i].Saw = append(join.Sides[i].Saw, len(join.Writes))
			}
		}
		join.Writes = append(join.Writes, tree.Write{Name: writer.Name, From: result.Input, To: result.Files})
	}
}

// mergeItems returns the files that the items of a fan-out left, merged.
func (d *decision) mergeItems(l *layout) (content.Ref, error) {
	var join tree.Join
	for _, unit := range l.units {
		if result := d.state.Visit(unit.id).Result; result.Files != result.Input {
			name := unit.id.String()
			join.Sides = append(join.Sides, tree.Side{Name: name, Tree: result.Files, Saw: []int{len(join.Writes)}})
			join.Writes = append(join.Writes, tree.Write{Name: name, From: result.Input, To: result.Files})
		}
	}
	if len(join.Sides) == 0 {
		return *l.input, nil
	}
	return d.merge(l, "items", join)
}

func (d *decision) merge(l *layout, what string, join tree.Join) (content.Ref, error) {
	if len(join.Sides) == 0 {
		return content.Ref{}, nil
	}
	if agreed(join) {
		return join.Sides[0].Tree, nil
	}
	join.Prefer = d.state.Step(l.step.Name).Prefer
	name := fmt.Sprint(what, " of ", l.step.Name, l.basis, join.Prefer)
	merged, err := lookUp(d.facts.Merges, &d.Wants.Merges, name, join)
	switch {
	case err != nil:
		return content.Ref{}, err
	case merged.Damage != nil:
		return content.Ref{}, damaged(merged.Damage)
	case merged.Value.ConflictCount > 0:
		return content.Ref{}, conflict(merged.Value)
	}
	return merged.Value.Tree, nil
}

func conflict(merged tree.Merged) *hold {
	held := &hold{reason: v1alpha1.ReasonWorkspaceConflict}
	var paths []string
	for _, conflict := range merged.Conflicts[:min(len(merged.Conflicts), maxNames)] {
		paths = append(paths, fmt.Sprintf("%q (%s and %s)", clip(conflict.Path, maxCause/4), conflict.Writers[0], conflict.Writers[1]))
		for _, writer := range conflict.Writers {
			if !slices.Contains(held.options, writer) {
				held.options = append(held.options, writer)
			}
		}
	}
	if more := merged.ConflictCount - len(paths); more > 0 {
		paths = append(paths, fmt.Sprintf("and %d more", more))
	}
	held.cause = fmt.Sprintf("cannot merge its files, because unrelated steps left %s differently: %s",
		count(merged.ConflictCount, "path"), strings.Join(paths, ", "))
	return held
}
