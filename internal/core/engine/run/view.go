package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/trees"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// View is a run as one decision sees it.
type View struct {
	*Loaded
	Object *v1alpha1.WorkflowRun
	Facts  *facts.Reader
	Expand *expand.Expander
	Trees  *trees.Merger
	// SpecPending says that the spec cannot be judged until a template has been read.
	SpecPending bool
}

// View returns the run under an object's spec and some facts.
func (l *Loaded) View(object *v1alpha1.WorkflowRun, known *facts.Facts) *View {
	v := &View{Loaded: l, Object: object, Facts: facts.NewReader(known)}
	v.compile()
	v.attachCaches()
	return v
}

func (v *View) attachCaches() {
	v.Expand = &expand.Expander{State: v.State, Facts: v.Facts, Cache: v.layouts, NextEvent: v.NextEvent}
	v.Trees = &trees.Merger{State: v.State, Facts: v.Facts, Compared: v.compared}
}

// Stopping reports whether an attempt is to be cut short.
func (v *View) Stopping(attempt *record.Attempt) bool {
	if !v.State.Abandoned() || attempt.Task.Background() {
		return attempt.Stopping
	}
	// A cancelled run leaves its effects to end, so that their outcome is known.
	return attempt.Stopping || !attempt.Effect || !v.State.Outcome.Cancelled
}

// AwaitsVerdict reports whether an open pause is named by an entry of spec.resume, which is then waiting
// for facts. The pause must not end by itself meanwhile.
func (v *View) AwaitsVerdict(pause *record.Pause) bool {
	return slices.ContainsFunc(v.Object.Spec.Resume, func(entry v1alpha1.Resume) bool { return entry.Pause == pause.ID })
}

// AwaitsParent reports whether the run has yet to take anything from the parent that its spec names. So
// does a run that names no parent and has come upon the journal of a reproduction.
func (v *View) AwaitsParent() bool {
	parent, fork := v.Object.Spec.Parent, v.State.Fork
	if parent == nil {
		return v.State.Reproducing()
	}
	return fork == nil || fork.Parent != parent.Name || fork.Mode != parent.ModeOrDefault()
}

// ReadForResume starts the key of an anchor's read that a resume is waiting for.
const ReadForResume = "resume"

// TaskOf returns the task that an attempt of a step belongs to.
func (v *View) TaskOf(step *graph.Step, attempt *record.Attempt) (*expand.Task, error) {
	l, err := v.Expand.Layout(step)
	if err != nil {
		return nil, err
	}
	if task := l.Task(attempt.Task.Item); task != nil {
		return task, nil
	}
	return nil, expand.ErrNoSuchItem
}

// SettingsOf returns the step of an attempt with the settings that `set` has given it.
func (v *View) SettingsOf(step *graph.Step, attempt *record.Attempt) (*graph.Step, error) {
	if len(step.Set) == 0 {
		return step, nil
	}
	task, err := v.TaskOf(step, attempt)
	if err != nil {
		return nil, err
	}
	return v.Expand.StepFor(task)
}

// SelectionFor returns the part of its files that an attempt is given, or nil for all of them.
func (v *View) SelectionFor(step *graph.Step, start *record.Started) *protocol.Selection {
	input := start.Input
	if effect := v.State.Task(start.Task.As(record.RoleStep)).PossibleEffect; effect != nil && start.Task.Role == record.RoleConfirm {
		input = effect.Input // a confirm script sees what the effect wrote
	}
	return step.Selection(input, start.Files)
}

// StepOf returns what an attempt runs and the graph that says so. The step is nil if the spec no longer has it.
func (v *View) StepOf(attempt *record.Attempt) (*graph.Step, *graph.Graph) {
	id, g := attempt.Task, v.Accepted
	// A resume reads anchors by the spec that it would accept, in which someone may be mending the script.
	if id.Role == record.RoleRead && strings.HasPrefix(string(attempt.Key), ReadForResume) {
		g = v.Desired
	}
	switch anchor := g.Anchor(id.Step); {
	case id.Role == record.RoleRead && anchor != nil:
		return anchor.Read, g
	case id.Role == record.RoleSync && anchor != nil:
		return anchor.Sync, g
	case id.Role == record.RoleHook && g.Hook(id.Step) != nil:
		return g.Hook(id.Step).Step, g
	case id.Role == record.RolePurge && g != nil:
		return g.Purge, g
	default:
		return v.Accepted.Step(id.Step), v.Accepted
	}
}

// Wait is something that holds work up and clears by itself.
type Wait struct {
	Reason  v1alpha1.Reason
	Message string
}

// Waits is what a stage's work is waiting for.
type Waits []Wait

// Add adds a wait.
func (w *Waits) Add(reason v1alpha1.Reason, format string, args ...any) {
	*w = append(*w, Wait{reason, fmt.Sprintf(format, args...)})
}

// UsualDuration returns how long a step's command took last, in this run or else in an earlier one. It is zero if that is not known.
func (v *View) UsualDuration(step *graph.Step) time.Duration {
	name := cmp.Or(step.Definition, step).Name // a helper task's step is no copy
	return cmp.Or(v.State.Durations[name], v.Facts.PastDurations[name])
}
