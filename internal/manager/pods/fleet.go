package pods

import (
	"cmp"
	"context"
	"maps"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// parallelRequests bounds the creations or deletions that one run has under way.
const parallelRequests = 8

// Fleet keeps track of the pods of all runs. It follows the watch's events and not its cache,
// because it has to know what a cache does not: that a pod was just made or deleted, and what
// state a pod was in as it disappeared.
type Fleet struct {
	Template Template
	Writer   client.Writer
	// Reader must not be a cache.
	Reader client.Reader
	// Pools holds the pods that runs can take in place of creating their own.
	Pools Pools

	quotas quotas

	mu   sync.Mutex
	runs map[types.NamespacedName]*runPods
	// shortages holds when a pod last lacked room in each namespace.
	shortages map[string]time.Time
}

// runPods holds the pods of one run.
type runPods struct {
	pods           map[types.UID]*trackedPod
	createFailures map[facts.PodKind]facts.CreateFailure
}

type trackedPod struct {
	pod  *corev1.Pod
	gone bool
	// createdAt is when the fleet created the pod, if it did. Kubernetes keeps only whole seconds.
	createdAt time.Time
	// deletedAt is when the fleet deleted the pod, until the watch shows that. A restore of etcd can undo it.
	deletedAt time.Time
	// unwatchedSince is set until the watch shows the pod.
	unwatchedSince time.Time
	// warning is what the pod's events said at askedAt.
	warning string
	askedAt time.Time
}

// deletionSeen reports whether the watch has shown the pod's deletion.
func (t *trackedPod) deletionSeen() bool { return t.gone || t.pod.DeletionTimestamp != nil }

// deletionOverdue reports whether the watch should have shown the pod's deletion by now.
func (t *trackedPod) deletionOverdue() bool {
	return !t.deletedAt.IsZero() && time.Since(t.deletedAt) > watchLag
}

// with passes a run's pods to use, under the lock.
func (f *Fleet) with(run types.NamespacedName, use func(*runPods)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.runs == nil {
		f.runs = map[types.NamespacedName]*runPods{}
	}
	s := cmp.Or(f.runs[run], &runPods{pods: map[types.UID]*trackedPod{}, createFailures: map[facts.PodKind]facts.CreateFailure{}})
	use(s)
	if f.runs[run] = s; len(s.pods)+len(s.createFailures) == 0 {
		delete(f.runs, run)
	}
}

// OnPodEvent records a watch event. It returns the pod's run, if it has one.
func (f *Fleet) OnPodEvent(pod *corev1.Pod, gone bool) (types.NamespacedName, bool) {
	if gone || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
		f.quotas.noteRoom(pod.Namespace)
	}
	run, ours := RunOf(pod)
	if ours && !gone && fitsNoNode(pod) {
		f.noteShortage(pod.Namespace)
	}
	if ours {
		f.with(run, func(s *runPods) {
			known := cmp.Or(s.pods[pod.UID], &trackedPod{})
			known.pod, known.gone, known.unwatchedSince = pod, gone, time.Time{}
			if known.deletionSeen() {
				known.deletedAt = time.Time{}
			}
			s.pods[pod.UID] = known
		})
	}
	return run, ours
}

// track records a pod that the watch may not have shown yet.
func (f *Fleet) track(run types.NamespacedName, pod *corev1.Pod, gone bool) {
	f.with(run, func(s *runPods) {
		s.pods[pod.UID] = cmp.Or(s.pods[pod.UID], &trackedPod{pod: pod, gone: gone, unwatchedSince: time.Now()})
	})
}

// trackCreated records a pod that the fleet has just created.
func (f *Fleet) trackCreated(run types.NamespacedName, pod *corev1.Pod) {
	f.track(run, pod, false)
	f.with(run, func(s *runPods) {
		if known := s.pods[pod.UID]; known != nil {
			known.createdAt = time.Now().Truncate(time.Millisecond)
		}
	})
}

// Idle reports whether a run has no pod that is not terminating.
func (f *Fleet) Idle(run types.NamespacedName) bool {
	idle := true
	f.with(run, func(s *runPods) {
		for _, known := range s.pods {
			idle = idle && (known.deletionSeen() || (!known.deletedAt.IsZero() && !known.deletionOverdue()))
		}
	})
	return idle
}

// Empty reports whether all pods of a run are gone.
func (f *Fleet) Empty(run types.NamespacedName) bool {
	empty := true
	f.with(run, func(s *runPods) {
		for _, known := range s.pods {
			empty = empty && known.gone
		}
	})
	return empty
}

// Forget drops what is known of a run's past pods. Those that exist stay.
func (f *Fleet) Forget(run types.NamespacedName) {
	f.with(run, func(s *runPods) {
		maps.DeleteFunc(s.pods, func(_ types.UID, known *trackedPod) bool { return known.gone })
		clear(s.createFailures)
	})
}

// Supply gets the pods that a journalled decision demands, which was made on the pods seen. It reports
// whether one was rejected, which the engine has yet to hear of.
func (f *Fleet) Supply(ctx context.Context, run *v1alpha1.WorkflowRun, seen []facts.Pod, decision *engine.Decision) (rejected bool) {
	key := client.ObjectKeyFromObject(run)
	f.with(key, func(s *runPods) {
		for _, pod := range seen {
			if pod.Gone {
				delete(s.pods, pod.UID)
			}
		}
		wanted := map[facts.PodKind]bool{}
		for _, demand := range decision.Demand {
			wanted[demand.Kind] = true
		}
		maps.DeleteFunc(s.createFailures, func(kind facts.PodKind, _ facts.CreateFailure) bool { return !wanted[kind] })
	})
	for _, demand := range decision.Demand {
		rejected = !f.create(ctx, run, demand) || rejected
	}
	return rejected
}

// Delete deletes the pods that a journalled decision gives up.
func (f *Fleet) Delete(ctx context.Context, run types.NamespacedName, pods []*facts.Pod) error {
	var deletions errgroup.Group
	deletions.SetLimit(parallelRequests)
	for _, pod := range pods {
		deletions.Go(func() error { return f.delete(ctx, run, pod) })
	}
	return deletions.Wait()
}

// create takes or makes the pods of a demand, and reports whether all were admitted.
func (f *Fleet) create(ctx context.Context, run *v1alpha1.WorkflowRun, demand actions.Demand) bool {
	if demand.Create == 0 {
		return true
	}
	key := client.ObjectKeyFromObject(run)
	createOne := func() error {
		return f.quotas.ask(run.Namespace, demand.Kind.Shape, func() error {
			pod, err := f.createPod(ctx, run, demand)
			if err == nil {
				f.trackCreated(key, pod)
			}
			return err
		})
	}
	err := repeat(demand.Create-f.take(ctx, run, demand), createOne)
	if err != nil && createFailureKind(err) == facts.OverQuota {
		f.noteQuotaRefusal(run.Namespace, demand)
	}
	f.with(key, func(s *runPods) {
		if err == nil {
			delete(s.createFailures, demand.Kind)
			return
		}
		failure := facts.CreateFailure{Kind: createFailureKind(err), Message: createFailureMessage(err), Since: time.Now(), At: time.Now(), Ahead: demand.Ahead != nil}
		if before, known := s.createFailures[demand.Kind]; known && before.Kind == failure.Kind && !before.Ahead {
			failure.Since = before.Since
		}
		s.createFailures[demand.Kind] = failure
	})
	return err == nil
}

// repeat creates one pod first and then the rest side by side, since what rejects the first would reject them too.
func repeat(times int, create func() error) error {
	if times == 0 {
		return nil
	}
	if err := create(); err != nil {
		return err
	}
	var rest errgroup.Group
	rest.SetLimit(parallelRequests)
	for range times - 1 {
		rest.Go(create)
	}
	return rest.Wait()
}

// createPod tries a shape's fallback resources if the namespace rejects it with its own. They are
// not used from the start, because a step's limit may be too small for a checkout, and its requests
// far too large for a webhook.
func (f *Fleet) createPod(ctx context.Context, run *v1alpha1.WorkflowRun, demand actions.Demand) (*corev1.Pod, error) {
	build := func(shape *graph.Shape) *corev1.Pod {
		pod := f.Template.Build(run, demand.Kind, shape)
		markAhead(pod, demand)
		return pod
	}
	pod, err := f.submit(ctx, *demand.Shape, build)
	if err == nil || demand.Shape.FallbackResources == nil || createFailureKind(err) == facts.FailedForNow {
		return pod, err
	}
	shape := *demand.Shape
	shape.Container.Resources = *shape.FallbackResources
	pod, fallbackErr := f.submit(ctx, shape, build)
	if fallbackErr != nil && createFailureKind(err) == facts.OverQuota {
		return nil, err // it only has to wait for room
	}
	return pod, fallbackErr
}

// submit creates one pod. One that looks up an entrypoint must mount its pull secrets, and a dry run
// tells which those are once its service account and any webhook have added theirs.
func (f *Fleet) submit(ctx context.Context, shape graph.Shape, build func(*graph.Shape) *corev1.Pod) (*corev1.Pod, error) {
	if shape.ReadsEntrypoint {
		trial := build(&shape)
		if err := f.Writer.Create(ctx, trial, client.DryRunAll); err != nil {
			return nil, err
		}
		shape.Pod.ImagePullSecrets = trial.Spec.ImagePullSecrets
	}
	pod := build(&shape)
	return pod, f.Writer.Create(ctx, pod)
}

func markAhead(pod *corev1.Pod, demand actions.Demand) {
	if demand.Ahead != nil {
		pod.Labels[aheadLabel] = strconv.FormatInt(demand.Ahead.Generation, 10)
	}
}

func (f *Fleet) delete(ctx context.Context, run types.NamespacedName, pod *facts.Pod) error {
	object := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: run.Namespace, Name: pod.Name}}
	err := f.Writer.Delete(ctx, object, client.Preconditions{UID: &pod.UID})
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		return err
	}
	f.with(run, func(s *runPods) {
		if known := s.pods[pod.UID]; known != nil && !known.deletionSeen() {
			known.deletedAt = time.Now()
		}
	})
	return nil
}
