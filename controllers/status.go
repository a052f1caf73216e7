package controllers

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// A status that changes only in its progress is written at most once in an interval. The API server rewrites the
// whole object each time, so the interval grows with the spec.
const (
	progressInterval = time.Second
	intervalPerStep  = 2 * time.Millisecond
	bytesPerStep     = 256
	// progressRate bounds such writes for all runs together. Each costs the API server as much as several
	// checkpoints, so on a busy cluster they would crowd out the work itself.
	progressRate  = 5
	progressBurst = 20
	// briefStep is how long a step may run before the first status of its run is written.
	briefStep = 200 * time.Millisecond
)

// writtenStatus is the status that was last written to a run, which the cache may not show yet.
type writtenStatus struct {
	uid             types.UID
	resourceVersion string
	status          v1alpha1.WorkflowRunStatus
	at              time.Time
}

func (r *WorkflowRunReconciler) lastWritten(run *v1alpha1.WorkflowRun) (writtenStatus, bool) {
	kept, _ := r.statuses.Load(client.ObjectKeyFromObject(run))
	written, ok := kept.(writtenStatus)
	return written, ok && written.uid == run.UID
}

// applyWrittenStatus gives a run from the cache the status that it has on the server.
func (r *WorkflowRunReconciler) applyWrittenStatus(run *v1alpha1.WorkflowRun) {
	if written, ok := r.lastWritten(run); ok {
		if order, err := resourceversion.CompareResourceVersion(run.ResourceVersion, written.resourceVersion); err != nil || order < 0 {
			run.Status = written.status
		}
	}
}

// wroteSince reports whether this version of a run, or a later one, has a status that was written here.
func (r *WorkflowRunReconciler) wroteSince(run *v1alpha1.WorkflowRun) bool {
	written, ok := r.lastWritten(run)
	order, err := resourceversion.CompareResourceVersion(run.ResourceVersion, written.resourceVersion)
	return ok && err == nil && order <= 0
}

// firstStatusDue returns until when a run's first status can wait, or zero. A run that took its pods from a pool
// may well be over before anyone could read that it has begun, and saying so would cost as much as its steps.
func (r *WorkflowRunReconciler) firstStatusDue(run *v1alpha1.WorkflowRun, p *pass) time.Time {
	status := urgentFields(p.decision.Status)
	begun := v1alpha1.WorkflowRunStatus{ObservedGeneration: status.ObservedGeneration, Phase: status.Phase, Reason: status.Reason}
	if run.Status.Phase != "" || status.Phase.Finished() || !equality.Semantic.DeepEqual(status, begun) {
		return time.Time{}
	}
	taken := r.Fleet.TakenSince(client.ObjectKeyFromObject(run))
	if taken.IsZero() {
		return time.Time{}
	}
	moved := taken
	for _, attempt := range p.engine.State().Running {
		if attempt.StartedAt.After(moved) {
			moved = attempt.StartedAt
		}
	}
	due := earliest(moved.Add(briefStep), taken.Add(progressInterval))
	return timeIf(time.Now().Before(due), due)
}

// updateStatus writes a run's status, or returns when it is due if it can wait.
func (r *WorkflowRunReconciler) updateStatus(ctx context.Context, run *v1alpha1.WorkflowRun, status v1alpha1.WorkflowRunStatus) (time.Time, error) {
	if equality.Semantic.DeepEqual(status, run.Status) {
		return time.Time{}, nil
	}
	if written, ok := r.lastWritten(run); ok && equality.Semantic.DeepEqual(urgentFields(status), urgentFields(run.Status)) {
		interval := progressInterval + intervalPerStep*time.Duration(specSize(&run.Spec))
		if due := written.at.Add(interval); time.Now().Before(due) {
			return due, nil
		} else if !r.mayWriteProgress() {
			// The time alone is not worth asking again for: its next refresh is coming.
			return timeIf(!onlyTimeDiffers(status, run.Status), time.Now().Add(wait.Jitter(interval, 1))), nil
		}
	}
	encoded, err := json.Marshal(status)
	if err != nil {
		return time.Time{}, err
	}
	// A patch replaces the status whole without a conflict on each edit, and never writes the spec back.
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/metadata/uid","value":%q},{"op":"add","path":"/status","value":%s}]`, run.UID, encoded)
	target := v1alpha1.RunMetadata()
	target.Namespace, target.Name = run.Namespace, run.Name
	if err := r.Client.Status().Patch(ctx, target, client.RawPatch(types.JSONPatchType, patch)); err != nil {
		return time.Time{}, client.IgnoreNotFound(err)
	}
	run.Status = status
	r.statuses.Store(client.ObjectKeyFromObject(run), writtenStatus{run.UID, target.ResourceVersion, status, time.Now()})
	return time.Time{}, nil
}

// specSize counts the steps in a run's own object, to which stored templates add nothing. Nested steps and
// spec.templates are not parsed here, so they count by their bytes.
func specSize(spec *v1alpha1.WorkflowRunSpec) int {
	bytes := 0
	for _, template := range spec.Templates {
		bytes += len(template.Raw)
	}
	for i := range spec.Steps {
		for _, nested := range spec.Steps[i].Steps {
			bytes += len(nested.Raw)
		}
	}
	return len(spec.Steps) + bytes/bytesPerStep
}

func (r *WorkflowRunReconciler) mayWriteProgress() bool {
	r.initProgress.Do(func() { r.progress = rate.NewLimiter(progressRate, progressBurst) })
	return r.progress.Allow()
}

// urgentFields returns the part of a status that someone may be waiting for.
func urgentFields(status v1alpha1.WorkflowRunStatus) v1alpha1.WorkflowRunStatus {
	return v1alpha1.WorkflowRunStatus{
		ObservedGeneration: status.ObservedGeneration, Phase: status.Phase, Reason: status.Reason,
		Pauses: status.Pauses, Resumes: status.Resumes, Supersede: status.Supersede, Debug: status.Debug,
	}
}
