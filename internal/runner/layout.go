package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/leftovers"
)

// layout is the folders that belong to the pod. Their paths are the same for every step, because
// build tools write them into the files that they leave.
type layout struct {
	root, workspace            leftovers.Folder
	outputs, inputs, tmp, home leftovers.Folder
	// caches holds the runner's own copies of caches, which last from step to step.
	caches  leftovers.Folder
	scratch []leftovers.Folder
	// initialEntries names what root holds before any step.
	initialEntries []string
}

func newLayout(config protocol.Config) (*layout, error) {
	if !filepath.IsAbs(config.Root) {
		return nil, fmt.Errorf("the root folder %q is not an absolute path", config.Root)
	}
	l := &layout{scratch: make([]leftovers.Folder, len(config.Scratch))}
	type place struct {
		folder *leftovers.Folder
		path   string
		mode   fs.FileMode
	}
	places := []place{
		{&l.root, filepath.Clean(config.Root), 0o700},
		{&l.workspace, filepath.Join(config.Root, "workspace"), 0o777},
		{&l.outputs, filepath.Join(config.Root, "outputs"), 0o777},
		{&l.inputs, filepath.Join(config.Root, "inputs"), 0o755},
		{&l.tmp, filepath.Join(config.Root, "tmp"), 0o777 | fs.ModeSticky},
		{&l.home, filepath.Join(config.Root, "home"), 0o777},
		{&l.caches, filepath.Join(config.Root, "caches"), 0o755},
	}
	for i, path := range config.Scratch {
		places = append(places, place{&l.scratch[i], filepath.Clean(path), 0o777})
	}
	if config.SharedHost {
		// The folders inside are open to every user, and here there are others.
		_ = os.Chmod(config.Root, 0o700) // it may not exist yet
	}
	for _, p := range places {
		var err error
		if *p.folder, err = leftovers.Keep(p.path, p.mode); errors.Is(err, fs.ErrPermission) {
			return nil, fmt.Errorf("%w; a volume in pod.workspace may need pod.securityContext.fsGroup", err)
		} else if err != nil {
			return nil, err
		}
	}

	entries, err := os.ReadDir(l.root.Path)
	for _, entry := range entries {
		l.initialEntries = append(l.initialEntries, entry.Name())
	}
	return l, err
}

func (l *layout) baseline() string { return filepath.Join(l.root.Path, "baseline") }
func (l *layout) context() string  { return filepath.Join(l.root.Path, "context.json") }
func (l *layout) script() string   { return filepath.Join(l.root.Path, "script") }
func (l *layout) socket() string   { return socketIn(l.root.Path) }
func (l *layout) launch() string   { return filepath.Join(l.root.Path, "launch.json") }
func (l *layout) summary() string  { return filepath.Join(l.root.Path, "summary.md") }
func (l *layout) stdout() string   { return filepath.Join(l.root.Path, "stdout") }

func (l *layout) workingDir(launch protocol.Launch) string {
	if filepath.IsAbs(launch.WorkingDir) {
		return launch.WorkingDir
	}
	return filepath.Join(l.workspace.Path, launch.WorkingDir)
}

// owned lists the folders that reset cleans, the root first.
func (l *layout) owned() []string {
	paths := []string{l.root.Path}
	for _, folder := range l.scratch {
		paths = append(paths, folder.Path)
	}
	return paths
}

// reset removes all that a step left, except in the workspace and the caches. The next restore cleans those, and
// is cheap when the files are already there.
func (l *layout) reset() error {
	if err := cmp.Or(l.root.Repair(), l.caches.Repair()); err != nil {
		return err
	}
	entries, err := os.ReadDir(l.root.Path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !slices.Contains(l.initialEntries, entry.Name()) {
			if err := leftovers.Remove(l.root.Path, entry); err != nil {
				return err
			}
		}
	}
	for _, folder := range append([]leftovers.Folder{l.outputs, l.inputs, l.tmp, l.home}, l.scratch...) {
		if err := folder.Reset(); err != nil {
			return err
		}
	}
	return nil
}
