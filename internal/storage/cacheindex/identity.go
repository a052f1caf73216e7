package cacheindex

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// identityLifetime is how long the index relies on having read a namespace's UID. Kubernetes takes longer than
// that to delete one.
const identityLifetime = 2 * time.Second

// identify drops the entries that were made in an earlier namespace of the same name, which may have been
// another team's. A namespace that does not exist keeps none.
func (n *namespace) identify(ctx context.Context) error {
	x := n.index
	if x.Identify == nil {
		return nil
	}
	n.mu.Lock()
	current := x.now().Before(n.identifiedAt.Add(identityLifetime))
	n.mu.Unlock()
	if current {
		return nil
	}
	asked := x.now()
	uid, err := x.Identify(ctx, n.name)
	if err != nil {
		return fmt.Errorf("reading namespace %s: %w", n.name, err)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if asked.Before(n.identifiedAt) {
		return nil
	}
	if uid != n.uid || n.identifiedAt.IsZero() {
		n.forget(slices.DeleteFunc(n.catalog.all(), func(e *entry) bool { return uid != "" && e.NamespaceUID == uid }))
	}
	n.uid, n.identifiedAt = uid, asked
	return nil
}
