package controllers

import (
	"cmp"
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/trigger"
	"github.com/reprise-dev/reprise/internal/manager/metrics"
	"github.com/reprise-dev/reprise/internal/manager/pods"
)

// +kubebuilder:rbac:groups=reprise.dev,resources=runtriggers,verbs=get;list;watch
// +kubebuilder:rbac:groups=reprise.dev,resources=runtriggers/status,verbs=update
// +kubebuilder:rbac:groups=reprise.dev,resources=workflowruns,verbs=create

// RunTriggerReconciler creates the runs of triggers, and deletes those past their limits. The package trigger decides which.
type RunTriggerReconciler struct {
	Client client.Client
	// Reader reads from the API server, past the cache. Only the metadata of triggers is cached.
	Reader   client.Reader
	Recorder events.EventRecorder
	Metrics  *metrics.Metrics
	// Pods is the template of listeners.
	Pods pods.Template

	states triggerStates
}

// Reconcile starts the run of a tick that is due, keeps a webhook's listener, and brings status up to date.
func (r *RunTriggerReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	object, state, err := r.open(ctx, request.NamespacedName)
	if err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer state.unlock()
	before := object.Status.DeepCopy()
	health, failure := r.serve(ctx, object, state)
	if failure != nil {
		health = trigger.Health{Reason: v1alpha1.TriggerCreateFailed, Message: phrase.Sentence("Trying again, because " + failure.Error())}
	}
	runs, err := triggeredRuns(ctx, r.Client, object)
	if err != nil {
		return ctrl.Result{}, errors.Join(failure, err)
	}
	trigger.Describe(object, health, runs, time.Now())
	r.Metrics.Triggers.SetReason(request.NamespacedName, health.Reason)
	if !equality.Semantic.DeepEqual(before, &object.Status) {
		err = r.Client.Status().Update(ctx, object)
	}
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return requeueAt(time.Now()), nil
	}
	if err = errors.Join(failure, err, r.prune(ctx, object, runs)); err != nil {
		return ctrl.Result{}, err
	}
	return nextLook(object), nil
}

// serve does what a trigger's spec asks for now, and notes it in the object's status.
func (r *RunTriggerReconciler) serve(ctx context.Context, object *v1alpha1.RunTrigger, state *triggerState) (trigger.Health, error) {
	compiled, problems := trigger.Compile(object)
	if problems != nil {
		object.Status.NextTick = nil
		return trigger.Health{Reason: v1alpha1.TriggerInvalidSpec, Message: problems.String()}, nil
	}
	var obstacle string
	var err error
	if object.Spec.Webhook != nil {
		object.Status.URL = pods.ListenerURL(object)
		obstacle, err = pods.Listeners{Template: r.Pods, Client: r.Client, Reader: r.Reader}.Sync(ctx, object)
	} else {
		err = r.tick(ctx, compiled)
	}
	fault, checkErr := r.checkRun(ctx, compiled, state)
	switch {
	case fault != "":
		return trigger.Health{Reason: v1alpha1.TriggerInvalidRun, Message: fault}, err
	case obstacle != "":
		return trigger.Health{Reason: v1alpha1.TriggerWaitingForListener, Message: obstacle}, cmp.Or(err, checkErr)
	default:
		return trigger.Working(object), cmp.Or(err, checkErr)
	}
}

// tick starts the run that is due. Until that has an outcome, status.nextTick stays at its tick.
func (r *RunTriggerReconciler) tick(ctx context.Context, compiled *trigger.Trigger) error {
	object, due := compiled.Object, compiled.Due(time.Now())
	if !due.Missed.IsZero() {
		r.record(ctx, object, due.MissedEvent())
	}
	if !due.Tick.IsZero() {
		object.Status.NextTick = new(metav1.NewTime(due.Tick))
		outcome, err := r.fire(ctx, compiled, trigger.Tick(due.Tick))
		if err != nil {
			return err
		}
		r.record(ctx, object, outcome)
	}
	if object.Status.NextTick = nil; !due.Next.IsZero() {
		object.Status.NextTick = new(metav1.NewTime(due.Next))
	}
	return nil
}

// nextLook returns when to reconcile a trigger if no event comes first. That is within ResyncPeriod, because nothing
// reports a deleted Service, a status that a former leader wrote, or a change to the system's clock.
func nextLook(object *v1alpha1.RunTrigger) ctrl.Result {
	resync := time.Now().Add(ResyncPeriod)
	switch {
	case object.Status.NextTick != nil:
		return requeueAt(object.Status.NextTick.Time, resync)
	case object.Spec.Webhook != nil && !meta.IsStatusConditionTrue(object.Status.Conditions, v1alpha1.ConditionReady):
		return requeueAt(time.Now().Add(pods.ReplacementDelay))
	default:
		return requeueAt(resync)
	}
}

// triggeredRuns returns a trigger's runs, which the caller must not change.
func triggeredRuns(ctx context.Context, api client.Reader, object *v1alpha1.RunTrigger) (trigger.Runs, error) {
	var runs v1alpha1.WorkflowRunList
	err := api.List(ctx, &runs, client.InNamespace(object.Namespace), client.MatchingLabels{v1alpha1.TriggerLabel: object.Name}, client.UnsafeDisableDeepCopy)
	return runs.Items, err
}

// prune deletes a run only if it is still as the cache shows it. An edit can turn a finished run into a paused one.
func (r *RunTriggerReconciler) prune(ctx context.Context, object *v1alpha1.RunTrigger, runs trigger.Runs) error {
	for _, run := range runs.Surplus(object.Spec.Keep) {
		target := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: run.Namespace, Name: run.Name}}
		err := r.Client.Delete(ctx, target, client.Preconditions{UID: &run.UID, ResourceVersion: &run.ResourceVersion})
		if client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
			return err
		}
	}
	return nil
}
