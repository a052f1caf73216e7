package supply

import (
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/integrity"
	"github.com/reprise-dev/reprise/internal/core/engine/podstart"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// silenceLimit is how long a runner may take to reach the gateway before that is worth a mention.
const silenceLimit = 10 * time.Second

// Diagnose says why jobs have no runner, and pauses those whose pods will not start by themselves.
func (s Stage) Diagnose(guard *integrity.Guard) (waits run.Waits) {
	holds := map[facts.PodKind]*hold.Hold{}
	for _, job := range s.Queue.Jobs() {
		held, known := holds[job.Kind]
		if !known {
			held = s.diagnoseKind(job, &waits)
			holds[job.Kind] = held
		}
		switch task := job.Start.Task; {
		case held == nil:
		case record.IsHelper(task.Step):
			s.Emit(&record.NotStarted{Task: task, Key: job.Start.Key, Message: "it " + held.Cause})
		default:
			guard.PauseOrWait(record.TaskID{Step: task.Step}, held, &waits)
		}
	}
	held := func(job *admit.Job) bool { return holds[job.Kind] != nil }
	if slices.ContainsFunc(s.Queue.Jobs(), func(job *admit.Job) bool { return held(job) && job.Start.Task.Role != record.RoleShell }) {
		// Other work may have been waiting for their room, so the run is not yet at rest.
		waits.Add(v1alpha1.ReasonProgressing, "A pod cannot start")
	}
	if slices.ContainsFunc(s.Queue.Jobs(), held) {
		s.Queue.Remove(held)
		s.Clock.DecideAgain()
	}
	return waits
}

// diagnoseKind returns a hold if no pod of a job's kind will start. If one may yet, it adds what that waits for.
func (s Stage) diagnoseKind(job *admit.Job, waits *run.Waits) *hold.Hold {
	unused := podstart.Unused(s.View, job.Kind)
	if held := s.repeatedStartFailure(job, unused); held != nil {
		return held
	}
	obstacle, held := podstart.CreateFailure(s.View, job.Kind)
	for _, pod := range unused {
		if obstacle == nil && held == nil {
			obstacle = s.obstacleOf(pod)
		}
	}
	if podstart.Overdue(s.Clock, obstacle, job.Step.Shape) {
		held = podstart.CannotStart(obstacle.Message)
	}
	if held != nil {
		return held
	}
	if i := slices.IndexFunc(unused, s.failedToStart); obstacle == nil && i >= 0 {
		obstacle = &facts.Obstacle{Reason: v1alpha1.ReasonWaitingForPod, Message: startFailureOf(unused[i])}
	}
	if task := job.Start.Task; obstacle != nil && !task.Background() {
		task.Item = ""
		waits.Add(obstacle.Reason, "Step %s waits for a pod: %s", task, phrase.Clip(obstacle.Message, phrase.MaxCause))
	}
	return nil
}

// obstacleOf returns what keeps a pod from taking work, or nil.
func (s Stage) obstacleOf(pod *facts.Pod) *facts.Obstacle {
	if pod.Obstacle != nil || pod.RunningSince.IsZero() || pod.Exit != nil || s.syncOf(pod) != nil {
		return pod.Obstacle
	}
	if !s.Clock.Reached(pod.RunningSince.Add(silenceLimit)) {
		return nil
	}
	return &facts.Obstacle{
		Reason: v1alpha1.ReasonWaitingForPod, Since: pod.RunningSince,
		Message: "the runner in pod " + pod.Name + " has not reached the gateway; see its log, and any NetworkPolicy in the way",
	}
}

// repeatedStartFailure gives up on a job once a pod has failed to start and a later one has fared no better.
// One failure is not enough, since a node may fail to start one container and start the next.
func (s Stage) repeatedStartFailure(job *admit.Job, unused []*facts.Pod) *hold.Hold {
	i := slices.IndexFunc(unused, s.failedToStart)
	if i < 0 {
		return nil
	}
	// The failed pod may hold the very quota or node that the next one waits for, so here waiting has a deadline.
	first, deadline := unused[i], job.Step.Shape.StartDeadline
	if failure, failed := s.Facts.CreateFailures[job.Kind]; failed && !failure.Ahead && s.Clock.Reached(failure.Since.Add(deadline)) {
		return podstart.CannotStart(startFailureOf(first))
	}
	for _, pod := range unused[i+1:] {
		switch {
		case pod.Created.Before(first.Created.Add(podstart.RetryAfter)):
		case s.failedToStart(pod):
			return podstart.CannotStart(startFailureOf(pod))
		case pod.Obstacle != nil && s.Clock.Reached(pod.Created.Add(deadline)):
			return podstart.CannotStart(startFailureOf(first))
		}
	}
	return nil
}

// failedToStart reports whether a pod failed by itself before it took work, and none of its kind has begun any since.
func (s Stage) failedToStart(pod *facts.Pod) bool {
	if pod.Exit == nil || pod.Exit.Message == "" || pod.Disruption != "" {
		return false
	}
	return !slices.ContainsFunc(s.State.Running, func(attempt *record.Attempt) bool {
		return attempt.Runner.Shape == pod.Kind.Shape && !attempt.StartedAt.Before(pod.Created)
	})
}

func startFailureOf(pod *facts.Pod) string {
	return "pod " + pod.Name + " ended before it took work: " + pod.Exit.Message
}
