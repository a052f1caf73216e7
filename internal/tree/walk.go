package tree

import (
	"context"
	"fmt"

	"github.com/reprise-dev/reprise/internal/content"
)

// Walk is Forest.Walk for a caller that reads only once.
func Walk(ctx context.Context, from content.Reader, ref content.Ref, prefix string, visit func(Entry) error) error {
	return NewForest(from).Walk(ctx, ref, prefix, visit)
}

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
				return fmt.Errorf("tree %s: %q lies in no folder: %w", ref.Digest, entry.Path, content.ErrCorrupt)
			}
			if open = folder; entry.Kind == Folder {
				open = entry.Path
			}
			c.pass()
			err = visit(entry)
		}
	}
	return err
}

// Change is a path whose entries are not Equal. The zero Entry stands for absence.
type Change struct {
	Path          string
	Before, After Entry
}

// Diff is Forest.Diff for a caller that reads only once.
func Diff(ctx context.Context, from content.Reader, before, after content.Ref, visit func(Change) error) error {
	return NewForest(from).Diff(ctx, before, after, visit)
}

// Diff visits the changes between two trees in order, until visit fails. It passes over the pages
// that they share. To ignore times, skip the changes whose entries are Equivalent.
func (f *Forest) Diff(ctx context.Context, before, after content.Ref, visit func(Change) error) error {
	if before == after {
		return nil
	}
	a, err := f.newCursor(ctx, before)
	if err != nil {
		return err
	}
	b, err := f.newCursor(ctx, after)
	for err == nil && (!a.done() || !b.done()) {
		switch {
		case a.level() > 0 && b.level() > 0 && a.child().piece.sum == b.child().piece.sum:
			a.pass()
			b.pass()
		case a.level() > b.level():
			err = a.descend(ctx)
		case b.level() > 0:
			err = b.descend(ctx)
		default:
			if change := takeFirst(a, b); !change.Before.Equal(change.After) {
				err = visit(change)
			}
		}
	}
	return err
}

// takeFirst passes the least path at the head of either cursor.
func takeFirst(a, b *cursor) (change Change) {
	if b.done() || !a.done() && ComparePaths(a.key(), b.key()) < 0 {
		change.Path = a.key()
	} else {
		change.Path = b.key()
	}
	if !a.done() && a.key() == change.Path {
		change.Before = a.entry()
		a.pass()
	}
	if !b.done() && b.key() == change.Path {
		change.After = b.entry()
		b.pass()
	}
	return change
}
