package tree

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Editor makes a tree from a base and changes, which must come in the order of ComparePaths. It
// rewrites only the pages that they touch, and holds one page for each level in memory.
type Editor struct {
	forest  *Forest
	base    content.Ref
	packer  *packer
	known   knownChunks
	storing singleflight.Group
	// scanBase calls indexBaseChunks once, and is due after scanBaseAt new bytes.
	scanBase   func() error
	scanBaseAt int64

	rest *cursor
	// open holds the new tree's unfinished page at each level.
	open    [maxLevel + 1]page
	changed bool
	// last is the path of the latest change, and written holds those on the way to it.
	last    string
	written []Entry
}

var errNoFolder = errors.New("lies in no folder")

// Edit returns base with the changes that edit makes, durable in a store that the forest also reads.
// If they change nothing, it returns base itself.
func (f *Forest) Edit(ctx context.Context, to content.Store, base content.Ref, edit func(context.Context, *Editor) error) (content.Ref, error) {
	rest, err := f.newCursor(ctx, base)
	if err != nil {
		return content.Ref{}, err
	}
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	uploads, editCtx := errgroup.WithContext(ctx)
	e := &Editor{forest: f, base: base, rest: rest, packer: newPacker(editCtx, to, uploads), known: knownChunks{bySum: map[Sum]piece{}}}
	e.scanBase = sync.OnceValue(func() error { return e.indexBaseChunks(editCtx) })
	if !rest.done() {
		e.scanBaseAt = scanBaseThreshold(rest.top().page)
	}
	for level := range e.open {
		e.open[level].level = level
	}
	ref, blob := base, []byte(nil)
	if err = edit(editCtx, e); err == nil && e.changed {
		ref, blob, err = e.finish(editCtx)
	}
	if err != nil {
		// If an upload failed first, err is only a consequence of that.
		abandon(err)
		_ = uploads.Wait()
		return content.Ref{}, context.Cause(editCtx)
	}
	if err = uploads.Wait(); err == nil && blob != nil {
		_, err = f.adoptRoot(blob, ref)
	}
	if err != nil {
		return content.Ref{}, err
	}
	return ref, nil
}

// Put adds or replaces an entry, whose folder must exist. A folder that it replaces with another
// kind of entry loses its contents.
func (e *Editor) Put(ctx context.Context, entry Entry) error {
	if !entry.valid() {
		return fmt.Errorf("%.200q cannot be stored: its path or attributes are invalid", entry.Path)
	}
	return e.change(ctx, entry)
}

// Delete removes the entry at path, if there is one, and all below it.
func (e *Editor) Delete(ctx context.Context, path string) error {
	return e.change(ctx, Entry{Path: path})
}

func (e *Editor) change(ctx context.Context, entry Entry) error {
	if ComparePaths(e.last, entry.Path) >= 0 {
		return fmt.Errorf("%q is edited after %q", entry.Path, e.last)
	}
	e.last = entry.Path
	switch housed, err := e.hasFolderFor(ctx, entry.Path); {
	case err != nil, !housed && entry.Kind == Absent:
		return err
	case !housed:
		return fmt.Errorf("%q %w", entry.Path, errNoFolder)
	}
	before, err := e.forest.Lookup(ctx, e.base, entry.Path)
	if err != nil || before.Equal(entry) || before.Kind == Absent && entry.Kind == Absent {
		return err
	}
	e.changed = true
	e.written = append(e.written, entry)
	if err := e.keepBefore(ctx, entry.Path); err != nil {
		return err
	}
	if before.Kind != Absent {
		if err := e.drop(ctx, entry.Path, before.Kind == Folder && entry.Kind != Folder); err != nil {
			return err
		}
	}
	if entry.Kind == Absent {
		return nil
	}
	return e.addEntry(entry)
}

func (e *Editor) hasFolderFor(ctx context.Context, path string) (bool, error) {
	folder, _ := Split(path)
	for ; len(e.written) > 0; e.written = e.written[:len(e.written)-1] {
		if above := e.written[len(e.written)-1]; Within(path, above.Path) {
			if above.Kind != Folder || above.Path == folder {
				return above.Kind == Folder, nil
			}
			break
		}
	}
	if folder == "" {
		return true, nil
	}
	entry, err := e.forest.Lookup(ctx, e.base, folder)
	return entry.Kind == Folder, err
}

// keepBefore carries over all of the base that comes before path, and opens the page where path belongs.
func (e *Editor) keepBefore(ctx context.Context, path string) (err error) {
	for err == nil && !e.rest.done() {
		before := ComparePaths(e.rest.key(), path) < 0
		switch {
		// The base's last page ended only for want of entries.
		case e.rest.level() > 0 && (!before || e.rest.atLast()):
			err = e.rest.descend(ctx)
		case before:
			err = e.keepHead(ctx)
		default:
			return nil
		}
	}
	return err
}

// keepHead carries over the base's next item: a page whole, unless the new tree is in the middle of one.
func (e *Editor) keepHead(ctx context.Context) error {
	level := e.rest.level()
	if level == 0 {
		defer e.rest.pass()
		return e.addEntry(e.rest.entry())
	}
	if anyItems(e.open[:level]) {
		return e.rest.descend(ctx)
	}
	defer e.rest.pass()
	return e.addChild(level, e.rest.child())
}

// drop passes over the base's entry at path, and its contents if asked.
func (e *Editor) drop(ctx context.Context, path string, contents bool) error {
	if e.rest.done() || e.rest.key() != path {
		return content.Corrupt(e.base.Digest, "%q is out of place", path)
	}
	if e.rest.pass(); !contents {
		return nil
	}
	return e.rest.leave(ctx, path)
}

func (e *Editor) addEntry(entry Entry) error {
	if e.open[0].addEntry(entry); e.open[0].complete() {
		return e.closePage(0)
	}
	return nil
}

func (e *Editor) addChild(level int, c child) error {
	if e.open[level].addChild(c); e.open[level].complete() {
		return e.closePage(level)
	}
	return nil
}

func (e *Editor) closePage(level int) error {
	if level == maxLevel {
		return errors.New("the tree has too many levels")
	}
	p := &e.open[level]
	stored, err := e.packer.addEncoded(func(out *encoder) { out.page(p) })
	if err != nil {
		return err
	}
	last := p.last()
	*p = page{level: level, entries: p.entries[:0], children: p.children[:0]}
	return e.addChild(level+1, child{last: last, piece: stored})
}

// finish carries over the rest of the base and closes every page but the highest, which is the root.
func (e *Editor) finish(ctx context.Context) (content.Ref, []byte, error) {
	for !e.rest.done() {
		if err := e.keepHead(ctx); err != nil {
			return content.Ref{}, nil, err
		}
	}
	for level := range e.open {
		if e.open[level].len() == 0 {
			continue
		}
		if !anyItems(e.open[level+1:]) {
			ref, blob := e.packer.finish(&e.open[level])
			return ref, blob, nil
		}
		if err := e.closePage(level); err != nil {
			return content.Ref{}, nil, err
		}
	}
	return content.Ref{}, nil, nil
}

func anyItems(pages []page) bool {
	return slices.ContainsFunc(pages, func(p page) bool { return p.len() > 0 })
}
