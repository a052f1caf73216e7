// Package evidence tells which of the files that a check is about differ between two trees. It is
// pure: all that it reads comes through a content.Reader.
package evidence

import (
	"context"
	"errors"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// scope is the paths that count. It is asked about them in the order of a tree.
type scope interface {
	// outside returns "" if a file at path counts. Otherwise it returns path, or a folder above it
	// in which nothing counts.
	outside(ctx context.Context, path string) (string, error)
}

// Changes visits in order each file or link in scope whose content, mode, kind or existence differs
// between two trees, until visit fails.
//
// With patterns, the scope is what they match: a folder's pattern covers what is inside, unless a
// pattern matches deeper down. Without any, it is everything but .git and what git ignores in both trees.
func Changes(ctx context.Context, from content.Reader, before, after content.Ref, patterns []string, visit func(path string) error) error {
	if before == after {
		return nil
	}
	forest := tree.NewForest(from)
	var counted scope
	var err error
	if len(patterns) > 0 {
		counted, err = newSelection(patterns)
	} else {
		counted, err = newUnignored(ctx, forest, before, after)
	}
	if err != nil {
		return err
	}
	comparison, err := forest.Compare(ctx, before, after)
	if err != nil {
		return err
	}
	return comparison.Visit(ctx, func(change tree.Change) error {
		switch outside, err := counted.outside(ctx, change.Path); {
		case err != nil:
			return err
		case outside == "" && matters(change):
			return visit(change.Path)
		case outside != "" && outside != change.Path:
			return comparison.Skip(ctx, outside)
		default:
			return nil
		}
	})
}

var errFound = errors.New("found a change")

// Changed reports whether Changes would visit any path.
func Changed(ctx context.Context, from content.Reader, before, after content.Ref, patterns []string) (bool, error) {
	err := Changes(ctx, from, before, after, patterns, func(string) error { return errFound })
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}

func matters(change tree.Change) bool {
	return (isLeaf(change.Before) || isLeaf(change.After)) && !change.Before.Equivalent(change.After)
}

func isLeaf(entry tree.Entry) bool { return entry.Kind == tree.File || entry.Kind == tree.Symlink }
