package trigger

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
)

// DefaultKeep is how many finished runs of each phase a trigger keeps.
const DefaultKeep = 10

// Runs holds the runs of one trigger.
type Runs []v1alpha1.WorkflowRun

// newestFirst returns the runs that pass a test.
func (r Runs) newestFirst(test func(*v1alpha1.WorkflowRun) bool) (found []*v1alpha1.WorkflowRun) {
	for i := range r {
		if test(&r[i]) {
			found = append(found, &r[i])
		}
	}
	slices.SortFunc(found, func(a, b *v1alpha1.WorkflowRun) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(b.Name, a.Name))
	})
	return found
}

// Unfinished returns the runs that count for overlap, the newest first. Paused ones are among them.
func (r Runs) Unfinished() []*v1alpha1.WorkflowRun {
	return r.newestFirst(func(run *v1alpha1.WorkflowRun) bool { return !finish.Finished(run) })
}

// Surplus returns the finished runs that are past the limits. One that has yet to tell its hooks is not among them.
func (r Runs) Surplus(keep *v1alpha1.Keep) []*v1alpha1.WorkflowRun {
	past := func(phase v1alpha1.Phase, limit *int32) []*v1alpha1.WorkflowRun {
		finished := r.newestFirst(func(run *v1alpha1.WorkflowRun) bool { return finish.Finished(run) && run.Status.Phase == phase })
		finished = finished[min(len(finished), int(ptr.Deref(limit, DefaultKeep))):]
		return slices.DeleteFunc(finished, func(run *v1alpha1.WorkflowRun) bool { return !finish.Settled(run) || run.Spec.Clean })
	}
	keep = cmp.Or(keep, &v1alpha1.Keep{})
	return slices.Concat(past(v1alpha1.PhaseSucceeded, keep.Succeeded), past(v1alpha1.PhaseAbandoned, keep.Abandoned))
}

// Skip returns the record of an event under overlap: Skip, if one of the runs keeps it from starting the run of that name.
func (r Runs) Skip(event Event, name string) (v1alpha1.TriggerEvent, bool) {
	if slices.ContainsFunc(r, func(run v1alpha1.WorkflowRun) bool { return run.Name == name }) {
		return Repeated(event, name), true
	}
	unfinished := r.Unfinished()
	if len(unfinished) == 0 {
		return v1alpha1.TriggerEvent{}, false
	}
	state := "has not finished"
	if unfinished[0].Status.Phase == v1alpha1.PhasePaused {
		state = "is paused"
	}
	return event.Outcome(v1alpha1.OutcomeSkipped, "", "started nothing, because overlap is Skip and run %s %s", unfinished[0].Name, state), true
}
