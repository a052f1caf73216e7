// Package sparse gives a step only part of a tree, which is its view, and lays what the step did to
// that view over the whole tree. It is pure: all that it reads and writes goes through a content.Store.
package sparse

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/gitignore"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const gitFolder = ".git"

// Trees reads and writes the trees of one journal.
type Trees struct {
	Forest *tree.Forest
	Store  content.Store
}

// In returns the trees in a store.
func In(store content.Store) Trees { return Trees{tree.NewForest(store), store} }

// View stores the part of a tree that a selection gives. If the selection hides times, every entry gets now.
func (t Trees) View(ctx context.Context, whole content.Ref, selection protocol.Selection, now time.Time) (content.Ref, error) {
	return t.Forest.Edit(ctx, t.Store, content.Ref{}, func(ctx context.Context, editor *tree.Editor) error {
		return visitSelected(ctx, t.Forest, whole, selection, func(entry tree.Entry) error {
			if selection.HidesTimes {
				if entry.ModTime = now; entry.Kind == tree.File {
					entry.Target = ""
				}
			}
			return editor.Put(ctx, entry)
		})
	})
}

// Fingerprints identifies what patterns select of an attempt's files and of its baseline. It reads no file's content.
func Fingerprints(ctx context.Context, forest *tree.Forest, files, baseline content.Ref, patterns []string) (given protocol.Fingerprints, err error) {
	if given.Files, err = Fingerprint(ctx, forest, files, patterns); err != nil || baseline == files {
		given.Baseline = given.Files
		return given, err
	}
	given.Baseline, err = Fingerprint(ctx, forest, baseline, patterns)
	return given, err
}

// Fingerprint returns a digest of the names, kinds, modes and content of what patterns select in a tree, or "" if
// they select nothing. Times and hard links do not count.
func Fingerprint(ctx context.Context, forest *tree.Forest, whole content.Ref, patterns []string) (content.Digest, error) {
	hash, empty := sha256.New(), true
	err := visitSelected(ctx, forest, whole, protocol.Selection{Patterns: patterns}, func(entry tree.Entry) error {
		if empty = false; entry.Kind != tree.Symlink {
			entry.Target = ""
		}
		_, err := fmt.Fprintf(hash, "%s\x00%d %o %d %x %s\x00", entry.Path, entry.Kind, entry.Mode, entry.Data.Size(), entry.Data.Sum(), entry.Target)
		return err
	})
	if err != nil || empty {
		return "", err
	}
	return content.Digest(hex.EncodeToString(hash.Sum(nil))), nil
}

// visitSelected visits in order the selected entries of a tree, and the folders that hold them.
func visitSelected(ctx context.Context, forest *tree.Forest, whole content.Ref, selection protocol.Selection, visit func(tree.Entry) error) error {
	patterns, err := parse(selection.Patterns)
	if err != nil {
		return err
	}
	own, err := ownWork(ctx, forest, whole, selection.Since)
	if err != nil {
		return err
	}
	var above pendingFolders
	return forest.Walk(ctx, whole, "", func(entry tree.Entry) error {
		isFolder := entry.Kind == tree.Folder
		switch {
		case own[entry.Path] || patterns.selects(entry.Path, isFolder):
			return above.flush(entry, visit)
		case isFolder && patterns.maySelectBelow(entry.Path):
			above.add(entry)
		case isFolder:
			return tree.ErrSkipFolder
		}
		return nil
	})
}

// ownWork returns the paths that a tree has gained or changed since another, which may be nil, and the folders above them.
func ownWork(ctx context.Context, forest *tree.Forest, whole content.Ref, since *content.Ref) (map[string]bool, error) {
	if since == nil {
		return nil, nil
	}
	paths := map[string]bool{}
	return paths, forest.Diff(ctx, *since, whole, func(change tree.Change) error {
		for path := change.After.Path; path != "" && !paths[path]; path, _ = tree.Split(path) {
			paths[path] = true
		}
		return nil
	})
}

// pendingFolders holds the folders on the way to the current entry that are kept only if something in them is.
type pendingFolders []tree.Entry

func (p *pendingFolders) add(entry tree.Entry) {
	*p = append(slices.DeleteFunc(*p, func(folder tree.Entry) bool { return !tree.Within(entry.Path, folder.Path) }), entry)
}

// flush visits the pending folders above an entry, and then the entry.
func (p *pendingFolders) flush(entry tree.Entry, visit func(tree.Entry) error) error {
	p.add(entry)
	for _, kept := range *p {
		if err := visit(kept); err != nil {
			return err
		}
	}
	*p = (*p)[:0]
	return nil
}

// patterns is the list in a step's files. A repository's .git changes with every checkout, so only the patterns
// that name it select anything there.
type patterns struct{ all, inGit gitignore.Rules }

func parse(list []string) (p patterns, err error) {
	if p.all, err = gitignore.Parse(list); err != nil {
		return p, err
	}
	p.inGit, err = gitignore.Parse(slices.DeleteFunc(slices.Clone(list), func(pattern string) bool {
		return !strings.HasPrefix(pattern, "!") && !hasGitFolder(pattern)
	}))
	return p, err
}

func hasGitFolder(path string) bool { return strings.Contains("/"+path+"/", "/"+gitFolder+"/") }

func (p patterns) rulesFor(path string) gitignore.Rules {
	if hasGitFolder(path) {
		return p.inGit
	}
	return p.all
}

func (p patterns) selects(path string, isFolder bool) bool {
	return p.rulesFor(path).Outside(path, isFolder) == ""
}

func (p patterns) maySelectBelow(folder string) bool { return p.rulesFor(folder).CanMatchBelow(folder) }
