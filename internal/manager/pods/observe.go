package pods

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
)

const (
	// PollInterval is how often a pod that is slow to start, and does not say why, is looked into.
	PollInterval = 2 * time.Second
	// watchLag is how long the watch may take to show a new pod or a deletion before the API server is asked.
	watchLag = 10 * time.Second
)

// Observation is the state of a run's pods.
type Observation struct {
	Pods           []facts.Pod
	CreateFailures map[facts.PodKind]facts.CreateFailure
	// Starting says that a pod is starting, so that it is worth looking again after PollInterval.
	Starting bool
}

// Observe returns the state of a run's pods, those in running included.
func (f *Fleet) Observe(ctx context.Context, run *v1alpha1.WorkflowRun, running []record.Runner) (Observation, error) {
	key := client.ObjectKeyFromObject(run)
	if err := cmp.Or(f.confirm(ctx, key, running), f.confirmDeletions(ctx, key)); err != nil {
		return Observation{}, err
	}
	var observed Observation
	var known []trackedPod
	f.with(key, func(s *runPods) {
		observed.CreateFailures = maps.Clone(s.createFailures)
		for _, pod := range s.pods {
			known = append(known, *pod)
		}
	})
	slices.SortFunc(known, func(a, b trackedPod) int {
		return cmp.Or(a.pod.CreationTimestamp.Compare(b.pod.CreationTimestamp.Time), strings.Compare(a.pod.Name, b.pod.Name))
	})
	bound := make(map[types.UID]bool, len(running))
	for _, runner := range running {
		bound[runner.UID] = true
	}
	examined := map[facts.PodKind]bool{}
	for _, pod := range known {
		fact := pod.describe(run.UID)
		var err error
		switch {
		case fact.Exit != nil:
		case bound[fact.UID] && fact.Gone:
			fact.Exit, err = f.nodeLoss(ctx, fact.Node)
		case !bound[fact.UID] && startingWithoutReason(fact) && !examined[fact.Kind]:
			// Pods of one kind fail to start for the same reason, so only the oldest is examined.
			observed.Starting, examined[fact.Kind] = true, true
			err = f.readStartWarnings(ctx, key, pod, &fact)
		}
		if err != nil {
			return Observation{}, err
		}
		observed.Pods = append(observed.Pods, fact)
	}
	return observed, nil
}

func (t trackedPod) describe(run types.UID) facts.Pod {
	fact := describe(t.pod, run)
	fact.Gone, fact.Created = t.gone, cmp.Or(t.createdAt, fact.Created)
	if fact.Deadline.IsZero() && !t.deletedAt.IsZero() {
		fact.Deadline = t.deletedAt
		if grace := t.pod.Spec.TerminationGracePeriodSeconds; grace != nil {
			fact.Deadline = t.deletedAt.Add(time.Duration(*grace) * time.Second)
		}
	}
	return fact
}

// confirm asks the API server about the pods that should exist and that the watch has not shown.
// Only the API server's answer proves that a pod is gone.
func (f *Fleet) confirm(ctx context.Context, run types.NamespacedName, running []record.Runner) error {
	var unseen []record.Runner
	f.with(run, func(s *runPods) {
		for uid, known := range s.pods {
			if !known.gone && !known.unwatchedSince.IsZero() && time.Since(known.unwatchedSince) > watchLag {
				unseen = append(unseen, record.Runner{Pod: known.pod.Name, UID: uid, Node: known.pod.Spec.NodeName})
				delete(s.pods, uid)
			}
		}
		for _, runner := range running {
			if s.pods[runner.UID] == nil {
				unseen = append(unseen, runner)
			}
		}
	})
	for _, runner := range unseen {
		pod := &corev1.Pod{}
		err := f.Reader.Get(ctx, types.NamespacedName{Namespace: run.Namespace, Name: runner.Pod}, pod)
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		gone := pod.UID != runner.UID
		if gone {
			pod = &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: runner.Pod, UID: runner.UID}, Spec: corev1.PodSpec{NodeName: runner.Node}}
		}
		f.track(run, pod, gone)
	}
	return nil
}

// confirmDeletions forgets a deletion that the watch has not shown, if the API server knows nothing of it either.
func (f *Fleet) confirmDeletions(ctx context.Context, run types.NamespacedName) error {
	var doubted []*corev1.Pod
	f.with(run, func(s *runPods) {
		for _, known := range s.pods {
			if known.deletionOverdue() {
				doubted = append(doubted, known.pod)
			}
		}
	})
	for _, pod := range doubted {
		current := &corev1.Pod{}
		if err := f.Reader.Get(ctx, client.ObjectKeyFromObject(pod), current); client.IgnoreNotFound(err) != nil {
			return err
		}
		f.with(run, func(s *runPods) {
			if known := s.pods[pod.UID]; known != nil && current.UID == pod.UID && current.DeletionTimestamp == nil {
				known.deletedAt = time.Time{}
			}
		})
	}
	return nil
}

// nodeLoss returns the exit of a pod whose node has been deleted, or nil if the node may still run it.
func (f *Fleet) nodeLoss(ctx context.Context, name string) (*facts.Exit, error) {
	if name == "" {
		return nil, nil //nolint:nilnil // nothing is known of its end
	}
	node := &metav1.PartialObjectMetadata{}
	node.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Node"))
	err := f.Reader.Get(ctx, types.NamespacedName{Name: name}, node)
	if apierrors.IsNotFound(err) {
		return &facts.Exit{Message: "its node " + name + " was deleted"}, nil
	}
	return nil, err
}

func startingWithoutReason(pod facts.Pod) bool {
	return !pod.Gone && pod.Deadline.IsZero() && pod.RunningSince.IsZero() &&
		(pod.Obstacle == nil || pod.Obstacle.Reason == v1alpha1.ReasonProgressing)
}

// readStartWarnings looks in a pod's events for why it does not start. A volume that cannot be mounted shows
// nowhere else.
func (f *Fleet) readStartWarnings(ctx context.Context, run types.NamespacedName, known trackedPod, fact *facts.Pod) error {
	if time.Since(lastStartProgress(known.pod)) >= PollInterval && time.Since(known.askedAt) >= PollInterval {
		var events corev1.EventList
		if err := f.Reader.List(ctx, &events, client.InNamespace(run.Namespace), client.MatchingFields{"involvedObject.uid": string(fact.UID)}); err != nil {
			return err
		}
		known.warning = currentWarning(events.Items)
		f.with(run, func(s *runPods) {
			if current := s.pods[fact.UID]; current != nil {
				current.warning, current.askedAt = known.warning, time.Now()
			}
		})
	}
	if known.warning != "" {
		fact.Obstacle = stuck(known.pod, known.warning)
	}
	return nil
}

// besideThePoint lists the reasons of events that say nothing of why a scheduled pod does not start.
// After the last three the kubelet goes on as usual.
var besideThePoint = []string{
	"Scheduled", "FailedScheduling", "BackOff", "MissingClusterDNS", "DNSConfigForming", "FailedToRetrieveImagePullSecret",
}

// currentWarning returns the most detailed warning that the kubelet has given since the pod last made progress.
func currentWarning(events []corev1.Event) string {
	// Times have whole seconds, and a name ends with the nanoseconds at which its event first occurred.
	slices.SortFunc(events, func(a, b corev1.Event) int {
		return cmp.Or(a.LastTimestamp.Compare(b.LastTimestamp.Time), strings.Compare(a.Name, b.Name))
	})
	fullest := ""
	for _, event := range events {
		switch warning := explain(event.Reason, event.Message); {
		case slices.Contains(besideThePoint, event.Reason):
		case event.Type != corev1.EventTypeWarning:
			fullest = ""
		case len(warning) > len(fullest):
			fullest = warning
		}
	}
	return fullest
}
