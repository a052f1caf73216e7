package evidence

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/gitignore"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

const (
	gitName = ".git"
	// maxTextSize bounds the ignore files that are read.
	maxTextSize = 1 << 20
)

// repository is a git repository inside a tree. The zero repository tracks and excludes nothing.
type repository struct {
	snapshot
	// root is the top of the work tree.
	root    string
	outer   *repository
	exclude gitignore.Rules
	// index is read when first needed, which sets tracked or unreadable.
	index      tree.Entry
	tracked    []string
	unreadable bool
}

// openRepository returns the repository that a .git stands for, or nil if the tree does not tell enough.
func openRepository(ctx context.Context, s snapshot, dotGit tree.Entry, outer *repository) (*repository, error) {
	dir, err := s.gitFolder(ctx, dotGit)
	if err != nil || dir.Kind != tree.Folder {
		return nil, err
	}
	exclude, known, err := s.rules(ctx, dir.Path+"/info/exclude")
	if err != nil || !known {
		return nil, err
	}
	root, _ := tree.Split(dotGit.Path)
	index, err := s.lookup(ctx, dir.Path+"/index")
	return &repository{snapshot: s, root: root, outer: outer, exclude: exclude, index: index}, err
}

// tracking says how much of a path is in an index.
type tracking uint8

const (
	untracked tracking = iota
	// partly means that some paths inside the folder are.
	partly
	listed
)

// tracking asks the repository and those around it. An index that cannot be read may list anything.
func (r *repository) tracking(ctx context.Context, path string) (tracking, error) {
	most := untracked
	for ; r != nil; r = r.outer {
		if err := r.readIndex(ctx); err != nil {
			return untracked, err
		}
		inside := relative(path, r.root)
		at, found := slices.BinarySearchFunc(r.tracked, inside, tree.ComparePaths)
		if found || r.unreadable {
			return listed, nil
		}
		if at < len(r.tracked) && tree.Within(r.tracked[at], inside) {
			most = partly
		}
	}
	return most, nil
}

func (r *repository) readIndex(ctx context.Context) error {
	if r.index.Kind == tree.Absent {
		return nil
	}
	tracked, ok, err := r.forest.Tracked(ctx, r.index)
	if err == nil {
		r.index, r.tracked, r.unreadable = tree.Entry{}, tracked, !ok
	}
	return err
}

// snapshot reads git's small files from one tree.
type snapshot struct {
	forest *tree.Forest
	ref    content.Ref
}

func (s snapshot) lookup(ctx context.Context, path string) (tree.Entry, error) {
	return s.forest.Lookup(ctx, s.ref, path)
}

// gitFolder follows the .git file of a submodule or worktree, if it points into the tree.
func (s snapshot) gitFolder(ctx context.Context, dotGit tree.Entry) (tree.Entry, error) {
	if dotGit.Kind != tree.File || dotGit.Data.Size() > maxTextSize {
		return dotGit, nil
	}
	text, err := s.text(ctx, dotGit)
	target, ok := strings.CutPrefix(strings.TrimSpace(text), "gitdir: ")
	if err != nil || !ok || path.IsAbs(target) {
		return tree.Entry{}, err
	}
	return s.lookup(ctx, path.Join(path.Dir(dotGit.Path), target))
}

// rules reads the ignore file at path, if there is one. They are not known if it is too large.
func (s snapshot) rules(ctx context.Context, path string) (_ gitignore.Rules, known bool, _ error) {
	file, err := s.lookup(ctx, path)
	if err != nil || file.Data.Size() > maxTextSize {
		return nil, false, err
	}
	text, err := s.text(ctx, file)
	return gitignore.ParseFile(text), true, err
}

func (s snapshot) text(ctx context.Context, file tree.Entry) (string, error) {
	var text strings.Builder
	err := s.forest.Copy(ctx, file.Data, &text)
	return text.String(), err
}
