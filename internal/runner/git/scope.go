package git

import (
	"strings"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// cacheScope returns the scope of a checkout. Only what is known to be on the default branch gets the default
// scope. A shallow history may not show that, and the scope is then a narrower one.
func (r *Repository) cacheScope(remote listing, c Checkout) string {
	onBranch := func(branch string) bool {
		return branch != "" && (remote.ids[heads+branch] == c.Commit || r.git.isAncestor(c.Commit, tracking+branch))
	}
	switch ref := remote.resolve(r.spec.Revision); {
	case r.spec.Revision == "" && c.Branch == remote.defaultBranch:
		return cache.DefaultScope
	case r.spec.Revision == "":
		return heads + c.Branch
	case onBranch(remote.defaultBranch):
		return cache.DefaultScope
	case ref != "" && !objectID.MatchString(strings.ToLower(r.spec.Revision)):
		return ref
	case onBranch(c.Branch):
		return heads + c.Branch
	default:
		return protocol.CommitScope(c.Commit)
	}
}
