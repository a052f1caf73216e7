package tree

import (
	"context"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Work is what a step did to the files, in the journal that Forest reads.
type Work struct {
	Forest   *Forest
	From, To content.Ref
}

// Divergence visits each path that either of two works changed, and that they left differently. Times
// do not count, nor do git's index and logs, which hold times.
func Divergence(ctx context.Context, a, b Work, visit func(path string)) error {
	seen := map[string]bool{}
	for _, pair := range [][2]Work{{a, b}, {b, a}} {
		own, other := pair[0], pair[1]
		err := own.Forest.Diff(ctx, own.From, own.To, func(change Change) error {
			if seen[change.Path] || change.Before.Equivalent(change.After) || gitBookkeeping(change.Path) {
				return nil
			}
			theirs, err := other.Forest.Lookup(ctx, other.To, change.Path)
			if err == nil && !theirs.Equivalent(change.After) {
				seen[change.Path] = true
				visit(change.Path)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func gitBookkeeping(path string) bool {
	_, inside, found := strings.Cut("/"+path, "/.git/")
	kind := gitKindOf(inside)
	return found && (kind == gitIndex || kind == gitIncidental)
}
