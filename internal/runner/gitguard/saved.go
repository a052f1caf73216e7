package gitguard

import (
	"bytes"
	"context"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// ReleaseIn does to a tree that was saved while the command ran what Release does to the workspace, so that an attempt
// that continues from it has the hooks and settings. given is the tree that the workspace held before Apply.
func (g *Guard) ReleaseIn(ctx context.Context, store content.Store, saved, given content.Ref) (content.Ref, error) {
	if g == nil {
		return saved, nil
	}
	t := savedTree{tree.NewForest(store), saved, given}
	inOrder := slices.SortedFunc(slices.Values(g.taken), func(a, b takenFile) int { return tree.ComparePaths(a.path, b.path) })
	return t.forest.Edit(ctx, store, saved, func(ctx context.Context, editor *tree.Editor) error {
		for _, file := range inOrder {
			if err := t.release(ctx, editor, g.relative(file.path), file.config); err != nil {
				return err
			}
		}
		return nil
	})
}

type savedTree struct {
	forest       *tree.Forest
	saved, given content.Ref
}

func (t savedTree) release(ctx context.Context, editor *tree.Editor, path string, config *safeCopy) error {
	current, err := t.forest.Lookup(ctx, t.saved, path)
	switch {
	case err != nil:
		return err
	case config == nil && current.Kind == tree.Absent:
		return t.putBack(ctx, editor, path)
	case config == nil || current.Kind != tree.File || current.Data.Size() > maxParsed:
		return nil
	}
	var text bytes.Buffer
	if err := t.forest.Copy(ctx, current.Data, &text); err != nil {
		return err
	}
	merged, edited, err := config.merge(text.Bytes())
	if err != nil {
		return err
	} else if !edited {
		return t.putBack(ctx, editor, path)
	}
	if current.Data, err = editor.Store(ctx, path, bytes.NewReader(merged)); err != nil {
		return err
	}
	return editor.Put(ctx, current)
}

// putBack makes a path what it was in the given tree, unless the command has removed its folder.
func (t savedTree) putBack(ctx context.Context, editor *tree.Editor, path string) error {
	if folder, _ := tree.Split(path); folder != "" {
		if entry, err := t.forest.Lookup(ctx, t.saved, folder); err != nil || entry.Kind != tree.Folder {
			return err
		}
	}
	original, err := t.forest.Lookup(ctx, t.given, path)
	if err != nil {
		return err
	} else if original.Kind == tree.Absent {
		return editor.Delete(ctx, path)
	}
	return editor.Put(ctx, original)
}
