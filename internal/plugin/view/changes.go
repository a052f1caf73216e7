package view

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// Changes is what a step did to the files, less their times and all within .git.
type Changes struct {
	// Files holds the first of Count.
	Files []ChangedFile `json:"files"`
	Count int           `json:"count"`
}

// ChangedFile is one of Changes.
type ChangedFile struct {
	Path string `json:"path"`
	// How is added, changed or removed.
	How  string `json:"how"`
	Size int64  `json:"size"`
}

// Changes returns how the files that a task or an attempt left differ from those that it was given.
func (s *Session) Changes(ctx context.Context, selector Selector) (*Changes, error) {
	changes := &Changes{Files: []ChangedFile{}}
	left, blobs, err := s.savedWork(ctx, selector)
	if err != nil || left.Files == nil {
		return changes, err
	}
	return changes, tree.Diff(ctx, blobs, left.Input, *left.Files, func(change tree.Change) error {
		before, after := change.Before, change.After
		if before.Equivalent(after) || cmp.Or(after.Kind, before.Kind) == tree.Folder || strings.Contains("/"+change.Path, "/.git/") {
			return nil
		}
		file := ChangedFile{Path: change.Path, How: "changed", Size: after.Data.Size()}
		if before.Kind == tree.Absent {
			file.How = "added"
		} else if after.Kind == tree.Absent {
			file.How = "removed"
		}
		if changes.Count++; len(changes.Files) < maxChanges {
			changes.Files = append(changes.Files, file)
		}
		return nil
	})
}

// Diff is one of Changes in detail.
type Diff struct {
	// Before and After describe the entries, and are empty for none.
	Before string `json:"before"`
	After  string `json:"after"`
	// Hunks is a unified diff without its header. It is absent unless both sides are text of some size.
	Hunks string `json:"hunks,omitempty"`
}

// Diff returns what a task or an attempt did to one path.
func (s *Session) Diff(ctx context.Context, selector Selector, path string) (*Diff, error) {
	left, blobs, err := s.savedWork(ctx, selector)
	if err != nil {
		return nil, err
	}
	forest, isText := tree.NewForest(blobs), true
	var entries [2]tree.Entry
	var texts [2]bytes.Buffer
	for i, files := range []content.Ref{left.Input, *cmp.Or(left.Files, &left.Input)} {
		if entries[i], err = forest.Lookup(ctx, files, path); err == nil && entries[i].Data.Size() <= maxShown {
			err = forest.Copy(ctx, entries[i].Data, &texts[i])
		}
		if err != nil {
			return nil, err
		}
		isText = isText && entries[i].Data.Size() <= maxShown && utf8.Valid(texts[i].Bytes()) && !bytes.ContainsRune(texts[i].Bytes(), 0)
	}
	shown := &Diff{Before: tellEntry(entries[0]), After: tellEntry(entries[1])}
	if isText {
		_, shown.Hunks, _ = strings.Cut(string(diff.Diff("a", texts[0].Bytes(), "b", texts[1].Bytes())), "+++ b\n")
	}
	return shown, nil
}
