package operate

import (
	"cmp"
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/lookup"
)

// ForNewRun returns what a new run would find in the cluster.
func (r Runs) ForNewRun(ctx context.Context, namespace string) manifest.Cluster {
	return r.withPinned(ctx, namespace, graph.Pinned{})
}

// ForEdit returns what an edit of a run would find: the templates that the run has pinned, unless it is
// to read them again, and otherwise the cluster's.
func (r Runs) ForEdit(ctx context.Context, run *v1alpha1.WorkflowRun, refresh bool) (manifest.Cluster, error) {
	var pinned graph.Pinned
	if len(run.Status.Templates) > 0 && !refresh {
		j, err := r.Journal(ctx, client.ObjectKeyFromObject(run))
		if err != nil && !journal.IsDamage(err) {
			return manifest.Cluster{}, err
		}
		pinned = j.State.Pinned
	}
	pinned.Run = cmp.Or(pinned.Run, &graph.RunInfo{Name: run.Name, Namespace: run.Namespace, Labels: run.Labels})
	return r.withPinned(ctx, run.Namespace, pinned), nil
}

func (r Runs) withPinned(ctx context.Context, namespace string, pinned graph.Pinned) manifest.Cluster {
	return manifest.Cluster{Namespace: namespace, Run: pinned.Run, Template: func(namespace, name string) (*v1alpha1.TemplateSpec, error) {
		if spec := pinned.Templates[name]; spec != nil {
			return spec, nil
		}
		return r.storedTemplate(ctx, types.NamespacedName{Namespace: namespace, Name: name})
	}}
}

func (r Runs) storedTemplate(ctx context.Context, key types.NamespacedName) (*v1alpha1.TemplateSpec, error) {
	switch stored, err := (lookup.Sources{API: r.API, Namespace: key.Namespace}).Template(ctx, key.Name); {
	case apierrors.IsForbidden(err):
		return nil, manifest.ErrHidden
	case stored.Fault != nil:
		return nil, view.BadRequest("template %s cannot be read: %v", key.Name, stored.Fault)
	default:
		return stored.Spec, err
	}
}

// StoreTemplates creates the templates that a run's file holds, and returns a sentence for each that it wrote.
// Other runs may use a template, so one that exists and differs is replaced only if update is set.
func (r Runs) StoreTemplates(ctx context.Context, namespace string, templates []*manifest.Template, update bool) (done []string, _ error) {
	var changed []*manifest.Template
	for _, template := range templates {
		if !template.IsClusterWide() {
			template.Object.SetNamespace(cmp.Or(template.Object.GetNamespace(), namespace))
		}
		switch stored, err := (lookup.Sources{API: r.API, Namespace: template.Object.GetNamespace()}).Template(ctx, template.Name()); {
		case err != nil:
			return nil, err
		case stored.Digest == graph.Digest(template.Spec):
		case stored.Digest != "" && !update:
			return nil, view.BadRequest("template %s in the file differs from the cluster's, which other runs may use; replace it with --update-templates", template.Name())
		default:
			changed = append(changed, template)
		}
	}
	for _, template := range changed {
		outcome, err := r.storeTemplate(ctx, template.Object.DeepCopy(), update)
		if err != nil {
			return done, err
		}
		done = append(done, fmt.Sprintf("Template %s is %s.", template.Name(), outcome))
	}
	return done, nil
}

func (r Runs) storeTemplate(ctx context.Context, object *unstructured.Unstructured, update bool) (outcome string, err error) {
	owner, strict := client.FieldOwner(fieldManager), client.FieldValidation(metav1.FieldValidationStrict)
	if err = r.API.Create(ctx, object, owner, strict); !update || !apierrors.IsAlreadyExists(err) {
		return "created", err
	}
	spec := object.Object["spec"]
	if err = r.API.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
		return "", err
	}
	object.Object["spec"] = spec
	return "updated", r.API.Update(ctx, object, owner, strict)
}
