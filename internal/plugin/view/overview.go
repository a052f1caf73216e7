package view

import (
	"cmp"
	"context"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// maxEntries is how many of the latest events an Overview has.
const maxEntries = 300

// Overview is a run as a whole: its status, its graph and its past.
type Overview struct {
	*Status
	Nodes []Node `json:"nodes"`
	Spans []Span `json:"spans"`
	// History holds the latest entries, after Earlier others.
	History []Entry `json:"history"`
	Earlier int     `json:"earlier,omitempty"`
	// Tasks holds the step and item behind each name in Findings, Gaps and Lineage.
	Tasks map[string]record.TaskID `json:"tasks,omitempty"`
	// Damage says why the journal is shown only in part, if it is.
	Damage string `json:"damage,omitempty"`
}

// Node is a step in the graph.
type Node struct {
	v1alpha1.StepStatus
	// Kind is check, ask or effect, if it is one of those.
	Kind  string   `json:"kind,omitempty"`
	Needs []string `json:"needs,omitempty"`
	// Reason is that of its pause, if it has one.
	Reason v1alpha1.Reason `json:"reason,omitempty"`
	// Stale says why its result no longer stands, if it does not.
	Stale string `json:"stale,omitempty"`
}

// Overview returns the run as it is now. It may have been deleted.
func (s *Session) Overview(ctx context.Context) (overview *Overview, err error) {
	err = s.with(ctx, func(run *v1alpha1.WorkflowRun) (err error) {
		overview = &Overview{Nodes: []Node{}, Spans: s.history.spans(s.journal.State), Earlier: max(0, len(s.history.entries)-maxEntries)}
		if overview.History = s.history.entries[overview.Earlier:]; s.damage != nil {
			overview.Damage = s.damage.Error()
		}
		if run != nil {
			overview.Status = StatusOf(run)
		} else if overview.Status, err = s.source.Status(ctx, s.key); err != nil {
			return err
		}
		steps, statuses := s.engineRun.Steps(s.journal.State.EnteredItems)
		for i, status := range statuses {
			node := nodeOf(steps[i], status)
			if pause := s.journal.State.StepPause(node.Name); pause != nil {
				node.Reason = pause.Reason
			}
			overview.Nodes = append(overview.Nodes, node)
		}
		overview.annotate()
		overview.Tasks = tasksNamedIn(overview.Status)
		return nil
	})
	return overview, err
}

func nodeOf(step *graph.Step, status v1alpha1.StepStatus) Node {
	node := Node{StepStatus: status}
	switch {
	case step.Check != nil:
		node.Kind = "check"
	case step.Ask != nil:
		node.Kind = "ask"
	case step.Effect:
		node.Kind = "effect"
	}
	for _, need := range step.Needs {
		node.Needs = append(node.Needs, need.Name)
	}
	return node
}

// annotate adds to the nodes what only the manager's status knows.
func (o *Overview) annotate() {
	stale, items := map[string]string{}, map[string]*v1alpha1.ItemCounts{}
	for _, gap := range o.Gaps {
		stale[gap.Check] = "files have changed since it passed"
	}
	for _, planned := range cmp.Or(o.Plan, &v1alpha1.Plan{}).Run {
		if planned.Again {
			stale[planned.Step] = planned.Cause
		}
	}
	for _, step := range o.Steps {
		items[step.Name] = step.Items
	}
	for i := range o.Nodes {
		node := &o.Nodes[i]
		node.Stale, node.Items = stale[node.Name], cmp.Or(node.Items, items[node.Name])
	}
}
