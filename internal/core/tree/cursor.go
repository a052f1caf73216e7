package tree

import (
	"context"
	"sync"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// cursor moves through a tree in order. Its head is an entry or a whole page, which can be passed unread.
type cursor struct {
	forest *Forest
	// stack leads from the root to the head, and holds no page that is used up.
	stack []position
	// passed is the greatest path behind the cursor.
	passed string
}

type position struct {
	page  *page
	index int
}

func (f *Forest) newCursor(ctx context.Context, ref content.Ref) (*cursor, error) {
	root, err := f.root(ctx, ref)
	if err != nil {
		return nil, err
	}
	c := &cursor{forest: f}
	if root.len() > 0 {
		c.stack = append(c.stack, position{page: root})
	}
	return c, nil
}

func (c *cursor) done() bool     { return len(c.stack) == 0 }
func (c *cursor) top() *position { return &c.stack[len(c.stack)-1] }
func (c *cursor) key() string    { return c.top().page.key(c.top().index) }
func (c *cursor) entry() Entry   { return c.top().page.entries[c.top().index] }
func (c *cursor) child() child   { return c.top().page.children[c.top().index] }

// level is 0 unless the head is a page.
func (c *cursor) level() int {
	if c.done() {
		return 0
	}
	return c.top().page.level
}

// atLast reports whether nothing follows the head.
func (c *cursor) atLast() bool { return len(c.stack) == 1 && c.top().index == c.top().page.len()-1 }

// pass moves beyond the head.
func (c *cursor) pass() {
	c.passed = c.key()
	c.pop()
}

func (c *cursor) pop() {
	if c.top().index++; c.top().index == c.top().page.len() {
		c.stack = c.stack[:len(c.stack)-1]
	}
}

// descend replaces the head, a page, with its items.
func (c *cursor) descend(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p, err := c.forest.child(ctx, c.top().page, c.top().index)
	if err != nil {
		return err
	}
	if ComparePaths(p.key(0), c.passed) <= 0 {
		return c.child().piece.damaged("is a page out of order")
	}
	c.pop()
	c.stack = append(c.stack, position{page: p})
	return nil
}

// leave moves beyond the folder that the cursor is in, reading only the pages in which that ends.
func (c *cursor) leave(ctx context.Context, folder string) (err error) {
	for err == nil && !c.done() {
		switch {
		case Within(c.key(), folder):
			c.pass()
		case c.level() > 0:
			err = c.descend(ctx)
		default:
			return nil
		}
	}
	return err
}

// readAhead fetches the head's page together with the next few within folder, to hide the store's latency.
func (c *cursor) readAhead(ctx context.Context, folder string) {
	if c.forest.pages.get(keyOf(c.child().piece)) != nil {
		return
	}
	var reads sync.WaitGroup
	parent, first := c.top().page, c.top().index
	for i := first; i < min(parent.len(), first+concurrentReads) && Within(parent.key(i), folder); i++ {
		// An error comes up again when the cursor gets there.
		reads.Go(func() { _, _ = c.forest.child(ctx, parent, i) })
	}
	reads.Wait()
}
