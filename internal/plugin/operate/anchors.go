package operate

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// InspectAfterReading is Inspect after the run has read its anchors again. For a user who may not change the run,
// it goes by the last readings.
func (r Runs) InspectAfterReading(ctx context.Context, run *v1alpha1.WorkflowRun, resume Resume) (*view.Preview, error) {
	read := false
	if len(run.Status.Anchors) > 0 && resume.Entry.Pause != "" && !resume.Entry.Abandon && !resume.Entry.Fresh {
		var err error
		if read, err = r.readAnchors(ctx, run); err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
	}
	preview, err := r.Inspect(ctx, run, resume)
	if err == nil {
		preview.AnchorsRead = read
	}
	return preview, err
}

// readAnchors has the run read its anchors, and reports whether it has. One with damaged checkpoints cannot.
func (r Runs) readAnchors(ctx context.Context, run *v1alpha1.WorkflowRun) (read bool, _ error) {
	request := rand.String(8)
	run, err := r.patchSpec(ctx, run, func(*v1alpha1.WorkflowRun) (specChange, error) { return specChange{"readAnchors": request}, nil })
	if err != nil {
		return false, err
	}
	// Someone else's request may take the place of this one. Its readings are later still.
	before, asked := run.Status.AnchorsReadFor, run.Generation
	done := func(run *v1alpha1.WorkflowRun) bool {
		latest := run.Status.AnchorsReadFor
		return run.Status.ObservedGeneration >= asked && latest != before && (latest == request || run.Spec.ReadAnchors != request)
	}
	if run, err = r.await(ctx, run, statusIsCurrent); err == nil {
		run, err = r.watch(ctx, run, func(run *v1alpha1.WorkflowRun) bool {
			return done(run) || (statusIsCurrent(run) && (isPausedOrFinished(run) || run.Spec.ReadAnchors == ""))
		})
	}
	if err != nil {
		return false, err
	}
	_, err = r.patchSpec(ctx, run, func(run *v1alpha1.WorkflowRun) (specChange, error) {
		if run.Spec.ReadAnchors != request {
			return specChange{}, nil
		}
		return specChange{"readAnchors": nil}, nil
	})
	return done(run), err
}
