package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/reprise-dev/reprise/internal/runner/process"
)

// prepare puts in place all that the step is given, and returns its command.
func (a *attempt) prepare() (process.Command, error) {
	ctx := a.shutdown.running
	a.caches = a.cacheFolders.Restore(ctx, a.assignment)
	a.awaitSnapshot()
	a.stopPrefetch()
	a.writeTerminationLog("")
	if err := a.maskSecretOutputs(ctx); err != nil {
		return process.Command{}, err
	}
	if err := a.restore(ctx); err != nil {
		return process.Command{}, fmt.Errorf("the files could not be restored: %w", err)
	}
	if err := a.makeWorkingDir(); err != nil {
		return process.Command{}, fmt.Errorf("workingDir cannot be used: %w", err)
	}
	if home := a.inherited.readOnlyHome; home != "" && a.variables["HOME"] == a.layout.home.Path {
		if err := copyHome(home, a.layout.home.Path, a.config.Volumes); err != nil {
			return process.Command{}, fmt.Errorf("the image's home could not be copied: %w", err)
		}
	}
	if err := a.restoreHome(ctx); err != nil {
		return process.Command{}, fmt.Errorf("keepHome could not be restored: %w", err)
	}
	if err := writeInputs(a.layout.inputs.Path, a.assignment.Inputs); err != nil {
		return process.Command{}, fmt.Errorf("the inputs could not be written: %w", err)
	}
	if err := a.writeContext(ctx); err != nil {
		return process.Command{}, fmt.Errorf("the context could not be written: %w", err)
	}
	a.placeCaches()
	return a.command()
}

// restore leaves a shared workspace as it is, since other containers have begun to work on it.
func (a *attempt) restore(ctx context.Context) error {
	if err := a.selectFiles(ctx); err != nil {
		return err
	}
	if restored := a.config.Files; restored != nil && *restored == a.assignment.Files {
		return a.workspace.Adopt(ctx, a.given.files)
	}
	return a.workspace.Restore(ctx, a.given.files)
}

func (a *attempt) makeWorkingDir() error {
	dir := a.layout.workingDir(a.assignment.Launch)
	if a.config.SharedHost && filepath.IsAbs(a.assignment.Launch.WorkingDir) {
		_, err := os.ReadDir(dir) // nothing is made outside the pod's folders
		return err
	}
	return os.MkdirAll(dir, 0o755)
}

// command comes after the restore, because a program may be among the files.
func (a *attempt) command() (process.Command, error) {
	search, args := a.searchPath(), a.assignment.Command
	var err error
	if a.assignment.Script != "" {
		if args, err = writeScript(a.layout.script(), a.assignment.Script, search); err != nil {
			return process.Command{}, fmt.Errorf("the script could not be written: %w", err)
		}
	}
	if a.shells.setup.Dir = search.dir; !a.assignment.ImageEntrypoint {
		a.shells.setup.Command = args
	}
	if a.assignment.Shell {
		args = []string{a.inherited.self, "idle"}
	}
	switch {
	case a.wrapped():
		args, search.dir, err = a.wrap(args, search.dir)
	case a.assignment.ImageEntrypoint && !a.assignment.Shell:
		args, err = a.imageCommand(args)
	default:
		err = search.require(a.assignment.Requires)
	}
	if err != nil {
		return process.Command{}, err
	}
	path, err := search.find(args[0])
	return process.Command{Path: path, Args: args, Env: a.variables.pairs(), Dir: search.dir}, err
}

func writeInputs(dir string, inputs map[string][]byte) error {
	for name, value := range inputs {
		if name != filepath.Base(name) || !filepath.IsLocal(name) {
			return fmt.Errorf("%q is not a file name", name)
		}
		if err := os.WriteFile(filepath.Join(dir, name), value, 0o644); err != nil {
			return err
		}
	}
	return nil
}
