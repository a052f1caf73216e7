package cli

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// assignments is the value of a flag that is given as NAME=VALUE, any number of times. Unlike
// pflag's own it takes commas and quotes as they are.
type assignments map[string]string

func (*assignments) String() string { return "" }

func (*assignments) Type() string { return "NAME=VALUE" }

func (a *assignments) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("write it as NAME=VALUE")
	}
	if *a == nil {
		*a = assignments{}
	}
	(*a)[name] = value
	return nil
}

func addInputFlag(command *cobra.Command, overrides *manifest.Overrides) {
	command.Flags().Var((*assignments)(&overrides.Inputs), "input", "Set an input of the file: as text, or as JSON if the file's value is not text")
}

func addNameFlag(command *cobra.Command, overrides *manifest.Overrides) {
	command.Flags().StringVar(&overrides.Name, "name", "", "The run's `NAME`, in place of the file's")
}

func (p *plugin) readFile(path string, overrides manifest.Overrides) (*manifest.File, error) {
	if path == standardStream {
		return manifest.Read("stdin", p.streams.In, overrides)
	}
	var file *manifest.File
	opened, err := os.Open(path)
	if err == nil {
		defer opened.Close()
		file, err = manifest.Read(path, opened, overrides)
	}
	if is[*fs.PathError](err) {
		return nil, view.BadRequest("%v", err)
	}
	return file, err
}

// readRun reads a file that holds one run and nothing else.
func (p *plugin) readRun(path string, overrides manifest.Overrides) (*manifest.Manifest, error) {
	switch file, err := p.readFile(path, overrides); {
	case err != nil:
		return nil, err
	case len(file.Runs) > 1:
		return nil, view.BadRequest("%s holds %d runs, and must hold one", path, len(file.Runs))
	case len(file.Others) > 0:
		return nil, view.BadRequest("%s also holds a %s; keep that in another file, and use kubectl apply for it", path, file.Others[0])
	default:
		return file.Runs[0], nil
	}
}
