package operate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// StepEdit replaces the definition of one step.
type StepEdit struct {
	// Before is what StepText returned, and After is to take its place.
	Before string `json:"before"`
	After  string `json:"after"`
}

// writtenStep is a step in a run's spec as the API server has it. Go's types would not write that back unchanged.
type writtenStep struct {
	run    *unstructured.Unstructured
	fields map[string]any
}

// StepText returns, as YAML, the definition of the step at a path.
func (r Runs) StepText(ctx context.Context, run *v1alpha1.WorkflowRun, path string) (string, error) {
	step, err := r.findStep(ctx, run, path)
	if err != nil {
		return "", err
	}
	return step.text()
}

// EditStep returns the manifest that a run has after an edit of the step at a path. It writes nothing.
func (r Runs) EditStep(ctx context.Context, run *v1alpha1.WorkflowRun, path string, edit StepEdit) (*manifest.Manifest, error) {
	step, err := r.findStep(ctx, run, path)
	if err != nil {
		return nil, err
	}
	if text, err := step.text(); err != nil {
		return nil, err
	} else if text != edit.Before {
		return nil, view.BadRequest("someone has changed step %s since you opened it; open it again to see how", path)
	}
	edited, err := manifest.ParseStep("the step", edit.After)
	if err != nil {
		return nil, err
	}
	cluster, err := r.ForEdit(ctx, run, false)
	if err != nil {
		return nil, err
	}
	step.replace(edited)
	bare := &unstructured.Unstructured{Object: map[string]any{"spec": step.run.Object["spec"]}}
	bare.SetName(run.Name)
	return manifest.Of("the edited spec", bare, manifest.Overrides{}, cluster)
}

func (r Runs) findStep(ctx context.Context, run *v1alpha1.WorkflowRun, text string) (writtenStep, error) {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.RunKind))
	if err := r.API.Get(ctx, client.ObjectKeyFromObject(run), object); err != nil {
		return writtenStep{}, err
	}
	path, err := taskpath.Parse(text)
	if err != nil {
		return writtenStep{}, view.BadRequest("%q is not the path of a step", text)
	}
	spec, _ := object.Object["spec"].(map[string]any)
	holder, template := spec, run.Spec.Template
	for _, segment := range path {
		if template != "" {
			if holder = named(spec["templates"], template); holder == nil {
				return writtenStep{}, view.BadRequest("step %s is in the template %s, which other runs may use; change it there, and this pause offers to read it again", text, template)
			}
		}
		if holder = named(holder["steps"], segment.Name); holder == nil {
			return writtenStep{}, view.BadRequest("step %s is not written in the spec of run %s", text, run.Name)
		}
		template, _ = holder["uses"].(string)
	}
	return writtenStep{object, holder}, nil
}

// named returns the entry of a list that has a name, or nil.
func named(list any, name string) map[string]any {
	entries, _ := list.([]any)
	for _, entry := range entries {
		if fields, _ := entry.(map[string]any); fields["name"] == name {
			return fields
		}
	}
	return nil
}

// text puts the name first, and the other fields in alphabetical order.
func (s writtenStep) text() (string, error) {
	encoded, err := yaml.Marshal(s.fields)
	lines := slices.Collect(strings.Lines(string(encoded)))
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "name: ") }); i > 0 {
		lines = slices.Concat(lines[i:i+1], lines[:i], lines[i+1:])
	}
	return strings.Join(lines, ""), err
}

func (s writtenStep) replace(fields map[string]any) {
	clear(s.fields)
	maps.Copy(s.fields, fields)
}
