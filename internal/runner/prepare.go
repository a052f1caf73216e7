package runner

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/reprise-dev/reprise/internal/runner/process"
)

// prepare puts in place all that the step is given, and returns its command.
func (a *attempt) prepare() (process.Command, error) {
	ctx := a.shutdown.running
	a.awaitSurvey()
	a.writeTerminationLog("")
	if err := a.maskSecretOutputs(ctx); err != nil {
		return process.Command{}, err
	}
	if err := a.workspace.Restore(ctx, a.assignment.Files); err != nil {
		return process.Command{}, fmt.Errorf("the files could not be restored: %w", err)
	}
	if err := writeInputs(a.layout.inputs.Path, a.assignment.Inputs); err != nil {
		return process.Command{}, fmt.Errorf("the inputs could not be written: %w", err)
	}
	if err := a.writeContext(ctx); err != nil {
		return process.Command{}, fmt.Errorf("the context could not be written: %w", err)
	}
	return a.command()
}

// command comes after the restore, because a program may be among the files.
func (a *attempt) command() (process.Command, error) {
	search := a.searchPath()
	if err := search.require(a.assignment.Requires); err != nil {
		return process.Command{}, err
	}
	args := a.assignment.Command
	if a.assignment.Script != "" {
		var err error
		if args, err = writeScript(a.layout.script(), a.assignment.Script, search); err != nil {
			return process.Command{}, fmt.Errorf("the script could not be written: %w", err)
		}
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
