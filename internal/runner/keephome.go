package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/moby/sys/mountinfo"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// keptPath is a file or a folder under $HOME that travels with the workspace.
type keptPath struct {
	// path is absolute, and has no links before its last name.
	path string
	// parent is the folder that holds it, of which nothing else is saved.
	parent *workspace.Workspace
}

// restoreHome puts the kept paths in place, and leaves the rest of $HOME as the image has it.
func (a *attempt) restoreHome(ctx context.Context) error {
	home := filepath.Clean(a.variables["HOME"])
	switch {
	case len(a.assignment.KeepHome) == 0:
		return nil
	case !filepath.IsAbs(home):
		return fmt.Errorf("$HOME is %q, which is not an absolute path", a.variables["HOME"])
	case a.config.SharedHost && !strings.HasPrefix(home, a.layout.root.Path+"/"):
		return fmt.Errorf("$HOME is %s, which belongs to this machine and not to the pod; take HOME out of env", home)
	}
	a.keptHome = map[string]keptPath{}
	for _, path := range a.assignment.KeepHome {
		kept, err := a.restoreKept(ctx, filepath.Join(home, path), a.assignment.Home[path])
		if err != nil {
			return fmt.Errorf("~/%s: %w", path, err)
		}
		a.keptHome[path] = kept
	}
	return nil
}

func (a *attempt) restoreKept(ctx context.Context, target string, saved content.Ref) (keptPath, error) {
	dir, name := filepath.Split(target)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return keptPath{}, err
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return keptPath{}, err
	}
	if isMount(filepath.Join(dir, name)) {
		return keptPath{}, errors.New("a volume is mounted there, and volumes are never saved; take it out of keepHome or volumeMounts")
	}
	kept := keptPath{path: filepath.Join(dir, name), parent: workspace.New(dir, a.gateway)}
	if saved.IsZero() {
		return kept, nil
	}
	// A restore removes all else from its folder, so it gets one of its own.
	staging, err := os.MkdirTemp(dir, ".reprise-")
	if err != nil {
		return kept, err
	}
	defer os.RemoveAll(staging)
	if err := workspace.New(staging, a.gateway).Restore(ctx, saved); err != nil {
		return kept, err
	}
	if err := replace(kept.path, filepath.Join(staging, name)); err != nil {
		return kept, err
	}
	return kept, kept.parent.Adopt(ctx, saved)
}

// keeps reports whether a path, named without symbolic links, is a kept one or lies in one.
func (a *attempt) keeps(path string) bool {
	for _, kept := range a.keptHome {
		if tree.Within(path, kept.path) {
			return true
		}
	}
	return false
}

func isMount(path string) bool {
	if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink != 0 {
		return false
	}
	mounted, _ := mountinfo.Mounted(path)
	return mounted
}

// replace moves source to target, if there is one. What is mounted inside a folder at target stays in place.
func replace(target, source string) error {
	from, err := os.Lstat(source)
	if errors.Is(err, fs.ErrNotExist) || isMount(target) {
		return nil
	} else if err != nil {
		return err
	}
	if old, err := os.Lstat(target); err == nil && old.IsDir() {
		if err := workspace.Empty(target); err != nil {
			return err
		}
	}
	if err := os.Remove(target); err == nil || errors.Is(err, fs.ErrNotExist) {
		return os.Rename(source, target)
	} else if !from.IsDir() {
		return err
	}
	entries, err := os.ReadDir(source)
	for _, entry := range entries {
		err = errors.Join(err, replace(filepath.Join(target, entry.Name()), filepath.Join(source, entry.Name())))
	}
	return err
}

// saveFinalHome is saveHome after the command has ended.
func (a *attempt) saveFinalHome(ctx context.Context) (protocol.Home, error) {
	if len(a.keptHome) == 0 {
		return nil, nil
	}
	return untilDone(ctx, func() (protocol.Home, error) {
		a.saveLock.Lock()
		defer a.saveLock.Unlock()
		return a.saveHome(ctx)
	})
}

// saveHome returns the kept paths as they are now, or nil if there are none.
func (a *attempt) saveHome(ctx context.Context) (home protocol.Home, err error) {
	if len(a.keptHome) == 0 {
		return nil, nil
	}
	home = protocol.Home{}
	for path, kept := range a.keptHome {
		only := workspace.Options{Exclude: []string{"/*", "!/" + filepath.Base(kept.path)}, SizeLimit: a.assignment.SizeLimit}
		if home[path], err = kept.parent.Save(ctx, only); err != nil {
			return nil, fmt.Errorf("~/%s of keepHome: %w", path, err)
		}
	}
	return home, nil
}
