package tree

import (
	"context"

	"github.com/reprise-dev/reprise/internal/core/content"
)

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
	comparison, err := f.Compare(ctx, before, after)
	if err != nil {
		return err
	}
	return comparison.Visit(ctx, visit)
}

// Comparison is a Diff whose visitor can leave out folders.
type Comparison struct{ before, after *cursor }

// Compare returns a Comparison at the start of two trees.
func (f *Forest) Compare(ctx context.Context, before, after content.Ref) (*Comparison, error) {
	a, err := f.newCursor(ctx, before)
	if err != nil {
		return nil, err
	}
	b, err := f.newCursor(ctx, after)
	if err != nil {
		return nil, err
	}
	return &Comparison{before: a, after: b}, nil
}

// Skip passes unread over the rest of a folder, which must hold the change that is being visited.
func (c *Comparison) Skip(ctx context.Context, folder string) error {
	if err := c.before.leave(ctx, folder); err != nil {
		return err
	}
	return c.after.leave(ctx, folder)
}

// Visit visits the remaining changes in order, until visit fails.
func (c *Comparison) Visit(ctx context.Context, visit func(Change) error) (err error) {
	a, b := c.before, c.after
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
