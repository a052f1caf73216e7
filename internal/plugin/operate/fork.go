package operate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// Fork says what a run that is made from another is to be.
type Fork struct {
	Parent v1alpha1.Parent
	// Manifest is the new run's. Without one, Overrides apply to the parent's workflow.
	Manifest  *manifest.Manifest
	Overrides manifest.Overrides
}

// ForkName returns a new name for a run that is made from a parent.
func ForkName(parent v1alpha1.Parent) string {
	suffix := "-fork-" + rand.String(5)
	if parent.Mode == v1alpha1.ModeReproduce {
		suffix = "-again-" + rand.String(5)
	}
	return strings.TrimRight(parent.Name[:min(len(parent.Name), validation.DNS1123LabelMaxLength-len(suffix))], ".") + suffix
}

// Fork creates a run from another in its namespace.
func (r Runs) Fork(ctx context.Context, namespace string, fork Fork) (*v1alpha1.WorkflowRun, error) {
	journal, err := r.Journal(ctx, types.NamespacedName{Namespace: namespace, Name: fork.Parent.Name})
	if err != nil {
		return nil, err
	}
	state, reproduces := journal.State, fork.Parent.Mode == v1alpha1.ModeReproduce
	switch {
	case state.Workflow == nil:
		return nil, view.BadRequest("run %s has not started", fork.Parent.Name)
	case reproduces && !state.Succeeded():
		return nil, view.BadRequest("run %s has not succeeded, so there is nothing to reproduce", fork.Parent.Name)
	case reproduces:
		state.Workflow.Hooks = nil // they would send their notifications a second time
	}
	child := fork.Manifest
	if child == nil {
		if child, err = manifestOf(fork.Parent.Name, state.Workflow, fork.Overrides); err != nil {
			return nil, err
		}
	}
	child.Run.Spec.Parent = &fork.Parent
	if _, problems := graph.CompileSpec(&child.Run.Spec, graph.Environment{}); problems != nil {
		return nil, view.BadRequest("%s", problems)
	}
	parent, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&fork.Parent)
	if err = cmp.Or(err, unstructured.SetNestedMap(child.Object.Object, parent, "spec", "parent")); err != nil {
		return nil, err
	}
	child.Object.SetNamespace(namespace)
	run, earlier, err := r.Start(ctx, child, FailIfExists)
	if earlier && errors.As(err, new(*view.RequestError)) {
		err = view.BadRequest("a run named %s or its checkpoints exist; choose another --name", child.Run.Name)
	}
	return run, err
}

func manifestOf(parent string, workflow *v1alpha1.Workflow, overrides manifest.Overrides) (*manifest.Manifest, error) {
	run := v1alpha1.WorkflowRun{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.RunKind},
		ObjectMeta: metav1.ObjectMeta{Name: overrides.Name}, Spec: v1alpha1.WorkflowRunSpec{Workflow: *workflow},
	}
	encoded, err := yaml.Marshal(run)
	if err != nil {
		return nil, err
	}
	file, err := manifest.Read("the spec of "+parent, bytes.NewReader(encoded), overrides)
	if err != nil {
		return nil, err
	}
	return file.Runs[0], nil
}
