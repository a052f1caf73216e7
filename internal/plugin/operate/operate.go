// Package operate starts, resumes, suspends and cleans runs for a user. It changes a run only through
// its spec, as plain kubectl could, and leaves every judgement to the manager.
package operate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// fieldManager does not start with kubectl, because Flux removes the fields of managers that do.
const fieldManager = "reprise-plugin"

// Runs changes the runs of one cluster.
type Runs struct {
	view.Source
	// Patience, unless it is zero, bounds each wait for the manager, which then ends with ErrPending.
	Patience time.Duration
}

// Existing returns a run that has not been deleted.
func (r Runs) Existing(ctx context.Context, key types.NamespacedName) (*v1alpha1.WorkflowRun, error) {
	run, err := r.Get(ctx, key)
	if run == nil && err == nil {
		err = view.BadRequest("run %s was deleted; to go on from its checkpoints, run its file with --resume", key.Name)
	}
	return run, err
}

// specChange holds new values for fields of a spec. Nil unsets a field.
type specChange map[string]any

// patchSpec makes the change that decide returns, provided that the run is still as decide saw it. If
// someone else was first, decide sees the run again.
func (r Runs) patchSpec(ctx context.Context, run *v1alpha1.WorkflowRun, decide func(*v1alpha1.WorkflowRun) (specChange, error)) (*v1alpha1.WorkflowRun, error) {
	for {
		fields, err := decide(run)
		if err != nil || len(fields) == 0 {
			return run, err
		}
		patch, err := fields.patch(run.ResourceVersion)
		if err != nil {
			return nil, err
		}
		patched := &v1alpha1.WorkflowRun{ObjectMeta: identity(run)}
		if err = r.API.Patch(ctx, patched, patch, client.FieldOwner(fieldManager)); !apierrors.IsConflict(err) {
			return patched, err
		}
		if run, err = r.refresh(ctx, run); err != nil {
			return nil, err
		}
	}
}

func identity(run *v1alpha1.WorkflowRun) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: run.Namespace, Name: run.Name}
}

// ErrDeleted reports that a run was deleted while it was being changed or watched.
var ErrDeleted = errors.New("the run was deleted")

func (r Runs) refresh(ctx context.Context, run *v1alpha1.WorkflowRun) (*v1alpha1.WorkflowRun, error) {
	current := &v1alpha1.WorkflowRun{}
	err := r.API.Get(ctx, client.ObjectKeyFromObject(run), current)
	if apierrors.IsNotFound(err) || err == nil && current.UID != run.UID {
		return nil, ErrDeleted
	}
	return current, err
}

// patch is a JSON patch, because a merge patch would mix a new map with the old one.
func (c specChange) patch(resourceVersion string) (client.Patch, error) {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	operations := []operation{{"replace", "/metadata/resourceVersion", resourceVersion}}
	for _, field := range slices.Sorted(maps.Keys(c)) {
		operations = append(operations, operation{"add", "/spec/" + field, c[field]}) // the API server drops a null
	}
	encoded, err := json.Marshal(operations)
	return client.RawPatch(types.JSONPatchType, encoded), err
}

// edit returns the change that gives a run the workflow of a manifest, and leaves its controls alone.
func edit(run *v1alpha1.WorkflowRun, to *manifest.Manifest) (specChange, error) {
	fields := specChange{}
	for _, workflow := range []*v1alpha1.Workflow{&run.Spec.Workflow, &to.Run.Spec.Workflow} {
		encoded, err := json.Marshal(workflow)
		if err = cmp.Or(err, json.Unmarshal(encoded, &fields)); err != nil {
			return nil, fmt.Errorf("listing the fields of a workflow: %w", err)
		}
	}
	written, _ := to.Object.Object["spec"].(map[string]any) // the schema requires it
	for field := range fields {
		fields[field] = written[field]
	}
	return fields, nil
}
