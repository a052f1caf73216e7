package operate

import (
	"context"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// Reuse says what becomes of the work of an earlier run of the same name.
type Reuse int

// The ways to treat earlier work.
const (
	// FailIfExists starts no run if there is any.
	FailIfExists Reuse = iota
	// Continue goes on from it.
	Continue
	// Discard starts over. History, spend and the record of effects stay.
	Discard
)

// Start creates the run of a manifest, which names its namespace, or takes up the one that exists.
// earlier says that there was a run of this name, whose pause the caller has yet to answer.
func (r Runs) Start(ctx context.Context, from *manifest.Manifest, reuse Reuse) (run *v1alpha1.WorkflowRun, earlier bool, err error) {
	key := client.ObjectKeyFromObject(from.Object)
	existing, err := r.Get(ctx, key)
	if _, unused := errors.AsType[*view.RequestError](err); unused {
		run, err = r.create(ctx, from)
		return run, false, err
	}
	switch {
	case err != nil:
	case reuse == FailIfExists:
		err = nameTakenError(key.Name)
	case existing == nil:
		run, err = r.create(ctx, from)
	case reuse == Continue:
		run, err = r.patchSpec(ctx, existing, func(run *v1alpha1.WorkflowRun) (specChange, error) { return edit(run, from) })
	default:
		run, err = r.replace(ctx, existing, from)
	}
	return run, true, err
}

// NameTakenError reports that a run of a name exists, or has left checkpoints.
type NameTakenError struct {
	Name string
	// error is a view.RequestError that gives the flags with which to go on.
	error
}

func (e *NameTakenError) Unwrap() error { return e.error }

func nameTakenError(name string) error {
	return &NameTakenError{name, view.BadRequest("a run named %s or its checkpoints exist; go on with --resume, start over with --fresh, or choose another --name", name)}
}

// ManifestOfTemplate returns a run of a stored template, with a new name unless the overrides give one.
func (r Runs) ManifestOfTemplate(ctx context.Context, namespace, template string, overrides manifest.Overrides) (*manifest.Manifest, error) {
	run := &v1alpha1.WorkflowRun{}
	run.Name, run.Spec.Template = NewName(strings.TrimPrefix(template, v1alpha1.ClusterTemplatePrefix), ""), template
	return manifest.Of("the run of template "+template, run, overrides, r.ForNewRun(ctx, namespace))
}

func (r Runs) create(ctx context.Context, from *manifest.Manifest, options ...client.CreateOption) (*v1alpha1.WorkflowRun, error) {
	created := from.Object.DeepCopy()
	err := r.API.Create(ctx, created, append(options, client.FieldOwner(fieldManager), client.FieldValidation(metav1.FieldValidationStrict))...)
	if apierrors.IsAlreadyExists(err) {
		return nil, nameTakenError(created.GetName())
	} else if err != nil {
		return nil, err
	}
	run := &v1alpha1.WorkflowRun{}
	return run, runtime.DefaultUnstructuredConverter.FromUnstructured(created.Object, run)
}

// replace puts a new run in the place of one that is paused or finished. A finished run has no pause through which to
// start over; its successor has, because the checkpoints stay.
func (r Runs) replace(ctx context.Context, old *v1alpha1.WorkflowRun, from *manifest.Manifest) (*v1alpha1.WorkflowRun, error) {
	old, err := r.await(ctx, old, statusIsCurrent)
	if err != nil {
		return nil, err
	}
	if !isPausedOrFinished(old) {
		return nil, view.BadRequest("run %s is live; suspend it with --now before you start it over", old.Name)
	}
	// The name is the last thing that the API server checks, so this finds any other objection.
	_, err = r.create(ctx, from, client.DryRunAll)
	if _, nameTaken := errors.AsType[*view.RequestError](err); err != nil && !nameTaken {
		return nil, err
	}
	if err := r.API.Delete(ctx, old, client.Preconditions{UID: &old.UID, ResourceVersion: &old.ResourceVersion}); err != nil {
		return nil, err
	}
	return r.create(ctx, from)
}
