package anchors

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Watcher has anchors read, and journals what it finds.
type Watcher struct {
	w     *run.Writer
	queue *admit.Queue
}

// NewWatcher returns a watcher that offers its reads and syncs to a queue.
func NewWatcher(w *run.Writer, queue *admit.Queue) *Watcher { return &Watcher{w, queue} }

// Read has anchors read for an occasion, each against the run's own history in these files. It returns
// admit.ErrUnderWay until all have been. An effect that ends makes the occasion a new one, since earlier
// readings then say nothing.
func (a *Watcher) Read(anchors []*graph.Anchor, occasion string, files content.Ref) (readings []Reading, failure error) {
	state := a.w.State
	for _, anchor := range anchors {
		start := record.Started{
			Task: record.TaskID{Step: anchor.Read.Name, Role: record.RoleRead},
			Key:  graph.Key(fmt.Sprint(occasion, " ", state.LastEffect.Position)),
		}
		if anchor.Git {
			start.Input, start.Given = files, a.given(anchor, state.Anchors[anchor.Read.Name].Value)
		}
		if attempt, err := a.queue.Await(anchor.Read, start, a.w.Clock); err != nil {
			failure = err
		} else {
			readings = append(readings, readingOf(state, anchor, attempt))
		}
	}
	return readings, failure
}

// given returns the inputs of an anchor's script.
func (a *Watcher) given(anchor *graph.Anchor, old string) map[string]string {
	given := map[string]string{protocol.InputOld: old}
	if checkout := a.w.State.Result(graph.CheckoutName); anchor.Git && checkout != nil {
		given[protocol.InputBranch] = checkout.Outputs[protocol.OutputBranch].Text
	}
	return given
}

// Record makes readings the anchors' values. One that has moved or failed becomes so only if drift is
// accepted, by the caller or by its onDrift.
func (a *Watcher) Record(readings []Reading, acceptDrift bool) {
	for _, reading := range readings {
		switch {
		case reading.Moved() && reading.acceptsDrift:
			a.w.Emit(&record.AnchorRecorded{Anchor: reading.name, Value: reading.value, Drift: true, Automatic: true})
			a.w.ForgetLayouts() // they hold inputs that have yet to be synced
		case !acceptDrift && (reading.Moved() || reading.fault != ""):
			a.NoteDrift(reading)
		case reading.fault != "":
			// What is accepted is the latest value that was seen.
			moved := a.w.State.Anchors[reading.name].Moved
			a.w.Emit(&record.AnchorRecorded{Anchor: reading.name, Value: *cmp.Or(moved, &reading.recorded), Drift: moved != nil})
		default:
			a.w.Emit(&record.AnchorRecorded{Anchor: reading.name, Value: reading.value, Drift: reading.Moved()})
		}
	}
}

// NoteDrift journals the drift in readings without accepting it, so that no later effect passes it off as the run's own doing.
func (a *Watcher) NoteDrift(readings ...Reading) {
	for _, reading := range readings {
		if reading.Moved() {
			a.w.Emit(&record.AnchorObserved{Anchor: reading.name, Moved: &reading.value})
		} else if reading.fault != "" {
			a.w.Emit(&record.AnchorObserved{Anchor: reading.name})
		}
	}
}

// Watch records the anchors at the start and after an effect, and compares those that are due. It reports
// whether work has to wait for a reading.
func (a *Watcher) Watch() (waiting bool) {
	state := a.w.State
	if state.Reproducing() {
		return false // it rests on the parent's record, and not on the world as it is now
	}
	var unrecorded, due, affected []*graph.Anchor
	for _, anchor := range a.w.Accepted.Anchors {
		switch recorded, checkout := state.Anchors[anchor.Read.Name], state.Result(graph.CheckoutName); {
		case anchor.Git && checkout == nil:
		case anchor.Git && (recorded == nil || recorded.Position < checkout.ID):
			a.w.Emit(&record.AnchorRecorded{Anchor: anchor.Read.Name, Value: checkout.Outputs[protocol.OutputHead].Text})
		case recorded == nil:
			unrecorded = append(unrecorded, anchor)
		case recorded.Position < max(state.LastWake, recorded.Due):
			due = append(due, anchor)
		case recorded.Looked < state.LastEffect.Position:
			affected = append(affected, anchor)
		}
	}
	if state.Outcome != nil {
		return false
	}
	if readings, err := a.Read(affected, "effect ", state.LastEffect.Files); err == nil {
		a.recordAfterEffect(readings)
	}
	recording, comparing := a.recordFirst(unrecorded), a.compare(due)
	return recording || comparing
}

// recordAfterEffect leaves any drift for the next comparison, which onDrift accepts too. So an effect's confirm
// sees the files that the effect had, and a run that has nothing left to do syncs nothing.
func (a *Watcher) recordAfterEffect(readings []Reading) {
	for _, reading := range readings {
		reading.acceptsDrift = false
		a.Record([]Reading{reading}, false)
	}
}

// recordFirst gives anchors their first values, and reports whether any is still without one.
func (a *Watcher) recordFirst(anchors []*graph.Anchor) (lacking bool) {
	for _, anchor := range anchors {
		if a.w.State.StepPause(anchor.Read.Name) != nil || a.w.Suspended("") {
			lacking = true
			continue
		}
		switch readings, err := a.Read([]*graph.Anchor{anchor}, fmt.Sprint("start ", a.w.State.LastResume), content.Ref{}); {
		case err != nil:
			lacking = true
		case readings[0].fault != "":
			lacking = true
			a.w.Pause(record.Paused{Reason: v1alpha1.ReasonEnvironmentFault, Step: anchor.Read.Name, Message: DescribeDrift(readings)})
		default:
			a.Record(readings, false)
		}
	}
	return lacking
}

// compare pauses the run if any of the anchors has drifted, and reports whether that is still to be seen.
func (a *Watcher) compare(anchors []*graph.Anchor) (waiting bool) {
	state := a.w.State
	if drifted := state.RunPause(v1alpha1.ReasonDrifted); drifted != nil || len(anchors) == 0 {
		if len(anchors) == 0 {
			a.w.Unpause(drifted)
		}
		return false
	}
	due := state.LastWake
	for _, anchor := range anchors {
		due = max(due, state.Anchors[anchor.Read.Name].Due)
	}
	readings, err := a.Read(anchors, fmt.Sprint("wake ", due), state.Latest)
	switch drift := DescribeDrift(readings); {
	case err != nil:
		return true
	case (drift != "" || slices.ContainsFunc(readings, Reading.Moved)) && slices.ContainsFunc(state.Running, func(attempt *record.Attempt) bool { return attempt.Effect }):
		return true // the effect may be the cause, and there are new readings when it has ended
	case drift == "":
		a.Record(readings, false)
	default:
		a.NoteDrift(readings...)
		a.w.Pause(record.Paused{Reason: v1alpha1.ReasonDrifted, Message: drift})
	}
	return false
}

// MakeDue has the next Watch compare an anchor, and reports whether it would not have done so anyway.
func (a *Watcher) MakeDue(anchor *graph.Anchor) bool {
	state := a.w.State
	if recorded := state.Anchors[anchor.Read.Name]; recorded.Position < max(state.LastWake, recorded.Due) || recorded.Looked < state.LastEffect.Position {
		return false
	}
	a.w.Emit(&record.AnchorDue{Anchor: anchor.Read.Name})
	return true
}
