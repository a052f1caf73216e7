package remote

import (
	"context"
	"encoding/json"
	"net/http"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// StoreUsage returns what a namespace holds in the store, or for an empty name what each one does.
func (c *Cluster) StoreUsage(ctx context.Context, namespace string) (usages []protocol.NamespaceUsage, _ error) {
	body, err := c.send(ctx, request{method: http.MethodGet, resource: protocol.Stores, run: types.NamespacedName{Namespace: namespace, Name: protocol.StoreName}, what: "usage"})
	if err == nil {
		err = json.Unmarshal(body, &usages)
	}
	return usages, err
}
