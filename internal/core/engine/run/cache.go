package run

import (
	"cmp"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// CacheScope returns the scope whose entries the run writes, or "" while its checkout has yet to tell.
// The checkout is the runner's own code, and ends before any step of the spec begins.
func (v *View) CacheScope() string {
	if scope := v.State.CacheScope; scope != "" || v.Accepted.Git == nil {
		return cmp.Or(scope, cache.DefaultScope)
	}
	checkout := v.State.Result(graph.CheckoutName)
	if checkout == nil {
		return ""
	}
	// The checkout of an earlier release does not say.
	return cmp.Or(checkout.Outputs[protocol.OutputCacheScope].Text, protocol.CommitScope(checkout.Outputs[protocol.OutputCommit].Text))
}
