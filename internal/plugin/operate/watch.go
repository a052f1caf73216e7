package operate

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// managerTimeout is how long the manager has to act on a change.
const managerTimeout = 2 * time.Minute

// ErrPending reports that a change is in the run's spec, and that the manager has not carried it out within Runs.Patience.
var ErrPending = errors.New("the manager has yet to act on the change")

// Follow shows each version of a run until it is paused or finished, and returns that one.
func (r Runs) Follow(ctx context.Context, run *v1alpha1.WorkflowRun, show func(*v1alpha1.WorkflowRun)) (*v1alpha1.WorkflowRun, error) {
	return r.watch(ctx, run, func(run *v1alpha1.WorkflowRun) bool {
		show(run)
		return statusIsCurrent(run) && isPausedOrFinished(run)
	})
}

// statusIsCurrent reports whether a run's status describes its spec.
func statusIsCurrent(run *v1alpha1.WorkflowRun) bool {
	return run.Status.ObservedGeneration == run.Generation
}

func isPausedOrFinished(run *v1alpha1.WorkflowRun) bool {
	return run.Status.Phase == v1alpha1.PhasePaused || run.Status.Phase.Finished()
}

// await is watch for something that the manager does at once, if it runs.
func (r Runs) await(ctx context.Context, run *v1alpha1.WorkflowRun, done func(*v1alpha1.WorkflowRun) bool) (*v1alpha1.WorkflowRun, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, managerTimeout,
		fmt.Errorf("the manager has not acted on run %s for %s; what was asked stays in its spec", run.Name, managerTimeout))
	defer cancel()
	return r.watch(ctx, run, done)
}

// watch returns the first version of a run, from the given one on, that done accepts.
func (r Runs) watch(ctx context.Context, run *v1alpha1.WorkflowRun, done func(*v1alpha1.WorkflowRun) bool) (*v1alpha1.WorkflowRun, error) {
	if r.Patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.Patience, ErrPending)
		defer cancel()
	}
	uid, only := run.UID, []client.ListOption{client.InNamespace(run.Namespace), client.MatchingFields{"metadata.name": run.Name}}
	watcher := &cache.ListWatch{WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		return r.API.Watch(ctx, &v1alpha1.WorkflowRunList{}, append(only, &client.ListOptions{Raw: &options})...)
	}}
	for version := run.ResourceVersion; !done(run); {
		_, err := watchtools.Until(ctx, version, watcher, func(event watch.Event) (bool, error) {
			changed, ok := event.Object.(*v1alpha1.WorkflowRun)
			if !ok {
				return false, apierrors.FromObject(event.Object)
			} else if event.Type == watch.Deleted {
				return false, ErrDeleted
			}
			run = changed
			return done(run), nil
		})
		switch {
		case err == nil:
			return run, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case !apierrors.IsResourceExpired(err) && !apierrors.IsGone(err) && !errors.Is(err, watchtools.ErrWatchClosed):
			return nil, err
		}
		// The API server no longer knows what has changed since that version.
		var runs v1alpha1.WorkflowRunList
		if err := r.API.List(ctx, &runs, only...); err != nil {
			return nil, err
		}
		if len(runs.Items) == 0 || runs.Items[0].UID != uid {
			return nil, ErrDeleted
		}
		run, version = &runs.Items[0], runs.ResourceVersion
	}
	return run, nil
}
