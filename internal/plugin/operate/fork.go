package operate

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// Fork says what a run that is made from another is to be.
type Fork struct {
	Parent v1alpha1.Parent
	// Manifest is the new run's. Without one, Overrides apply to the parent's workflow.
	Manifest  *manifest.Manifest
	Overrides manifest.Overrides
	// Anew takes only the parent's workflow. The run has no parent, and does all its work itself.
	Anew bool
}

// ForkName returns a new name for a run that is made from a parent.
func ForkName(parent v1alpha1.Parent) string {
	if parent.Mode == v1alpha1.ModeReproduce {
		return NewName(parent.Name, "-again")
	}
	return NewName(parent.Name, "-fork")
}

// NewName returns a name for a run, from as much of a stem as fits, a label and random letters.
func NewName(stem, label string) string {
	suffix := label + "-" + rand.String(5)
	return strings.TrimRight(stem[:min(len(stem), validation.DNS1123LabelMaxLength-len(suffix))], ".") + suffix
}

// Fork creates a run from another in its namespace.
func (r Runs) Fork(ctx context.Context, namespace string, fork Fork) (*v1alpha1.WorkflowRun, error) {
	child, err := r.manifestOfFork(ctx, types.NamespacedName{Namespace: namespace, Name: fork.Parent.Name}, fork)
	if err != nil {
		return nil, err
	}
	if from := fork.Parent.From; from != "" && child.Graph != nil && !child.Graph.Has(from) {
		return nil, view.BadRequest("--from: there is no step %q", from)
	}
	if !fork.Anew {
		parent, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&fork.Parent)
		if err = cmp.Or(err, unstructured.SetNestedMap(child.Object.Object, parent, "spec", "parent")); err != nil {
			return nil, err
		}
	}
	child.Object.SetNamespace(namespace)
	run, _, err := r.Start(ctx, child, FailIfExists)
	if taken, ok := errors.AsType[*NameTakenError](err); ok {
		taken.error = view.BadRequest("a run named %s or its checkpoints exist; choose another --name", taken.Name)
	}
	return run, err
}

func (r Runs) manifestOfFork(ctx context.Context, parent types.NamespacedName, fork Fork) (*manifest.Manifest, error) {
	journal, err := r.Journal(ctx, parent)
	if err != nil {
		return nil, err
	}
	state, reproduces, cluster := journal.State, fork.Parent.Mode == v1alpha1.ModeReproduce, r.ForNewRun(ctx, parent.Namespace)
	switch {
	case state.Workflow == nil:
		return nil, view.BadRequest("run %s has not started", parent.Name)
	case fork.Manifest != nil:
		return fork.Manifest, nil
	case reproduces && !state.Succeeded():
		return nil, view.BadRequest("run %s has not succeeded, so there is nothing to reproduce", parent.Name)
	case reproduces:
		state.Workflow.Hooks = nil // they would send their notifications a second time
		cluster = r.withPinned(ctx, parent.Namespace, state.Pinned)
	}
	child := &v1alpha1.WorkflowRun{Spec: v1alpha1.WorkflowRunSpec{Workflow: *state.Workflow}}
	object, err := r.Get(ctx, parent)
	if err != nil {
		return nil, err
	} else if object != nil {
		child.Labels, child.Spec.AbandonAfter, child.Spec.TTLAfterFinished = v1alpha1.InheritedLabels(object.Labels), object.Spec.AbandonAfter, object.Spec.TTLAfterFinished
		child.Spec.FailFast, child.Spec.Deadline, child.Spec.Verify = object.Spec.FailFast, object.Spec.Deadline, object.Spec.Verify
	}
	return manifest.Of("the spec of "+parent.Name, child, fork.Overrides, cluster)
}
