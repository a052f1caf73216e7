package ui

import (
	"context"
	"sync"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/utils/lru"

	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

const (
	// The page asks again each second, so it waits less than a command does for the manager and its gateway.
	managerPatience = 5 * time.Second
	gatewayPatience = time.Second

	// rightsLifetime is how long the buttons and the list of runs may lag behind a change of rights.
	rightsLifetime = 20 * time.Second
	rightsKept     = 32
	watchersKept   = 3
)

// viewer is someone who looks at the page, with their own connection to the cluster.
type viewer struct {
	runs operate.Runs
	user authenticationv1.UserInfo

	// lifetime ends with leave, and stops the watchers.
	lifetime context.Context
	leave    context.CancelFunc
	rights   *cache.LRUExpireCache
	mu       sync.Mutex
	watchers *lru.Cache
}

type watcher struct {
	*view.RunWatcher
	stop context.CancelFunc
}

func newViewer(ctx context.Context, cluster *remote.Cluster, user authenticationv1.UserInfo) *viewer {
	impatient := *cluster
	impatient.UnreachableTimeout = gatewayPatience
	v := &viewer{
		runs: operate.Runs{Source: view.Source{Cluster: &impatient}, Patience: managerPatience}, user: user, rights: cache.NewLRUExpireCache(rightsKept),
		watchers: lru.NewWithEvictionFunc(watchersKept, func(_ lru.Key, evicted any) { evicted.(watcher).stop() }),
	}
	v.lifetime, v.leave = context.WithCancel(ctx)
	return v
}

// onLeaving has forget called under a lock once the viewer has left, unless stop is called first.
func (v *viewer) onLeaving(lock sync.Locker, forget func()) (stop func() bool) {
	return context.AfterFunc(v.lifetime, func() {
		lock.Lock()
		defer lock.Unlock()
		forget()
	})
}

// rightsIn returns the viewer's rights in a namespace, or in all if it is empty.
func (v *viewer) rightsIn(ctx context.Context, namespace string) (view.Rights, error) {
	if known, ok := v.rights.Get(namespace); ok {
		return known.(view.Rights), nil
	}
	rights, err := v.runs.Rights(ctx, namespace)
	if err == nil {
		v.rights.Add(namespace, rights, rightsLifetime)
	}
	return rights, err
}

// watch returns the watcher of a namespace, or of all if it is empty.
func (v *viewer) watch(namespace string) *view.RunWatcher {
	v.mu.Lock()
	defer v.mu.Unlock()
	known, ok := v.watchers.Get(namespace)
	if !ok {
		ctx, stop := context.WithCancel(v.lifetime)
		known = watcher{v.runs.RunWatcher(ctx, namespace), stop}
		v.watchers.Add(namespace, known)
	}
	return known.(watcher).RunWatcher
}
