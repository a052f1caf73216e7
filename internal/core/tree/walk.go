package tree

import (
	"context"
	"errors"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// ErrSkipFolder from the visitor of a Walk passes unread over the content of the folder that it was given.
var ErrSkipFolder = errors.New("skip this folder")

// Walk visits the entry at prefix and all below it in order, until visit fails. The prefix "" is the
// whole tree. Every entry but the first comes after its folder.
func (f *Forest) Walk(ctx context.Context, ref content.Ref, prefix string, visit func(Entry) error) error {
	c, err := f.newCursor(ctx, ref)
	// open is the deepest folder in which the next entry may lie.
	open, _ := Split(prefix)
	for err == nil && !c.done() {
		switch {
		case ComparePaths(c.key(), prefix) < 0:
			c.pass()
		case c.level() > 0:
			c.readAhead(ctx, prefix)
			err = c.descend(ctx)
		case !Within(c.key(), prefix):
			return nil
		default:
			entry := c.entry()
			folder, _ := Split(entry.Path)
			if !Within(open, folder) {
				return content.Corrupt(ref.Digest, "%q lies in no folder", entry.Path)
			}
			if open = folder; entry.Kind == Folder {
				open = entry.Path
			}
			c.pass()
			if err = visit(entry); errors.Is(err, ErrSkipFolder) {
				err = c.leave(ctx, entry.Path)
			}
		}
	}
	return err
}
