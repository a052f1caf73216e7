package trees

import (
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// Everything returns the merge of all that a run's steps have left so far, in every branch and item, with what
// failed attempts have saved. It never conflicts: unfinished work wins over finished, and later over earlier.
func (m *Merger) Everything(g *graph.Graph) (content.Ref, error) {
	var finished []*record.Result
	var unfinished []branch
	m.collect(g.Scope, &finished, &unfinished)
	var bases []int64
	for _, result := range finished {
		bases = append(bases, result.Basis...)
	}
	for _, b := range unfinished {
		bases = append(bases, b.basis...)
	}
	slices.Reverse(unfinished)
	branches, builtOn := unfinished, m.State.Lineage(bases...)
	for _, result := range slices.Backward(finished) {
		if !builtOn[result.ID] {
			branches = append(branches, branch{basis: graph.Basis{result.ID}, own: tree.Write{Name: result.Task.String(), From: result.Files, To: result.Files}})
		}
	}
	var join tree.Join
	tips := make([]graph.Basis, len(branches))
	for i, b := range branches {
		join.Sides, join.Prefer, tips[i] = append(join.Sides, tree.Side{Name: b.own.Name, Tree: b.own.To}), append(join.Prefer, b.own.Name), b.basis
	}
	m.addWrites(&join, tips)
	for i, b := range branches {
		if b.own.From != b.own.To {
			join.Sides[i].Saw, join.Writes = append(join.Sides[i].Saw, len(join.Writes)), append(join.Writes, b.own)
		}
	}
	return m.merge(&expand.Layout{Step: g.End}, "everything", join)
}

// branch is work that nothing has built on: some results, and one change on top of them.
type branch struct {
	basis graph.Basis
	own   tree.Write
}

// collect finds the results of a scope's steps, and the work of those that have none.
func (m *Merger) collect(scope *graph.Scope, finished *[]*record.Result, unfinished *[]branch) {
	for _, step := range scope.Steps {
		if result := m.State.Result(step.Name); result != nil {
			*finished = append(*finished, result)
			continue
		}
		for _, task := range m.State.Step(step.Name).Tasks {
			switch name, result := task.ID.String(), task.Result; {
			case task.ID.Role == record.RoleInput && result != nil && m.State.Task(task.ID.As(record.RoleStep)).Result == nil:
				m.collect(step.Inside(task.ID.Item), finished, unfinished)
			case task.ID.Role != record.RoleStep:
			case result != nil && step.Group != nil:
				*finished = append(*finished, result)
			case result != nil:
				*unfinished = append(*unfinished, branch{result.Basis, tree.Write{Name: name, From: result.Input, To: result.Files}})
			case task.Saved != nil && task.Last != nil:
				*unfinished = append(*unfinished, branch{task.Last.Basis, tree.Write{Name: name, From: task.Last.Input, To: *task.Saved}})
			}
		}
	}
}
