package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

const standardStream = "-"

// copyJob is one cp command.
type copyJob struct {
	*plugin
	selector view.Selector
	outputs  bool
	home     bool
	allItems bool
	// source is a path in the workspace or the name of an output, or empty for all.
	source, destination string
	blobs               content.Reader
}

func (p *plugin) cpCommand() *cobra.Command {
	c := &copyJob{plugin: p}
	command := &cobra.Command{
		Use:   "cp RUN STEP[:PATH] DESTINATION",
		Short: "Copy the files or outputs that a step or a failed attempt left",
		Long: `Copy the workspace as a step left it, or one folder or file of it. A folder's contents go into the
destination, where they replace files of the same name. The destination - is standard output.`,
		Example: `  kubectl reprise cp release build ./built
  kubectl reprise cp release publish:app ./app --attempt 1
  kubectl reprise cp release build:checksum - --outputs
  kubectl reprise cp screen 'sample[s1]/align:out.bam' .
  kubectl reprise cp screen sample/align:out.bam ./aligned --all-items`,
		Args: cobra.ExactArgs(3), ValidArgsFunction: completeArguments(p.completeRuns, p.completeSteps, completeFiles),
		RunE: p.onRun(func(ctx context.Context, t target, args []string) error {
			step, source, _ := cutPath(args[0], ':')
			if c.source, c.destination = source, args[1]; step == "" || c.destination == "" {
				return view.BadRequest("name a step and a destination")
			}
			if err := selectPath(&c.selector.Task, step); err != nil {
				return err
			}
			return c.run(ctx, t)
		}),
	}
	addSelectorFlags(command, &c.selector)
	command.Flags().BoolVar(&c.outputs, "outputs", false, "Copy outputs in place of files; PATH then names one")
	command.Flags().BoolVar(&c.home, "home", false, "Copy what keepHome has kept in place of files; PATH is then under $HOME")
	command.Flags().BoolVar(&c.allItems, "all-items", false, "Copy from every item of a fan-out, each into a folder that is named after its key")
	command.MarkFlagsMutuallyExclusive("outputs", "home")
	command.MarkFlagsMutuallyExclusive("all-items", "item")
	return command
}

func (c *copyJob) run(ctx context.Context, t target) error {
	journal, err := t.Journal(ctx, t.key)
	if err != nil {
		return err
	}
	if c.blobs = journal.Store; c.allItems {
		return c.copyAllItems(ctx, journal)
	}
	return c.copyFrom(ctx, journal)
}

func (c *copyJob) copyFrom(ctx context.Context, journal *view.Journal) error {
	switch left, err := journal.SavedWork(c.selector); {
	case err != nil:
		return err
	case c.outputs && c.source == "":
		return c.copyOutputs(ctx, left.Outputs)
	case c.outputs:
		return c.copyOutput(ctx, left.Outputs)
	case c.home:
		return c.copyHome(ctx, left.Home)
	case left.Files == nil:
		return view.BadRequest("that attempt of %s has saved no files", c.selector.Task)
	default:
		return c.copyFiles(ctx, *left.Files)
	}
}

func (c *copyJob) copyFiles(ctx context.Context, files content.Ref) (err error) {
	forest, source := tree.NewForest(c.blobs), path.Clean("/" + c.source)[1:]
	entry := tree.Entry{Kind: tree.Folder}
	if source != "" {
		if entry, err = forest.Lookup(ctx, files, source); err != nil {
			return err
		}
	}
	switch {
	case entry.Kind == tree.Absent:
		return view.BadRequest("%s left nothing at %q", c.selector.Task, source)
	case entry.Kind == tree.File && !c.intoFolder():
		return c.write(os.FileMode(entry.Mode).Perm(), func(to io.Writer) error { return forest.Copy(ctx, entry.Data, to) })
	case c.destination == standardStream:
		return view.BadRequest("only a file can go to standard output; name one as %s:PATH", c.selector.Task.Step)
	default:
		return workspace.Extract(ctx, c.blobs, files, source, c.destination)
	}
}

func (c *copyJob) copyOutput(ctx context.Context, outputs map[string]content.Value) error {
	value, ok := outputs[c.source]
	if !ok {
		return view.BadRequest("%s left no output %q; it left %q", c.selector.Task, c.source, slices.Sorted(maps.Keys(outputs)))
	}
	if c.intoFolder() {
		return c.writeOutputs(ctx, map[string]content.Value{c.source: value})
	}
	data, err := value.Bytes(ctx, c.blobs)
	if err != nil {
		return err
	}
	return c.write(outputMode(value), func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	})
}

func (c *copyJob) copyOutputs(ctx context.Context, outputs map[string]content.Value) error {
	if c.destination == standardStream {
		return view.BadRequest("name the output that goes to standard output, as in %s:NAME; it left %q", c.selector.Task, slices.Sorted(maps.Keys(outputs)))
	}
	open := maps.Clone(outputs)
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		if outputs[name].Secret {
			fmt.Fprintf(c.errOut, "Output %q holds a Secret's value, and is copied only if it is named.\n", name)
			delete(open, name)
		}
	}
	return c.writeOutputs(ctx, open)
}

func (c *copyJob) writeOutputs(ctx context.Context, outputs map[string]content.Value) error {
	if err := os.MkdirAll(c.destination, 0o777); err != nil {
		return err
	}
	folder, err := os.OpenRoot(c.destination) // the names are the step's choice
	if err != nil {
		return err
	}
	defer folder.Close()
	for name, value := range outputs {
		data, err := value.Bytes(ctx, c.blobs)
		if err != nil {
			return err
		}
		if err := folder.WriteFile(name, data, outputMode(value)); err != nil {
			return err
		}
	}
	return nil
}

func outputMode(value content.Value) os.FileMode {
	if value.Secret {
		return 0o600
	}
	return 0o666
}

// intoFolder reports whether one file goes into the destination, and not in its place.
func (c *copyJob) intoFolder() bool {
	info, err := os.Stat(c.destination)
	return c.destination != standardStream && (err == nil && info.IsDir() || os.IsPathSeparator(c.destination[len(c.destination)-1]))
}

func (c *copyJob) write(mode os.FileMode, fill func(io.Writer) error) error {
	if c.destination == standardStream {
		return fill(c.streams.Out)
	}
	if err := os.MkdirAll(filepath.Dir(c.destination), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(c.destination, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}
