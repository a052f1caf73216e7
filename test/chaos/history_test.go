//go:build e2e

package chaos

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// plannedExit is the exit code of a step that fails or refuses on purpose.
const plannedExit = 7

// history follows one path of a run's checkpoints. Each start in it needs leave, from the spec or
// from the driver, and each bad ending needs a fault.
type history struct {
	*audit
	state *record.State
	tasks map[record.TaskID]*standing
	// resumes holds the notes of those that were accepted.
	resumes sets.Set[string]
	// discarding says that the current commit has a reason to discard results.
	discarding bool
}

// standing is what a task has done since it was last given leave.
type standing struct {
	last                    *record.Attempt
	failures, interruptions int32
	// affected says that an effect has begun, and nobody has denied that it happened.
	affected bool
}

func (a *audit) follow(path []*checkpoint) *record.State {
	h := &history{audit: a, state: record.NewState(), tasks: map[record.TaskID]*standing{}, resumes: sets.New[string]()}
	for _, c := range path {
		h.discarding = c.has(func(event record.Event) bool {
			return event.SentBack != nil || (event.Judged != nil && event.Judged.Reason == v1alpha1.ReasonAccepted && event.Judged.Entry.From != "")
		})
		for _, event := range c.commit.Events {
			if err := h.state.Apply(event, c.commit.Time); err != nil {
				a.fail("checkpoint %d cannot be folded: %v", c.Sequence, err)
				return h.state
			}
			h.judge(event)
		}
		a.written[c] = true
	}
	h.stopRunning()
	return h.state
}

func (h *history) judge(event record.Event) {
	switch {
	case event.Started != nil && event.Started.Task.Role == record.RoleStep:
		h.start(h.state.Attempts[protocol.AttemptID(h.state.Position)])
	case event.Ended != nil:
		h.end(h.state.Attempts[event.Ended.Attempt])
	case event.Judged != nil && event.Judged.Reason == v1alpha1.ReasonAccepted:
		h.resume(event.Judged.Entry)
	case event.Invalidated != nil:
		if !h.discarding {
			h.fail("lost result: %s was discarded unasked: %s", event.Invalidated.Step, event.Invalidated.Cause)
		}
		h.renew(event.Invalidated.Step, func(*record.Attempt) bool { return true })
	case event.Salvaged != nil:
		h.stopRunning()
	}
}

func (h *history) start(attempt *record.Attempt) {
	task := h.tasks[attempt.Task]
	if task == nil {
		task = &standing{}
		h.tasks[attempt.Task] = task
	}
	if task.affected {
		h.fail("second start: the effect %s began again without leave", attempt.Task)
	}
	if last := task.last; last != nil && !h.retries(task) {
		h.fail("second start: %s began again without leave, after %+v", attempt.Task, last.End)
	}
	task.last, task.affected = attempt, attempt.Effect
}

// retries reports whether the spec lets another attempt follow the last.
func (h *history) retries(task *standing) bool {
	ending, retry := task.last.End, h.step(task.last.Task.Step).Retry
	switch {
	case ending == nil || ending.Reason == "":
		return false
	case ending.NotBegun:
		return true
	default:
		return retry != nil && !ending.MayLive && task.failures < retry.Attempts && task.interruptions <= *retry.Interruptions
	}
}

func (h *history) end(attempt *record.Attempt) {
	ending, task := attempt.End, h.tasks[attempt.Task]
	if attempt.Task.Role == record.RoleConfirm && ending.Stdout == "no" {
		h.tasks[attempt.Task.As(record.RoleStep)].affected = false
	}
	if task != nil && task.last == attempt {
		switch {
		case ending.NotBegun:
			task.affected = false
		case ending.Reason == v1alpha1.ReasonInterrupted:
			task.interruptions++
		case ending.Reason != "":
			task.failures++
		}
	}
	switch {
	case ending.Reason == "":
		h.journalled.Insert(ending.Outputs["id"].Text)
	case ending.ExitCode == plannedExit, h.destroyed(attempt.Runner.Pod):
	case ending.Reason == v1alpha1.ReasonUnconfirmed && len(h.state.Salvages) > 0: // the store's mark held it back
	default:
		h.fail("lost result: no fault hit the pod %s, yet %s ended as %s: %s", attempt.Runner.Pod, attempt.Task, ending.Reason, ending.Message)
	}
}

func (h *history) resume(entry v1alpha1.Resume) {
	pause, given := h.driver.given[entry.Note]
	if !given || h.resumes.Has(entry.Note) {
		h.fail("a resume took effect that was not given, or twice: %+v", entry)
	}
	h.resumes.Insert(entry.Note)
	h.renew(pause.Step, func(last *record.Attempt) bool { return last.End != nil && last.End.Reason != "" })
	for _, step := range entry.Repeat {
		if task := h.tasks[record.TaskID{Step: step}]; task != nil {
			task.affected = false
		}
	}
}

func (h *history) renew(step string, applies func(last *record.Attempt) bool) {
	for id, task := range h.tasks {
		if id.Step == step && task.last != nil && applies(task.last) {
			*task = standing{affected: task.affected}
		}
	}
}

// stopRunning notes the pods whose attempts a restore has cut short.
func (h *history) stopRunning() {
	for _, attempt := range h.state.Running {
		h.cutShort.Insert(attempt.Runner.Pod)
	}
}
