package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

type forkOptions struct {
	operate.Fork
	file                    string
	detach, updateTemplates bool
}

func (p *plugin) forkCommand() *cobra.Command {
	o := forkOptions{Fork: operate.Fork{Parent: v1alpha1.Parent{Mode: v1alpha1.ModeContinue}}}
	command := &cobra.Command{
		Use:   "fork RUN",
		Short: "Start a new run that reuses what still matches of another",
		Long: `Start a run with other inputs or steps, and follow it. It reuses the parent's results up to the first
step that differs. The parent is untouched, and may be cleaned afterwards.`,
		Example: `  kubectl reprise fork screen --name screen-2 --input cutoff=70
  kubectl reprise fork screen -f screen.yaml
  kubectl reprise fork screen --from choose`,
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeArguments(p.completeRuns),
		RunE: p.onRun(func(ctx context.Context, t target, _ []string) error { return p.fork(ctx, t, o) }),
	}
	p.addForkFlags(command, &o)
	command.Flags().StringVarP(&o.file, "filename", "f", "", "Give the fork the workflow in this `FILE`, in place of the parent's")
	command.Flags().StringVar(&o.Parent.From, "from", "", "Run again from this `STEP`, although it matches")
	addUpdateTemplatesFlag(command, &o.updateTemplates)
	addInputFlag(command, &o.Overrides)
	addDryRunFlag(command, &o.Overrides)
	must(command.RegisterFlagCompletionFunc("from", p.completeSteps))
	return command
}

func (p *plugin) reproduceCommand() *cobra.Command {
	o := forkOptions{Fork: operate.Fork{Parent: v1alpha1.Parent{Mode: v1alpha1.ModeReproduce}}}
	command := &cobra.Command{
		Use:   "reproduce RUN",
		Short: "Run a finished run's steps again, and say which come out the same",
		Long: `Start a new run with the recorded image digests and answers, which repeats no effect and has no hooks.
Say for each step whether its outputs and files are identical. A difference gives exit code 1.`,
		Example: `  kubectl reprise reproduce screen
  kubectl reprise reproduce screen --name screen-check -o json`,
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeArguments(p.completeRuns),
		RunE: p.onRun(func(ctx context.Context, t target, _ []string) error { return p.fork(ctx, t, o) }),
	}
	p.addForkFlags(command, &o)
	return command
}

func (p *plugin) addForkFlags(command *cobra.Command, o *forkOptions) {
	command.Flags().StringVar(&o.Overrides.Name, "name", "", "The new run's `NAME`; the default is made from the parent's")
	command.Flags().BoolVar(&o.detach, "detach", false, "Return without following the run")
	p.addFormatFlag(command)
}

func (p *plugin) fork(ctx context.Context, t target, o forkOptions) (err error) {
	o.Parent.Name = t.key.Name
	if o.Overrides.Name = cmp.Or(o.Overrides.Name, operate.ForkName(o.Parent)); o.file != "" {
		if o.Manifest, err = p.readRun(o.file, o.Overrides, t.ForNewRun(ctx, t.key.Namespace)); err != nil {
			return err
		}
		if err = p.storeTemplates(ctx, t.Runs, t.key.Namespace, o.Manifest, o.updateTemplates); err != nil {
			return err
		}
	}
	run, err := t.Fork(ctx, t.key.Namespace, o.Fork)
	if err != nil {
		return err
	}
	fmt.Fprintf(p.progressOut(), "Run %s is created from %s.\n", run.Name, t.key.Name)
	return p.followAndExit(ctx, t.Runs, run, o.detach)
}

// reportReproduction tells how a reproduction that has succeeded came out.
func (p *plugin) reportReproduction(ctx context.Context, runs operate.Runs, run *v1alpha1.WorkflowRun) error {
	reproduction, err := runs.Reproduction(ctx, client.ObjectKeyFromObject(run))
	if err != nil {
		return err
	}
	return cmp.Or(show(p, reproduction, printReproduction), differsIf(!reproduction.Identical))
}

func printReproduction(w io.Writer, reproduction *view.Reproduction) {
	rows := [][]string{{"STEP", "RESULT", "OUTPUTS", "FILES"}}
	for _, step := range reproduction.Steps {
		result := orDash(step.Origin)
		if step.Unpinned {
			result += ", by its image's tag"
		}
		if same := "identical"; len(step.Differences) == 0 {
			if step.Origin != v1alpha1.OriginRan && step.Origin != v1alpha1.OriginDeferred {
				same = "not run"
			}
			rows = append(rows, []string{step.Name, result, same, same})
		}
		for _, difference := range step.Differences {
			if difference.Outcome != "" {
				rows = append(rows, []string{difference.Step, difference.Outcome, "-", "-"})
			} else {
				rows = append(rows, []string{difference.Step, result, differing(difference.Outputs, 0), differing(difference.Paths, int(difference.PathCount))})
			}
		}
	}
	printTable(w, rows)
	if reproduction.Identical {
		fmt.Fprintf(w, "\nRun %s reproduces %s.\n", reproduction.Run, reproduction.Parent)
	} else {
		fmt.Fprintf(w, "\nRun %s differs from %s. To see how:\n  kubectl reprise compare %[2]s %[1]s -n %[3]s\n", reproduction.Run, reproduction.Parent, reproduction.Namespace)
	}
}

func differing(names []string, count int) string {
	if len(names) == 0 {
		return "identical"
	}
	return "differ: " + andMore(names, count)
}
