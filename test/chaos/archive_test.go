//go:build e2e

package chaos

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

var (
	checkpointList = v1alpha1.GroupVersion.WithKind("RunCheckpointList")
	podList        = corev1.SchemeGroupVersion.WithKind("PodList")
)

// archive holds, by digest, every checkpoint that was ever written. Restores make those of a run a
// tree, of which each path is a history that the run had for a while.
type archive struct {
	mu       sync.Mutex
	byDigest map[string]*checkpoint
}

type checkpoint struct {
	v1alpha1.RunCheckpointSpec
	commit record.Commit
}

// keepUp collects checkpoints until the context ends, much more often than compaction takes them away.
func (a *archive) keepUp(ctx context.Context, api client.Reader, namespace string) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		_ = a.collect(ctx, api, namespace) // the faults make it fail, and a gap would fail the audit
	}, 3*time.Second)
}

func (a *archive) collect(ctx context.Context, api client.Reader, namespace string) error {
	var all v1alpha1.RunCheckpointList
	if err := api.List(ctx, &all, client.InNamespace(namespace)); err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, item := range all.Items {
		if item.Spec.Archive != nil || a.byDigest[item.Spec.Digest] != nil {
			continue
		}
		c := &checkpoint{RunCheckpointSpec: item.Spec}
		if err := json.Unmarshal([]byte(c.Events), &c.commit); err != nil {
			return err
		}
		a.byDigest[c.Digest] = c
	}
	return nil
}

// after returns the checkpoints of a run that follow a digest, the oldest first.
func (a *archive) after(run, digest string) (next []*checkpoint) {
	for _, c := range a.byDigest {
		if c.Run == run && c.Previous == digest {
			next = append(next, c)
		}
	}
	slices.SortFunc(next, func(a, b *checkpoint) int { return a.commit.Time.Compare(b.commit.Time) })
	return next
}

// histories returns every path that follows a digest. The last is the one that stands.
func (a *archive) histories(run, digest string) (paths [][]*checkpoint) {
	for _, c := range a.after(run, digest) {
		for _, rest := range a.histories(run, c.Digest) {
			paths = append(paths, append([]*checkpoint{c}, rest...))
		}
	}
	if len(paths) == 0 {
		return [][]*checkpoint{nil}
	}
	return paths
}

// list returns the names of the namespace's objects of a kind.
func (w *world) list(ctx context.Context, kind schema.GroupVersionKind) (sets.Set[string], error) {
	all, names := &metav1.PartialObjectMetadataList{}, sets.New[string]()
	all.SetGroupVersionKind(kind)
	err := w.api.List(ctx, all, client.InNamespace(w.namespace))
	for _, item := range all.Items {
		names.Insert(item.Name)
	}
	return names, err
}
