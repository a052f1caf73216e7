package lookup

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

// Template reads the RunTemplate or ClusterRunTemplate that a spec means by a name.
func (s Sources) Template(ctx context.Context, name string) (facts.Template, error) {
	key, kind := types.NamespacedName{Namespace: s.Namespace, Name: name}, v1alpha1.TemplateKind
	if bare, clusterWide := strings.CutPrefix(name, v1alpha1.ClusterTemplatePrefix); clusterWide {
		key, kind = types.NamespacedName{Name: bare}, v1alpha1.ClusterTemplateKind
	}
	// The schema admits a few values that Go's types do not. They must not look like a failure of the API server.
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
	switch err := s.API.Get(ctx, key, object); {
	case apierrors.IsNotFound(err):
		return facts.Template{}, nil
	case err != nil:
		return facts.Template{}, fmt.Errorf("reading %s %s: %w", kind, key.Name, err)
	}
	spec, encoded := &v1alpha1.TemplateSpec{}, expr.Encode(object.Object["spec"])
	if err := json.Unmarshal(encoded, spec); err != nil {
		return facts.Template{Digest: content.Sum(encoded), Fault: err}, nil //nolint:nilerr // the fault is the answer
	}
	return facts.NewTemplate(spec), nil
}
