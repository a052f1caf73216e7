// Package trees works out which files a step starts from: it merges what branches and items left, and
// compares the outcome with what checks have seen. It writes no events.
package trees

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// Merger merges and compares the trees of a run's results.
type Merger struct {
	State *record.State
	Facts *facts.Reader
	// Compared keeps comparisons between decisions. Dropping it changes no decision.
	Compared map[facts.Comparison]facts.Difference
}

// Inherited returns the files that a step's dependencies left, merged. In a fix round, a fixer gets the
// files that the check saw instead.
func (m *Merger) Inherited(l *expand.Layout) (expand.Input, error) {
	if fix := m.State.Step(l.Step.Name).Fix; fix != nil && !l.Step.IsEnd() {
		return expand.Input{Files: fix.Files, From: fix.Basis}, nil
	}
	if scope := l.Step.Scope; len(l.Step.Needs) == 0 && scope.Group != nil {
		return expand.Input{Files: m.State.ScopeInput(scope).Files, From: l.Basis}, nil
	}
	var join tree.Join
	for _, need := range l.Step.Needs {
		join.Sides = append(join.Sides, tree.Side{Name: need.Name, Tree: m.State.Result(need.Name).Files})
	}
	if !agreed(join) {
		m.addWrites(&join, slices.Collect(slices.Chunk(l.Basis, 1)))
	}
	files, err := m.merge(l, "input", join)
	return expand.Input{Files: files, From: l.Basis}, err
}

// agreed reports whether all sides have the same files, so that there is nothing to merge.
func agreed(join tree.Join) bool {
	return !slices.ContainsFunc(join.Sides, func(side tree.Side) bool { return side.Tree != join.Sides[0].Tree })
}

// addWrites adds the changes that some sides include and others do not. tips holds the results that each side builds on.
func (m *Merger) addWrites(join *tree.Join, tips []graph.Basis) {
	seenBy := map[int64][]int{}
	for side, tip := range tips {
		for id := range m.State.Lineage(tip...) {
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
		result, sides := m.State.Results[id], seenBy[id]
		step := result.Task.Step
		// A fixer may hold the files of a step on another branch that has run again since. The newer
		// result then undoes all that the older one wrote.
		if newer := m.State.Result(step); newer != nil && newer != result && len(seenBy[newer.ID]) > 0 && !m.State.Lineage(newer.ID)[id] {
			add(step, result.Files, result.Input, seenBy[newer.ID])
			sides = slices.Compact(slices.Sorted(slices.Values(slices.Concat(sides, seenBy[newer.ID]))))
		}
		add(step, result.Input, result.Files, sides)
	}
}

// MergeItems returns the files that the items of a fan-out left, merged.
func (m *Merger) MergeItems(l *expand.Layout) (content.Ref, error) {
	var join tree.Join
	for _, task := range l.Tasks {
		if result := m.State.Task(task.ID).Result; result.Files != l.Input.Files {
			name := task.ID.String()
			join.Sides = append(join.Sides, tree.Side{Name: name, Tree: result.Files, Saw: []int{len(join.Writes)}})
			join.Writes = append(join.Writes, tree.Write{Name: name, From: l.Input.Files, To: result.Files})
		}
	}
	if len(join.Sides) == 0 {
		return l.Input.Files, nil
	}
	return m.merge(l, "items", join)
}

// Change is what a task did to the files.
type Change struct {
	From, To content.Ref
	// Wins says that the change prevails in a conflict.
	Wins bool
}

// Apply makes a task's change to files that may differ from those that it was made on.
func (m *Merger) Apply(l *expand.Layout, id record.TaskID, files content.Ref, change Change) (content.Ref, error) {
	switch change.From {
	case files:
		return change.To, nil
	case change.To:
		return files, nil
	}
	const upstream = "upstream"
	join := tree.Join{
		Sides:  []tree.Side{{Name: upstream, Tree: files, Saw: []int{0}}, {Name: id.String(), Tree: change.To, Saw: []int{1}}},
		Writes: []tree.Write{{Name: upstream, From: change.From, To: files}, {Name: id.String(), From: change.From, To: change.To}},
	}
	if change.Wins {
		join.Prefer = []string{id.String()}
	}
	return m.merge(l, fmt.Sprint(id, files, change), join)
}

func (m *Merger) merge(l *expand.Layout, what string, join tree.Join) (content.Ref, error) {
	if len(join.Sides) == 0 {
		return content.Ref{}, nil
	}
	if agreed(join) {
		return join.Sides[0].Tree, nil
	}
	join.Prefer = append(join.Prefer, m.State.Step(l.Step.Name).Prefer...)
	merged, err := m.Facts.Merge(fmt.Sprint(what, " of ", l.Step.Name, l.Basis, cmp.Or(l.Input, &expand.Input{}).From, join.Prefer), join)
	if merged.ConflictCount > 0 {
		return content.Ref{}, conflict(join, merged)
	}
	return merged.Tree, err
}

// Compare returns the paths that differ between two trees, among those that match the patterns.
func (m *Merger) Compare(from, to content.Ref, patterns []string) (facts.Difference, error) {
	comparison := facts.NewComparison(from, to, patterns)
	if difference, known := m.Compared[comparison]; known || from == to {
		return difference, nil
	}
	difference, err := m.Facts.Compare(comparison)
	if err == nil {
		m.Compared[comparison] = difference
	}
	return difference, err
}
