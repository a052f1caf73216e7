package evidence

import (
	"context"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/gitignore"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// unignored is the scope of all but .git and what every one of some trees ignores. A step thus
// cannot hide a change by ignoring it.
type unignored []*checkout

func newUnignored(ctx context.Context, forest *tree.Forest, refs ...content.Ref) (unignored, error) {
	var u unignored
	for _, ref := range refs {
		empty, err := forest.IsEmpty(ctx, ref)
		if err != nil {
			return nil, err
		}
		if !empty {
			u = append(u, &checkout{snapshot: snapshot{forest, ref}})
		}
	}
	return u, nil
}

func (u unignored) outside(ctx context.Context, path string) (string, error) {
	if at := strings.Index("/"+path+"/", "/"+gitName+"/"); at >= 0 {
		return path[:at+len(gitName)], nil
	}
	deepest := ""
	for _, c := range u {
		ignored, err := c.outside(ctx, path)
		if err != nil || ignored == "" {
			return "", err
		}
		if len(ignored) > len(deepest) {
			deepest = ignored
		}
	}
	return deepest, nil
}

// checkout is the scope of what git does not ignore in one tree.
type checkout struct {
	snapshot
	// current is the folder of the last path. Only it and those above it are kept.
	current *folder
}

// folder is what git knows on its way down to a path.
type folder struct {
	path   string
	parent *folder
	repo   *repository
	rules  gitignore.Rules
	// ignored says that only tracked files count in here.
	ignored bool
	// unknown says that git's view from here down is unknown, so that everything counts.
	unknown bool
}

func (c *checkout) outside(ctx context.Context, path string) (_ string, err error) {
	if c.current == nil {
		if c.current, err = c.open(ctx, folder{repo: &repository{}}); err != nil {
			return "", err
		}
	}
	parent, _ := tree.Split(path)
	for !tree.Within(parent, c.current.path) {
		c.current = c.current.parent
	}
	for !c.current.unknown {
		name, _, isFolder := strings.Cut(relative(path, c.current.path), "/")
		next := join(c.current.path, name)
		ignored, tracked := c.current.ignores(next, isFolder), untracked
		if ignored {
			if tracked, err = c.current.repo.tracking(ctx, next); err != nil || tracked == untracked {
				return next, err
			}
		}
		if !isFolder {
			break
		}
		// A folder that is itself in the index, as a submodule is, counts with all that it holds.
		inner := folder{path: next, parent: c.current, repo: c.current.repo, ignored: ignored, unknown: tracked == listed}
		if c.current, err = c.open(ctx, inner); err != nil {
			return "", err
		}
	}
	return "", nil
}

// open completes a folder with its ignore file and, if it has one, its own repository.
func (c *checkout) open(ctx context.Context, f folder) (*folder, error) {
	dotGit, err := c.lookup(ctx, join(f.path, gitName))
	if err != nil {
		return nil, err
	}
	if dotGit.Kind != tree.Absent {
		if f.repo, err = openRepository(ctx, c.snapshot, dotGit, f.repo); err != nil {
			return nil, err
		}
		f.ignored, f.unknown = false, f.repo == nil
	}
	rules, known, err := c.rules(ctx, join(f.path, ".gitignore"))
	f.rules, f.unknown = rules, f.unknown || !known
	return &f, err
}

// ignores applies the rules to something directly in the folder. The nearest file with a match
// decides, and those of an outer repository have no say.
func (f *folder) ignores(path string, isFolder bool) bool {
	if f.ignored {
		return true
	}
	for at := f; at != nil && at.repo == f.repo; at = at.parent {
		if decision := at.rules.Match(relative(path, at.path), isFolder); decision != gitignore.Unmatched {
			return decision == gitignore.Matched
		}
	}
	return f.repo.exclude.Match(relative(path, f.repo.root), isFolder) == gitignore.Matched
}

func relative(path, folder string) string { return strings.TrimPrefix(path[len(folder):], "/") }

func join(folder, name string) string { return strings.TrimPrefix(folder+"/"+name, "/") }
