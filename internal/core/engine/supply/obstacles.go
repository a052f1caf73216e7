package supply

import (
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/integrity"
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
	before := len(s.Queue.Jobs())
	if s.Queue.Remove(func(job *admit.Job) bool { return holds[job.Kind] != nil }); len(s.Queue.Jobs()) < before {
		// Other work may have been waiting for their room, so the run is not yet at rest.
		waits.Add(v1alpha1.ReasonProgressing, "A pod cannot start")
		s.Clock.DecideAgain()
	}
	return waits
}

// diagnoseKind returns a hold if no pod of a job's kind will start. If one may yet, it adds what that waits for.
func (s Stage) diagnoseKind(job *admit.Job, waits *run.Waits) *hold.Hold {
	unused := s.unusedPods(job.Kind)
	if held := s.repeatedStartFailure(job, unused); held != nil {
		return held
	}
	obstacle, held := s.createFailure(job.Kind)
	for _, pod := range unused {
		if obstacle == nil && held == nil {
			obstacle = s.obstacleOf(pod)
		}
	}
	if obstacle != nil && obstacle.Reason == v1alpha1.ReasonWaitingForPod && s.Clock.Reached(obstacle.Since.Add(job.Step.Shape.StartDeadline)) {
		held = cannotStart(obstacle.Message)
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

// createFailure tells why the API server would not create a kind of pod: as an obstacle if that may pass,
// and otherwise as a hold.
func (s Stage) createFailure(kind facts.PodKind) (*facts.Obstacle, *hold.Hold) {
	switch failure, failed := s.Facts.CreateFailures[kind]; {
	case !failed:
		return nil, nil
	case failure.Kind == facts.InvalidPod:
		return nil, &hold.Hold{Reason: v1alpha1.ReasonInvalidSpec, Cause: "has settings that make no valid pod: " + phrase.Clip(failure.Message, phrase.MaxCause)}
	case failure.Kind == facts.DeniedByPolicy:
		return nil, cannotStart(failure.Message)
	case failure.Kind == facts.OverQuota:
		return &facts.Obstacle{Reason: v1alpha1.ReasonWaitingForQuota, Message: failure.Message}, nil
	default:
		return &facts.Obstacle{Reason: v1alpha1.ReasonWaitingForPod, Message: failure.Message, Since: failure.Since}, nil
	}
}

// unusedPods returns the pods of a kind that have had no work and are not on their way out, oldest first.
func (s Stage) unusedPods(kind facts.PodKind) (unused []*facts.Pod) {
	for i := range s.Facts.Pods {
		if pod := &s.Facts.Pods[i]; pod.Kind == kind && !pod.Leaving() && pod.Disruption == "" && s.State.Pods[pod.UID] == nil {
			unused = append(unused, pod)
		}
	}
	return unused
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
	if failure, failed := s.Facts.CreateFailures[job.Kind]; failed && s.Clock.Reached(failure.Since.Add(deadline)) {
		return cannotStart(startFailureOf(first))
	}
	for _, pod := range unused[i+1:] {
		switch {
		case pod.Created.Before(first.Created.Add(retryPodAfter)):
		case s.failedToStart(pod):
			return cannotStart(startFailureOf(pod))
		case pod.Obstacle != nil && s.Clock.Reached(pod.Created.Add(deadline)):
			return cannotStart(startFailureOf(first))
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

func cannotStart(why string) *hold.Hold {
	return &hold.Hold{Reason: v1alpha1.ReasonEnvironmentFault, Cause: "cannot start: " + phrase.Clip(why, phrase.MaxCause), Details: " No attempt was used."}
}
