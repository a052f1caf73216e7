package view

import (
	"context"
	"encoding/json"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// Template is a stored template in a list.
type Template struct {
	// Name is as a spec writes it.
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Parameters all have their Type.
	Parameters []v1alpha1.Parameter `json:"parameters,omitempty"`
}

// Templates returns the RunTemplates of a namespace, and then the ClusterRunTemplates. hidden says that the
// user may not list the latter.
func (s Source) Templates(ctx context.Context, namespace string) (templates []Template, hidden bool, err error) {
	if templates, err = s.templatesOf(ctx, v1alpha1.TemplateKind, namespace, ""); err != nil {
		return nil, false, err
	}
	shared, err := s.templatesOf(ctx, v1alpha1.ClusterTemplateKind, "", v1alpha1.ClusterTemplatePrefix)
	if apierrors.IsForbidden(err) {
		return templates, true, nil
	}
	return append(templates, shared...), false, err
}

func (s Source) templatesOf(ctx context.Context, kind, namespace, prefix string) ([]Template, error) {
	// The schema admits a few values that Go's types do not, and one such template must not hide the others.
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind + "List"))
	if err := s.API.List(ctx, list, client.InNamespace(namespace)); err != nil {
		return nil, err
	}
	templates := make([]Template, len(list.Items))
	for i, object := range list.Items {
		template := &templates[i]
		if err := json.Unmarshal(expr.Encode(object.Object["spec"]), template); err != nil {
			return nil, err
		}
		template.Name = prefix + object.GetName()
		for i, parameter := range template.Parameters {
			template.Parameters[i].Type = graph.ParameterOf(parameter).Type
		}
	}
	return templates, nil
}
