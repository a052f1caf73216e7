package engine

import (
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// silenceLimit is how long a runner may take to reach the gateway before that is worth a mention.
const silenceLimit = 10 * time.Second

// diagnose says why jobs have no runner, and pauses those whose pods will not start by themselves.
func (d *decision) diagnose() {
	holds := map[PodKind]*hold{}
	for _, job := range d.jobs {
		held, known := holds[job.kind]
		if !known {
			held = d.diagnoseKind(job)
			holds[job.kind] = held
		}
		switch task := job.start.Task; {
		case held == nil:
		case record.IsHelper(task.Step):
			d.emit(&record.NotStarted{Task: task, Key: job.start.Key, Message: "it " + held.cause})
		default:
			d.stumble(record.TaskID{Step: task.Step}, held)
		}
	}
	before := len(d.jobs)
	if d.jobs = slices.DeleteFunc(d.jobs, func(j *job) bool { return holds[j.kind] != nil }); len(d.jobs) < before {
		// Other work may have been waiting for their room, so the run is not yet at rest.
		d.waitFor(v1alpha1.ReasonProgressing, "A pod cannot start")
		d.decideAgain()
	}
}

func (d *decision) diagnoseKind(j *job) *hold {
	unused := d.unusedPods(j.kind)
	if held := d.judgeMisfires(j, unused); held != nil {
		return held
	}
	if refusal, refused := d.facts.Refusals[j.kind]; refused {
		switch refusal.Kind {
		case RefusedAsInvalid:
			return &hold{reason: v1alpha1.ReasonInvalidSpec, cause: "has settings that make no valid pod: " + clip(refusal.Message, maxCause)}
		case RefusedByPolicy:
			return cannotStart(refusal.Message)
		case RefusedByQuota:
			return d.face(j, Obstacle{Reason: v1alpha1.ReasonWaitingForQuota, Message: refusal.Message})
		case RefusedForNow:
			return d.face(j, Obstacle{Reason: v1alpha1.ReasonWaitingForPod, Message: refusal.Message, Since: refusal.Since})
		}
	}
	for _, pod := range unused {
		if obstacle := d.obstacle(pod); obstacle != nil {
			return d.face(j, *obstacle)
		}
	}
	if i := slices.IndexFunc(unused, d.misfired); i >= 0 {
		d.showWait(j, Obstacle{Reason: v1alpha1.ReasonWaitingForPod, Message: misfireOf(unused[i])})
	}
	return nil
}

// unusedPods returns the pods of a kind that have had no work and are not on their way out, oldest first.
func (d *decision) unusedPods(kind PodKind) (unused []*Pod) {
	for i := range d.facts.Pods {
		if pod := &d.facts.Pods[i]; pod.Kind == kind && !pod.leaving() && pod.Disruption == "" && d.state.Pods[pod.UID] == nil {
			unused = append(unused, pod)
		}
	}
	return unused
}

func (d *decision) obstacle(pod *Pod) *Obstacle {
	if pod.Obstacle != nil || pod.RunningSince.IsZero() || pod.Exit != nil || d.syncOf(pod) != nil {
		return pod.Obstacle
	}
	if !d.reached(pod.RunningSince.Add(silenceLimit)) {
		return nil
	}
	return &Obstacle{
		Reason: v1alpha1.ReasonWaitingForPod, Since: pod.RunningSince,
		Message: "the runner in pod " + pod.Name + " has not reached the gateway; see its log, and any NetworkPolicy in the way",
	}
}

// face shows an obstacle as a wait, or returns a hold once the start deadline has passed.
func (d *decision) face(j *job, obstacle Obstacle) *hold {
	if obstacle.Reason == v1alpha1.ReasonWaitingForPod && d.reached(obstacle.Since.Add(j.step.Shape.StartDeadline)) {
		return cannotStart(obstacle.Message)
	}
	d.showWait(j, obstacle)
	return nil
}

func (d *decision) showWait(j *job, obstacle Obstacle) {
	if task := j.start.Task; !task.Role.Background() {
		task.Item = ""
		d.waitFor(obstacle.Reason, "Step %s waits for a pod: %s", task, clip(obstacle.Message, maxCause))
	}
}

func cannotStart(why string) *hold {
	return &hold{reason: v1alpha1.ReasonEnvironmentFault, cause: "cannot start: " + clip(why, maxCause), details: " No attempt was used."}
}
