package pods

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// +kubebuilder:rbac:groups="",resources=services,verbs=get;create

// ReplacementDelay is the age that a failed listener must have before it is replaced. A node may refuse each new one at once.
const ReplacementDelay = 10 * time.Second

// Listeners keeps one pod and a Service for each trigger that has a webhook.
type Listeners struct {
	Template Template
	// Client may read from a cache, and Reader must not.
	Client client.Client
	Reader client.Reader
}

// Sync creates and deletes what it takes for a trigger to listen. It returns why the trigger does not yet, or "" if it does.
func (l Listeners) Sync(ctx context.Context, trigger *v1alpha1.RunTrigger) (obstacle string, err error) {
	key, wanted := client.ObjectKeyFromObject(trigger), l.Template.buildListener(trigger)
	existing, err := listenersOf(ctx, l.Client, key)
	current, surplus := chooseListener(existing, wanted)
	if err == nil && current == nil {
		// The cache may lack a pod that was just created.
		existing, err = listenersOf(ctx, l.Reader, key)
		current, surplus = chooseListener(existing, wanted)
	}
	if err = errors.Join(err, l.delete(ctx, surplus)); err != nil {
		return "", err
	}
	if current == nil {
		current = wanted
		if err := l.Client.Create(ctx, current); err != nil {
			return "", errors.New("the listener's pod cannot be created: " + createFailureMessage(err))
		}
	}
	return listenerObstacle(trigger, current), l.ensureService(ctx, trigger)
}

// listenersOf returns the pods of the triggers that have had a name, less those that are terminating.
func listenersOf(ctx context.Context, api client.Reader, trigger types.NamespacedName) (found []*corev1.Pod, _ error) {
	var pods corev1.PodList
	err := api.List(ctx, &pods, client.InNamespace(trigger.Namespace), client.MatchingLabels{listenerLabel: trigger.Name})
	for i := range pods.Items {
		if _, _, listens := TriggerOf(&pods.Items[i]); listens && pods.Items[i].DeletionTimestamp == nil {
			found = append(found, &pods.Items[i])
		}
	}
	return found, err
}

// chooseListener returns the pod that is as wanted, if there is one, and the pods to delete. One that differs only in
// how it is run, as after an upgrade, serves until its successor is ready. One with another secret or sender goes at once.
func chooseListener(existing []*corev1.Pod, wanted *corev1.Pod) (current *corev1.Pod, surplus []*corev1.Pod) {
	agrees := func(pod *corev1.Pod, label string) bool {
		return pod.Labels[label] == wanted.Labels[label] && metav1.GetControllerOfNoCopy(pod).UID == metav1.GetControllerOfNoCopy(wanted).UID
	}
	for _, pod := range existing {
		replace := exitedForGood(pod) && time.Since(pod.CreationTimestamp.Time) >= ReplacementDelay
		// Two leaders may each have made a pod, and must not each delete the other's.
		if agrees(pod, shapeLabel) && !replace && (current == nil || pod.Name < current.Name) {
			current = pod
		}
	}
	return current, slices.DeleteFunc(slices.Clone(existing), func(pod *corev1.Pod) bool {
		return pod == current || (agrees(pod, configLabel) && isReady(pod) && (current == nil || !isReady(current)))
	})
}

func exitedForGood(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

func isReady(pod *corev1.Pod) bool {
	return conditionOf(pod, corev1.PodReady).Status == corev1.ConditionTrue
}

func (l Listeners) delete(ctx context.Context, pods []*corev1.Pod) error {
	var errs []error
	for _, pod := range pods {
		if err := l.Client.Delete(ctx, pod, client.Preconditions{UID: &pod.UID}); !apierrors.IsConflict(err) {
			errs = append(errs, client.IgnoreNotFound(err))
		}
	}
	return errors.Join(errs...)
}

func listenerObstacle(trigger *v1alpha1.RunTrigger, pod *corev1.Pod) string {
	if isReady(pod) {
		return ""
	}
	// A missing Secret shows only in the pod's events.
	cause := fmt.Sprintf("It needs a value under the key %s of the Secret %s", secretKey(trigger.Spec.Webhook), trigger.Spec.Webhook.SecretRef.Name)
	waiting := statusOf(pod.Status.ContainerStatuses, listenerContainer).State.Waiting
	if scheduled := conditionOf(pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse {
		cause = explain(scheduled.Reason, scheduled.Message)
	} else if exitedForGood(pod) {
		cause = explain("It has ended, and will be replaced", disruption(pod))
	} else if waiting != nil && !creating(waiting) {
		cause = explain(waiting.Reason, waiting.Message)
	}
	return fmt.Sprintf("The listener is not ready. %s See kubectl describe pod %s -n %s", phrase.Sentence(cause), pod.Name, pod.Namespace)
}

// ensureService never changes a Service that exists, which may be somebody else's.
func (l Listeners) ensureService(ctx context.Context, trigger *v1alpha1.RunTrigger) error {
	wanted, found := buildListenerService(trigger), &corev1.Service{}
	switch err := l.Reader.Get(ctx, client.ObjectKeyFromObject(wanted), found); {
	case apierrors.IsNotFound(err):
		if err := l.Client.Create(ctx, wanted); client.IgnoreAlreadyExists(err) != nil {
			return fmt.Errorf("the listener's Service cannot be created: %w", err)
		}
		return nil
	case err != nil || metav1.IsControlledBy(found, trigger):
		return err
	default:
		return fmt.Errorf("the Service %s exists and is not this trigger's; delete it, or give the trigger another name", found.Name)
	}
}
