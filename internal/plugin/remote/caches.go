package remote

import (
	"context"
	"encoding/json"
	"net/http"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func cacheRequest(method, namespace, what string) request {
	return request{method: method, resource: protocol.Caches, run: types.NamespacedName{Namespace: namespace, Name: protocol.CacheIndex}, what: what}
}

// CacheEntries lists the caches and memoized results of a namespace, newest first.
func (c *Cluster) CacheEntries(ctx context.Context, namespace string) (listing cache.Listing, _ error) {
	body, err := c.send(ctx, cacheRequest(http.MethodGet, namespace, "all"))
	if err == nil {
		err = json.Unmarshal(body, &listing)
	}
	return listing, err
}

// RemoveCacheEntry removes an entry, with the older ones that it has replaced.
func (c *Cluster) RemoveCacheEntry(ctx context.Context, namespace string, id content.Digest) error {
	_, err := c.send(ctx, cacheRequest(http.MethodDelete, namespace, string(id)))
	return err
}
