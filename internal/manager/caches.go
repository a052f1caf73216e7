package manager

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get

// newIndex returns the index of cache entries. api must not be a cache.
func newIndex(api client.Reader, options Options, blobs *store.Store) *cacheindex.Index {
	return &cacheindex.Index{
		Store: blobs, SizeLimit: cmp.Or(options.CacheSizeLimit, cacheindex.DefaultSizeLimit), Namespace: options.WatchNamespace,
		Identify: func(ctx context.Context, name string) (types.UID, error) {
			var namespace corev1.Namespace
			err := api.Get(ctx, types.NamespacedName{Name: name}, &namespace)
			return namespace.UID, client.IgnoreNotFound(err)
		},
	}
}
