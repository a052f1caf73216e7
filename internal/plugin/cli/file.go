package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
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

// inputFiles is the value of a flag that gives inputs the content of files.
type inputFiles struct{ *assignments }

func (inputFiles) Type() string { return "NAME=FILE" }

func (f inputFiles) Set(text string) error {
	name, path, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("write it as NAME=FILE")
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	} else if !utf8.Valid(content) {
		return errors.New("an input is text or JSON, and this file is not UTF-8")
	}
	return f.assignments.Set(name + "=" + string(content))
}

func addInputFlag(command *cobra.Command, overrides *manifest.Overrides) {
	inputs := (*assignments)(&overrides.Inputs)
	command.Flags().Var(inputs, "input", "Set an input: as text, or as JSON if the template's parameter or the file's value is not text")
	command.Flags().Var(inputFiles{inputs}, "input-file", "Like --input, with the content of a file as the value")
}

func addDryRunFlag(command *cobra.Command, overrides *manifest.Overrides) {
	command.Flags().BoolFunc("dry-run", "Run the steps, but skip effects and hooks; --dry-run=false makes a real run of a dry one", func(text string) error {
		dry, err := strconv.ParseBool(text)
		overrides.DryRun = &dry
		return err
	})
}

func addUpdateTemplatesFlag(command *cobra.Command, update *bool) {
	command.Flags().BoolVar(update, "update-templates", false, "Let the templates in the file replace those of the cluster")
}

func addNameFlag(command *cobra.Command, overrides *manifest.Overrides) {
	command.Flags().StringVar(&overrides.Name, "name", "", "The run's `NAME`, in place of the file's")
}

// manifestsIn replaces each folder among the paths with the files in it that kubectl apply would read.
func manifestsIn(paths []string) (files []string, _ error) {
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil || path == standardStream {
			files = append(files, path) // reading it as a file reports any error
			continue
		}
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
			return entry.IsDir() || !slices.Contains(resource.FileExtensions, filepath.Ext(entry.Name()))
		})
		if len(entries) == 0 {
			return nil, view.BadRequest("the folder %s has no file that ends in %s", path, strings.Join(resource.FileExtensions, ", "))
		}
		for _, entry := range entries {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, nil
}

func (p *plugin) parseFile(path string) (*manifest.File, error) {
	if path == standardStream {
		return manifest.Parse("stdin", p.streams.In)
	}
	var file *manifest.File
	opened, err := os.Open(path)
	if err == nil {
		defer opened.Close()
		file, err = manifest.Parse(path, opened)
	}
	if is[*fs.PathError](err) {
		return nil, view.BadRequest("%v", err)
	}
	return file, err
}

// readRun reads a file that holds one run, and nothing else but templates.
func (p *plugin) readRun(path string, overrides manifest.Overrides, cluster manifest.Cluster) (*manifest.Manifest, error) {
	file, err := p.parseFile(path)
	if err == nil {
		err = file.Check(overrides, cluster)
	}
	switch {
	case err != nil:
		return nil, err
	case len(file.Pools) > 0:
		return nil, view.BadRequest("%s holds a pool; store it with kubectl apply, and runs with the same pod settings take its pods", path)
	case len(file.Triggers) > 0:
		return nil, view.BadRequest("%s holds a trigger; store it with kubectl apply, and fire it with kubectl reprise run --trigger %s", path, file.Triggers[0].Object.GetName())
	case len(file.Runs) == 0:
		return nil, view.BadRequest("%s holds no run; store its templates with kubectl apply, and start one with kubectl reprise run --template %s", path, file.Templates[0].Name())
	case len(file.Runs) > 1:
		return nil, view.BadRequest("%s holds %d runs, and must hold one", path, len(file.Runs))
	case len(file.Others) > 0:
		return nil, view.BadRequest("%s also holds a %s; keep that in another file, and use kubectl apply for it", path, file.Others[0])
	default:
		return file.Runs[0], nil
	}
}

// storeTemplates gives the cluster the templates that a run's file holds.
func (p *plugin) storeTemplates(ctx context.Context, runs operate.Runs, namespace string, from *manifest.Manifest, update bool) error {
	done, err := runs.StoreTemplates(ctx, namespace, from.Templates(), update)
	for _, sentence := range done {
		fmt.Fprintln(p.progressOut(), sentence)
	}
	return err
}
