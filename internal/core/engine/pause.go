package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// hold is why a task or a step cannot go on without a resume: the makings of a pause.
type hold struct {
	reason v1alpha1.Reason
	// cause follows the name of what is held, as in "failed: exit code 3".
	cause string
	// details follows the sentence that tells the cause.
	details string
	logTail string
	until   time.Time
	options []string
	// damaged is the blob that could not be read, if that is the cause.
	damaged content.Digest
}

func (h *hold) Error() string { return h.cause }

// holdsOrWaits reports whether an error is a hold or a want, which stumble deals with as it is.
func holdsOrWaits(err error) bool {
	_, held := errors.AsType[*hold](err)
	return held || errors.Is(err, errWanted)
}

// pauseStep pauses a step for a hold on the task of that name.
func (d *decision) pauseStep(step, task string, held *hold) {
	if d.quarantines(held.damaged) {
		return
	}
	d.pause(record.Paused{
		Reason: held.reason, Step: step, Until: held.until, Options: held.options,
		Message: sentence(subject(task)+" "+held.cause) + held.details + quoteTail(held.logTail),
	})
}

// subject begins a sentence about a task, or about the end of the run, which has no name.
func subject(task string) string {
	if task == "" {
		return "The check of the final files"
	}
	return "Step " + task
}

// stumble deals with an error in working a step out: it pauses the step, or waits for facts.
func (d *decision) stumble(id record.TaskID, err error) {
	if held, ok := errors.AsType[*hold](err); errors.Is(err, errBusy) {
		return
	} else if !ok {
		d.waitFor(v1alpha1.ReasonWaitingForStore, "%s waits for stored data", subject(id.String()))
	} else if d.state.StepPause(id.Step) == nil {
		d.pauseStep(id.Step, id.String(), held)
	}
}

func (d *decision) pause(paused record.Paused) {
	paused.ID, paused.Message = d.newPauseID(paused.Step), clip(printable(paused.Message), maxMessage)
	d.emit(&paused)
	d.occur(record.Occurred{Type: v1alpha1.EventPaused, Pause: paused.ID, Step: paused.Step, Reason: paused.Reason, Message: paused.Message})
	if !paused.Until.IsZero() {
		d.wakeAt(paused.Until)
	}
}

// newPauseID returns an id for the next event that no pause has had and no resume has named.
func (d *decision) newPauseID(step string) string {
	if step == "" {
		step = "run"
	}
	for salt := 0; ; salt++ {
		digest := content.Sum(fmt.Appendf(nil, "%s %d %d", d.state.Owner, d.state.Position+1, salt))
		if id := fmt.Sprintf("%s-%.6s", strings.ToLower(record.Plain(step)), digest); !d.state.Mentioned(id) {
			return id
		}
	}
}

func (d *decision) pauseRun(reason v1alpha1.Reason, message string) {
	d.keepPause(record.Paused{Reason: reason, Message: message})
}

// keepPause keeps a run-wide pause open with this message. Another message is another pause, so
// that a resume answers only what its author read.
func (d *decision) keepPause(paused record.Paused) {
	if open := d.state.RunPause(paused.Reason); open == nil || open.Message != clip(printable(paused.Message), maxMessage) {
		d.unpause(open)
		d.pause(paused)
	}
}

func (d *decision) unpause(pause *record.Pause) {
	if pause != nil {
		d.emit(&record.Unpaused{ID: pause.ID})
	}
}

// lapse ends a pause that needs no resume, so that the run goes on as it would after one.
func (d *decision) lapse(pause *record.Pause) {
	if pause == nil {
		return
	}
	d.emit(&record.Unpaused{ID: pause.ID, Wake: true})
	d.occur(record.Occurred{Type: v1alpha1.EventResumed, Pause: pause.ID, Step: pause.Step, Reason: pause.Reason})
}

// halted reports whether all new starts are held.
func (d *decision) halted() bool {
	return d.undecided || d.unanchored || slices.ContainsFunc(d.state.Pauses, func(pause *record.Pause) bool {
		return pause.Step == "" || pause.Reason == v1alpha1.ReasonBudget
	})
}

// wake ends the pauses whose time has come.
func (d *decision) wake() {
	for _, pause := range slices.Clone(d.state.Pauses) {
		if pause.Until.IsZero() || !d.reached(pause.Until) {
			continue
		}
		d.lapse(pause)
		if pause.Reason == v1alpha1.ReasonDecisionRequired {
			d.expire(pause)
			continue
		}
		due := d.tasksOf(pause.Step, func(task *record.Task) bool {
			return task.Unanswered() && !task.Last.End.Until.IsZero() && !task.Last.End.Until.After(d.facts.Now)
		})
		d.emit(&record.Released{Step: pause.Step, Tasks: due})
	}
}

func (d *decision) tasksOf(step string, matches func(*record.Task) bool) []record.TaskID {
	var ids []record.TaskID
	for _, task := range d.state.Step(step).Tasks {
		if matches(task) {
			ids = append(ids, task.ID)
		}
	}
	return ids
}
