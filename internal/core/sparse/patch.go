package sparse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// ClashError says that a step has left a file or a link where the whole tree has a folder, with content that the step was not given.
type ClashError struct{ Path string }

func (e *ClashError) Error() string {
	return fmt.Sprintf("%.200q would replace a folder whose content the step was not given; write to another path, or add that folder to files", e.Path)
}

// Options says how a patch is applied.
type Options struct {
	// IgnoreTimes leaves out the changes to times and hard links alone.
	IgnoreTimes bool
	// Time, unless it is zero, is given to all that is written.
	Time time.Time
	// Replaced, unless it is nil, is told of each file or link that the view lacked and the patch replaces.
	Replaced func(path string)
}

// Apply lays a patch over the whole tree that its view was taken from. What the step wrote replaces a file that it was
// not given. It deletes only what it was given, so a folder stays if anything else is in it.
func (t Trees) Apply(ctx context.Context, whole content.Ref, patch protocol.Patch, options Options) (content.Ref, error) {
	return t.Forest.Edit(ctx, t.Store, whole, func(ctx context.Context, editor *tree.Editor) error {
		a := applier{Options: options, forest: t.Forest, editor: editor, whole: whole, view: patch.Before}
		return t.Forest.Diff(ctx, patch.Before, patch.After, func(change tree.Change) error {
			switch {
			case options.IgnoreTimes && change.Before.Equivalent(change.After):
				return nil
			case change.After.Kind == tree.Absent:
				return a.delete(ctx, change.Before)
			default:
				return a.put(ctx, change)
			}
		})
	})
}

// applier is one Apply.
type applier struct {
	Options
	forest      *tree.Forest
	editor      *tree.Editor
	whole, view content.Ref
}

func (a applier) delete(ctx context.Context, entry tree.Entry) error {
	if entry.Kind == tree.Folder {
		if stays, err := a.holdsUnseen(ctx, entry.Path); stays || err != nil {
			return err
		}
	}
	return a.editor.Delete(ctx, entry.Path)
}

func (a applier) put(ctx context.Context, change tree.Change) error {
	there, err := a.forest.Lookup(ctx, a.whole, change.Path)
	entry, unseen := change.After, change.Before.Kind == tree.Absent
	switch {
	case err != nil:
		return err
	case there.Kind == tree.Folder && entry.Kind != tree.Folder:
		if clashes, err := a.holdsUnseen(ctx, entry.Path); clashes || err != nil {
			return cmp.Or(err, error(&ClashError{entry.Path}))
		}
	case there.Kind == tree.Folder && unseen:
		entry.Mode = there.Mode // mkdir -p would have left it as it is
	case there.Kind != tree.Absent && unseen && a.Replaced != nil:
		a.Replaced(entry.Path)
	}
	if !a.Time.IsZero() {
		entry.ModTime = a.Time
	}
	return a.editor.Put(ctx, entry)
}

var errUnseen = errors.New("found an entry that the view lacks")

// holdsUnseen reports whether a folder of the whole tree has anything in it that the view lacks.
func (a applier) holdsUnseen(ctx context.Context, folder string) (bool, error) {
	err := a.forest.Walk(ctx, a.whole, folder, func(entry tree.Entry) error {
		seen, err := a.forest.Lookup(ctx, a.view, entry.Path)
		if err == nil && seen.Kind == tree.Absent && entry.Path != folder {
			return errUnseen
		}
		return err
	})
	if errors.Is(err, errUnseen) {
		return true, nil
	}
	return false, err
}
