// Package gitguard keeps what earlier steps wrote in the workspace's .git folders from taking
// effect in a command that has credentials. While the command runs, each repository has no hooks,
// and a configuration that is written anew from an allow-list. Afterwards it gets its own back.
//
// It changes files and not git's environment, because a variable cannot unset a setting, and because
// a command may use an old git or a library in its place.
package gitguard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/runner/gitaccess"
)

// Guard is a workspace whose repositories are safe to use, until Release.
type Guard struct {
	// Disabled names the files and settings that are out of effect, without the settings' values.
	Disabled []string
	// Settings must be given to the command's git.
	Settings []gitaccess.Setting

	root string
	// url is that of the run's repository, if it has one.
	url   string
	taken []takenFile
	// hiddenSize counts the bytes that taken holds.
	hiddenSize int64
	unlocked   []unlockedFolder
}

// unlockedFolder is a folder whose mode the guard has widened, with the mode that it had.
type unlockedFolder struct {
	path string
	mode fs.FileMode
}

// takenFile is a file or a link that the guard has removed.
type takenFile struct {
	path string
	// putBack makes it again, if its name is free.
	putBack func() error
	// config is set if a safe configuration stands in its place.
	config *safeCopy
}

func (f takenFile) release() error {
	if f.config == nil {
		return f.putBack()
	}
	current, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	switch merged, edited, err := f.config.merge(current); {
	case err != nil:
		return err
	case edited:
		return os.WriteFile(f.path, merged, 0o644)
	}
	if err := os.Remove(f.path); err != nil {
		return err
	}
	return f.putBack()
}

// programFolders are the parts of a git folder, beside its configuration, that hold programs or URLs.
var programFolders = []string{"hooks", "remotes", "branches", "rebase-merge/git-rebase-todo"}

// Apply guards a workspace. url is that of the run's repository, or empty if the run has none.
func Apply(workspace, url string) (*Guard, error) {
	root, err := filepath.EvalSymlinks(workspace)
	if err != nil {
		return nil, err
	}
	g := &Guard{root: root, url: url}
	if err := g.apply(); err != nil {
		return nil, errors.Join(err, g.Release())
	}
	return g, nil
}

func (g *Guard) apply() error {
	found, err := g.findGitPaths()
	if err != nil {
		return err
	}
	for _, pointer := range found.pointers {
		if !slices.Contains(found.gitDirs, targetOf(pointer)) {
			found.links = append(found.links, pointer)
		}
	}
	for _, path := range found.links {
		if err := g.disable(path); err != nil {
			return err
		}
	}
	for _, dir := range found.gitDirs {
		if err := errors.Join(g.disablePrograms(dir), g.replaceConfig(dir, "config"), g.replaceConfig(dir, "config.worktree")); err != nil {
			return err
		}
	}
	if found.bare {
		// A bare repository may be among the tracked files, so changing it could change a commit.
		g.Settings = []gitaccess.Setting{{Key: "safe.bareRepository", Value: "explicit"}, {Key: "protocol.file.allow", Value: "never"}}
		g.Disabled = append(g.Disabled, "bare repositories")
	}
	return nil
}

func (g *Guard) disablePrograms(gitDir string) error {
	for _, name := range programFolders {
		err := filepath.WalkDir(filepath.Join(gitDir, name), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || name == "hooks" && strings.HasSuffix(path, ".sample") {
				return err
			}
			return g.disable(path)
		})
		if err != nil && !isAbsent(err) {
			return err
		}
	}
	return nil
}

// Release gives the repositories back what was taken from them, and keeps what the command changed. Call it once.
func (g *Guard) Release() error {
	var errs []error
	for _, file := range slices.Backward(g.taken) {
		// The command may have deleted a repository, or written a hook of its own.
		if err := file.release(); !isAbsent(err) && !errors.Is(err, os.ErrExist) {
			errs = append(errs, err)
		}
	}
	for _, folder := range slices.Backward(g.unlocked) {
		if err := os.Chmod(folder.path, folder.mode); !isAbsent(err) {
			errs = append(errs, err)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("git's hooks and settings could not be put back: %w", err)
	}
	return nil
}

// relative returns a path as a user would write it.
func (g *Guard) relative(path string) string { return strings.TrimPrefix(path, g.root+"/") }
