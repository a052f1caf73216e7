package controllers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/trigger"
	"github.com/reprise-dev/reprise/internal/manager/gateway"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/lookup"
)

var strictly = client.FieldValidation(metav1.FieldValidationStrict)

// Deliver implements gateway.Triggers. It returns a receipt only once the delivery's run exists, or is known to be unwanted.
func (r *RunTriggerReconciler) Deliver(ctx context.Context, key types.NamespacedName, uid types.UID, delivery protocol.Delivery) (protocol.Receipt, error) {
	object, state, err := r.open(ctx, key)
	if apierrors.IsNotFound(err) {
		return protocol.Receipt{}, gateway.ErrNoTrigger
	} else if err != nil {
		return protocol.Receipt{}, err
	}
	defer state.unlock()
	if object.UID != uid || object.Spec.Webhook == nil {
		return protocol.Receipt{}, gateway.ErrNoTrigger
	}
	var outcome v1alpha1.TriggerEvent
	event, unreadable := trigger.ReadDelivery(object.Spec.Webhook.Sender, delivery, time.Now())
	if compiled, problems := trigger.Compile(object); problems != nil {
		outcome = trigger.Failed(event, errors.New(problems[0].String()))
	} else if unreadable != nil {
		outcome = trigger.Failed(event, unreadable)
	} else if outcome, err = r.fire(ctx, compiled, event); err != nil {
		// The listener tries again for a while. If a quota or a policy stays in the way, this is the delivery's only trace.
		refused := trigger.Failed(event, err)
		if apierrors.IsForbidden(err) && (len(object.Status.Events) == 0 || object.Status.Events[0].Message != refused.Message) {
			r.recordDelivery(ctx, object, refused)
		}
		return protocol.Receipt{}, err
	}
	r.recordDelivery(ctx, object, outcome)
	return protocol.Receipt{Outcome: string(outcome.Outcome), Run: outcome.Run, Message: outcome.Message}, nil
}

// recordDelivery records an outcome and writes the status. Nothing depends on the list of events, so a failed write is only logged.
func (r *RunTriggerReconciler) recordDelivery(ctx context.Context, object *v1alpha1.RunTrigger, outcome v1alpha1.TriggerEvent) {
	r.record(ctx, object, outcome)
	if err := r.Client.Status().Update(ctx, object); err != nil {
		ctrl.LoggerFrom(ctx).V(1).Info("Cannot list a delivery in its trigger's status", "cause", err.Error())
	}
}

// fire creates an event's run if it should have one, and has not had it. After an error it is safe to call again.
func (r *RunTriggerReconciler) fire(ctx context.Context, compiled *trigger.Trigger, event trigger.Event) (v1alpha1.TriggerEvent, error) {
	run, outcome := compiled.Decide(event)
	if run == nil {
		return outcome, nil
	}
	name := run.GetName()
	if existed, err := r.hasExisted(ctx, client.ObjectKeyFromObject(run)); existed || err != nil {
		return trigger.Repeated(event, name), err
	}
	if compiled.Object.Spec.Overlap == v1alpha1.OverlapSkip {
		// The cache may lack the run that was created last.
		runs, err := triggeredRuns(ctx, r.Reader, compiled.Object)
		if skipped, skip := runs.Skip(event, name); skip || err != nil {
			return skipped, err
		}
	}
	switch err := r.Client.Create(ctx, run, strictly); {
	case apierrors.IsAlreadyExists(err):
		return trigger.Repeated(event, name), nil
	case isRejection(err):
		return trigger.Failed(event, err), nil
	case err != nil:
		return outcome, fmt.Errorf("run %s cannot be created: %w", name, err)
	}
	return outcome, nil
}

// hasExisted reports whether a run exists, or has left checkpoints. One that was deleted before it had any has done no work.
func (r *RunTriggerReconciler) hasExisted(ctx context.Context, run types.NamespacedName) (bool, error) {
	if err := r.Reader.Get(ctx, run, v1alpha1.RunMetadata()); !apierrors.IsNotFound(err) {
		return err == nil, err
	}
	first, err := journal.First(ctx, r.Reader, run)
	return first != nil && err == nil, err
}

// isRejection reports whether the API server would never accept an object. Forbidden may pass, as a full quota does.
func isRejection(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err)
}

// record puts an outcome in the object's status, the metrics and the log. A run that was wanted and not created is also a Kubernetes warning.
func (r *RunTriggerReconciler) record(ctx context.Context, object *v1alpha1.RunTrigger, event v1alpha1.TriggerEvent) {
	trigger.Record(&object.Status, event)
	r.Metrics.Triggers.Count(event.Outcome)
	ctrl.LoggerFrom(ctx).Info("A trigger had an event", "trigger", client.ObjectKeyFromObject(object).String(), "outcome", event.Outcome, "run", event.Run)
	switch event.Outcome {
	case v1alpha1.OutcomeSkipped, v1alpha1.OutcomeMissed, v1alpha1.OutcomeFailed:
		// The recorder counts events with the same reason and action as one, and keeps only the first note.
		r.Recorder.Eventf(object, nil, corev1.EventTypeWarning, string(event.Outcome), "Fire "+event.Time.UTC().Format("2006-01-02T15:04"), "%s", event.Message)
	}
}

// checkRun returns what would be wrong with all of a trigger's runs, so that nobody has to wait for an event to find out.
// It asks again only after the trigger or a template has changed.
func (r *RunTriggerReconciler) checkRun(ctx context.Context, compiled *trigger.Trigger, state *triggerState) (fault string, err error) {
	version := checkedVersion{compiled.Object.UID, compiled.Object.Generation, state.templateChanges.Load()}
	if state.checked != version {
		if fault, err = r.findFault(ctx, compiled); err != nil {
			return "", err
		}
		state.checked, state.fault = version, fault
	}
	return state.fault, nil
}

func (r *RunTriggerReconciler) findFault(ctx context.Context, compiled *trigger.Trigger) (string, error) {
	trial := compiled.Sample()
	trial.SetName("")
	trial.SetGenerateName(compiled.Object.Name + "-")
	if err := r.Client.Create(ctx, trial, strictly, client.DryRunAll); isRejection(err) {
		return "spec.run: " + rejectionOf(err), nil
	} else if err != nil {
		return "", errors.New("its runs cannot be created: " + rejectionOf(err))
	}
	// Only now is the spec safe to decode, which takes hours for a quantity such as 1e-999999999.
	run := &v1alpha1.WorkflowRun{}
	encoded, err := trial.MarshalJSON()
	if err = cmp.Or(err, json.Unmarshal(encoded, run)); err != nil {
		return "", err
	}
	run.Name = compiled.Sample().GetName()
	sources := lookup.Sources{API: r.Reader, Namespace: run.Namespace}
	_, problems := compiled.Admit(run, graph.Environment{Template: func(name string) (*v1alpha1.TemplateSpec, error) {
		template, failure := sources.Template(ctx, name)
		err = cmp.Or(err, failure)
		return template.Spec, cmp.Or(failure, template.Fault)
	}})
	return problems.String(), err
}

// rejectionOf leaves out the name of the run that was not created, which differs each time.
func rejectionOf(err error) string { return rejectedRun.ReplaceAllString(err.Error(), "") }

var rejectedRun = regexp.MustCompile(`^\S+ ("[^"]*" is (invalid|forbidden)|in version .* as a WorkflowRun(: strict decoding error)?): `)
