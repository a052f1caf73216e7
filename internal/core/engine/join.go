package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// findInput sets the layout's input: the files that its dependencies left, merged, or in a fix
// round those that the check saw; and brought up to date with any drift.
func (d *decision) findInput(l *layout) error {
	if l.input != nil && !l.borrowed {
		return nil
	}
	l.input, l.borrowed = nil, false
	// All items of a fan-out start from the same files, whatever has happened since the first.
	for _, unit := range l.units {
		if task := d.state.Task(unit.id); task.Result != nil {
			l.input, l.parents = &task.Result.Input, task.Result.Basis
			return nil
		} else if task.Running() || task.NextFiles != nil {
			l.input, l.parents, l.borrowed = &task.Last.Input, task.Last.Basis, true
			return nil
		}
	}
	files, parents, err := d.inherited(l)
	if err == nil {
		files, parents, err = d.syncInput(l, files, parents)
	}
	if err == nil {
		l.input, l.parents = &files, parents
	}
	return err
}

func (d *decision) inherited(l *layout) (content.Ref, graph.Basis, error) {
	if fix := d.state.Step(l.step.Name).Fix; fix != nil {
		return fix.Files, fix.Basis, nil
	}
	var join tree.Join
	for _, need := range l.step.Needs {
		join.Sides = append(join.Sides, tree.Side{Name: need.Name, Tree: d.state.Result(need.Name).Files})
	}
	if !agreed(join) {
		d.addWrites(&join, l.basis)
	}
	files, err := d.merge(l, "input", join)
	return files, l.basis, err
}

func agreed(join tree.Join) bool {
	return !slices.ContainsFunc(join.Sides, func(side tree.Side) bool { return side.Tree != join.Sides[0].Tree })
}

// lineage adds to seen a result and all that its files were built on. It follows
// results and not the graph, because a fixer builds on all that its check saw.
func (d *decision) lineage(id int64, seen map[int64]bool) map[int64]bool {
	if result := d.state.Results[id]; result != nil && !seen[id] {
		seen[id] = true
		for _, parent := range result.Basis {
			d.lineage(parent, seen)
		}
	}
	return seen
}

// addWrites adds the changes that some of the results in tips have seen and others have not.
func (d *decision) addWrites(join *tree.Join, tips graph.Basis) {
	seenBy := map[int64][]int{}
	for side, tip := range tips {
		for id := range d.lineage(tip, map[int64]bool{}) {
			seenBy[id] = append(seenBy[id], side)
		}
	}
	add := func(name string, from, to content.Ref, sides []int) {
		if from == to || len(sides) == len(tips) {
			return
		}
		for _, side := range sides {
			join.Sides[side].Saw = append(join.Sides[side].Saw, len(join.Writes))
		}
		join.Writes = append(join.Writes, tree.Write{Name: name, From: from, To: to})
	}
	for _, id := range slices.Sorted(maps.Keys(seenBy)) {
		result, sides := d.state.Results[id], seenBy[id]
		step := result.Task.Step
		// A fixer may hold the files of a step on another branch that has run again since. The
		// newer result then has the last word on all that the older wrote.
		if newer := d.state.Result(step); newer != nil && newer != result && len(seenBy[newer.ID]) > 0 && !d.lineage(newer.ID, map[int64]bool{})[id] {
			add(step, result.Files, result.Input, seenBy[newer.ID])
			sides = slices.Compact(slices.Sorted(slices.Values(slices.Concat(sides, seenBy[newer.ID]))))
		}
		add(step, result.Input, result.Files, sides)
	}
}

// mergeItems returns the files that the items of a fan-out left, merged.
func (d *decision) mergeItems(l *layout) (content.Ref, error) {
	var join tree.Join
	for _, unit := range l.units {
		if result := d.state.Task(unit.id).Result; result.Files != result.Input {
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

// rebase returns files with the changes that a task made between two other trees. With wins, those
// prevail over any conflict.
func (d *decision) rebase(l *layout, id record.TaskID, files, from, to content.Ref, wins bool) (content.Ref, error) {
	switch from {
	case files:
		return to, nil
	case to:
		return files, nil
	}
	const upstream = "upstream"
	join := tree.Join{
		Sides:  []tree.Side{{Name: upstream, Tree: files, Saw: []int{0}}, {Name: id.String(), Tree: to, Saw: []int{1}}},
		Writes: []tree.Write{{Name: upstream, From: from, To: files}, {Name: id.String(), From: from, To: to}},
	}
	if wins {
		join.Prefer = []string{id.String()}
	}
	return d.merge(l, fmt.Sprint(id, files, from, to), join)
}

func (d *decision) merge(l *layout, what string, join tree.Join) (content.Ref, error) {
	if len(join.Sides) == 0 {
		return content.Ref{}, nil
	}
	if agreed(join) {
		return join.Sides[0].Tree, nil
	}
	join.Prefer = append(join.Prefer, d.state.Step(l.step.Name).Prefer...)
	name := fmt.Sprint(what, " of ", l.step.Name, l.basis, l.parents, join.Prefer)
	merged, err := lookUpStored(d.facts.Merges, &d.Wants.Merges, name, join)
	if merged.ConflictCount > 0 {
		return content.Ref{}, conflict(join, merged)
	}
	return merged.Tree, err
}

func conflict(join tree.Join, merged tree.Merged) *hold {
	held := &hold{reason: v1alpha1.ReasonWorkspaceConflict}
	var paths []string
	for _, conflict := range merged.Conflicts[:min(len(merged.Conflicts), maxNames)] {
		paths = append(paths, fmt.Sprintf("%q (%s and %s)", clip(conflict.Path, maxCause/4), conflict.Writers[0], conflict.Writers[1]))
		for _, writer := range preferable(join, conflict) {
			if !slices.Contains(held.options, writer) {
				held.options = append(held.options, writer)
			}
		}
	}
	held.cause = fmt.Sprintf("cannot merge its files, because unrelated steps left %s differently: %s",
		count(merged.ConflictCount, "path"), phrase.Sample(paths, merged.ConflictCount))
	return held
}

// preferable returns the names that could settle a conflict. Two writes of one name, as by two
// syncs of an anchor, are told apart only by their branches.
func preferable(join tree.Join, conflict tree.Conflict) []string {
	if conflict.Writers[0] != conflict.Writers[1] {
		return conflict.Writers[:]
	}
	var branches []string
	for _, side := range join.Sides {
		if !slices.Contains(join.Prefer, side.Name) {
			branches = append(branches, side.Name)
		}
	}
	return branches
}
