// Package treetest makes and reads trees as maps, for tests.
package treetest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// Build stores a tree of files, given by path, and of the folders that hold them. A path that ends
// in a slash is a folder. The same files always give the same Ref.
func Build(ctx context.Context, to content.Store, files map[string]string) (content.Ref, error) {
	return Extend(ctx, to, content.Ref{}, files)
}

// Extend is Build on top of another tree.
func Extend(ctx context.Context, to content.Store, base content.Ref, files map[string]string) (content.Ref, error) {
	kinds := map[string]tree.Kind{}
	for path := range files {
		folder, name := tree.Split(path)
		if name != "" {
			kinds[path] = tree.File
		}
		for ; folder != ""; folder, _ = tree.Split(folder) {
			kinds[folder] = tree.Folder
		}
	}
	return tree.NewForest(to).Edit(ctx, to, base, func(ctx context.Context, editor *tree.Editor) (err error) {
		for _, path := range slices.SortedFunc(maps.Keys(kinds), tree.ComparePaths) {
			entry := tree.Entry{Path: path, Kind: kinds[path], Mode: 0o755, ModTime: time.Unix(1e9, 0)}
			if entry.Kind == tree.File {
				entry.Mode = 0o644
				if entry.Data, err = editor.Store(ctx, path, strings.NewReader(files[path])); err != nil {
					return err
				}
			}
			if err := editor.Put(ctx, entry); err != nil {
				return err
			}
		}
		return nil
	})
}

// Files returns the content of each file in a tree, by path.
func Files(ctx context.Context, from content.Reader, ref content.Ref) (map[string]string, error) {
	forest, files := tree.NewForest(from), map[string]string{}
	err := forest.Walk(ctx, ref, "", func(entry tree.Entry) error {
		if entry.Kind != tree.File {
			return nil
		}
		var text strings.Builder
		err := forest.Copy(ctx, entry.Data, &text)
		files[entry.Path] = text.String()
		return err
	})
	if err != nil {
		return nil, err
	}
	return files, nil
}
