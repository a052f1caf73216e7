package view

import (
	"cmp"
	"context"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// maxEntries is how many of the latest events an Overview has.
const maxEntries = 300

// Overview is a run as a whole: its status, its graph and its past.
type Overview struct {
	*Status
	// Focus is the step, and the item of it, down to which Levels is open.
	Focus  record.TaskID `json:"focus"`
	Levels []Level       `json:"-"`
	Paused []PausedStep  `json:"-"`
	Spans  []Span        `json:"spans"`
	// History holds the latest entries, after Earlier others.
	History []Entry `json:"history"`
	Earlier int     `json:"earlier,omitempty"`
	// Tasks holds the step and item behind each name in Findings, Gaps and Lineage.
	Tasks map[string]record.TaskID `json:"tasks,omitempty"`
	// ReportsVersion changes with the reports that stand, and is empty if there are none.
	ReportsVersion string `json:"reportsVersion,omitempty"`
	// Run is nil if it was deleted.
	Run *v1alpha1.WorkflowRun `json:"-"`
	// Damage says why the journal is shown only in part, if it is.
	Damage string `json:"damage,omitempty"`
}

// Overview returns the run as it is now, open down to a path or else to its current step. It may have been deleted.
func (s *Session) Overview(ctx context.Context, path string) (overview *Overview, err error) {
	err = s.with(ctx, func(run *v1alpha1.WorkflowRun) (err error) {
		overview = &Overview{Spans: s.history.spans(s.journal.State), Earlier: max(0, len(s.history.entries)-maxEntries)}
		if overview.History = s.history.entries[overview.Earlier:]; s.damage != nil {
			overview.Damage = s.damage.Error()
		}
		if run != nil {
			overview.Status = StatusOf(run)
		} else if overview.Status, err = s.source.Status(ctx, s.key); err != nil {
			return err
		}
		focus, item := s.journal.focusOn(path)
		if focus == nil {
			focus, item = s.journal.focusOn(overview.CurrentStep)
		}
		if focus != nil {
			overview.Focus = record.TaskID{Step: focus.Name, Item: item}
		}
		overview.Levels, overview.Paused = s.journal.levels(focus, item), s.journal.pausesOfSteps()
		overview.addBudget(s.journal.Graph())
		overview.Run, overview.ReportsVersion = run, s.journal.reportsVersion("")
		overview.annotate()
		overview.Tasks = tasksNamedIn(overview.Status)
		return nil
	})
	return overview, err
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
	for _, level := range o.Levels {
		for i := range level.Nodes {
			node := &level.Nodes[i]
			node.Stale, node.Items = stale[node.Name], cmp.Or(node.Items, items[node.Name])
		}
	}
}

// Inputs returns the values of the inputs that the run follows, its template's defaults included, as --input takes them.
func (s *Session) Inputs(ctx context.Context) (inputs map[string]string, err error) {
	err = s.with(ctx, func(*v1alpha1.WorkflowRun) error {
		if s.journal.Graph() == nil {
			return BadRequest("run %s has not started", s.key.Name)
		}
		inputs = map[string]string{}
		for name, value := range s.journal.Graph().Inputs {
			inputs[name] = string(expr.Render(value))
		}
		return nil
	})
	return inputs, err
}
