package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

type runOptions struct {
	file, template, trigger string
	overrides               manifest.Overrides
	resume, fresh, detach   bool
	updateTemplates         bool
}

func (p *plugin) runCommand() *cobra.Command {
	var o runOptions
	command := &cobra.Command{
		Use:   "run (-f FILE | --template NAME | --trigger NAME)",
		Short: "Start a run and follow it",
		Long:  "Start a run and follow it until it pauses or ends; the exit code says which. Ctrl-C detaches, and the run goes on.",
		Example: `  kubectl reprise run -f release.yaml
  kubectl reprise run -f release.yaml --name release-2 --input version=2.0.0 --detach
  kubectl reprise run -f release.yaml --resume
  kubectl reprise run --template screen --input ref=main --label study=liver
  kubectl reprise run --trigger nightly`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error { return p.run(command.Context(), o) },
	}
	flags := command.Flags()
	flags.StringVarP(&o.file, "filename", "f", "", "The `FILE` that holds the run, or - for standard input")
	flags.StringVar(&o.template, "template", "", "The `NAME` of the RunTemplate to run, or cluster/NAME")
	flags.StringVar(&o.trigger, "trigger", "", "The `NAME` of a RunTrigger whose run to start now")
	addUpdateTemplatesFlag(command, &o.updateTemplates)
	flags.Var((*assignments)(&o.overrides.Labels), "label", "Give the run a label")
	addNameFlag(command, &o.overrides)
	addInputFlag(command, &o.overrides)
	addDryRunFlag(command, &o.overrides)
	flags.BoolVar(&o.resume, "resume", false, "Go on from the checkpoints of an earlier run of this name")
	flags.BoolVar(&o.fresh, "fresh", false, "Start over although an earlier run of this name has checkpoints")
	flags.BoolVar(&o.detach, "detach", false, "Return without following the run")
	p.addFormatFlag(command)
	must(command.RegisterFlagCompletionFunc("template", p.completeTemplates))
	must(command.RegisterFlagCompletionFunc("trigger", p.completeTriggers))
	command.MarkFlagsOneRequired("filename", "template", "trigger")
	command.MarkFlagsMutuallyExclusive("filename", "template", "trigger")
	command.MarkFlagsMutuallyExclusive("resume", "fresh")
	return command
}

func (o runOptions) reuse() operate.Reuse {
	switch {
	case o.resume:
		return operate.Continue
	case o.fresh:
		return operate.Discard
	default:
		return operate.FailIfExists
	}
}

// manifestToRun returns the run of the file, or else one of the template or the trigger.
func (p *plugin) manifestToRun(ctx context.Context, runs operate.Runs, namespace string, o runOptions) (*manifest.Manifest, error) {
	if o.template+o.trigger == "" {
		return p.readRun(o.file, o.overrides, runs.ForNewRun(ctx, namespace))
	}
	if o.overrides.Name == "" && o.reuse() != operate.FailIfExists {
		return nil, view.BadRequest("--resume and --fresh need the name of the earlier run, in --name")
	}
	if o.trigger != "" {
		return runs.ManifestOfTrigger(ctx, types.NamespacedName{Namespace: namespace, Name: o.trigger}, o.overrides)
	}
	return runs.ManifestOfTemplate(ctx, namespace, o.template, o.overrides)
}

func (p *plugin) run(ctx context.Context, o runOptions) error {
	runs, namespace, err := p.connect()
	if err != nil {
		return err
	}
	from, err := p.manifestToRun(ctx, runs, namespace, o)
	if err != nil {
		return err
	}
	from.Object.SetNamespace(cmp.Or(from.Run.Namespace, namespace))
	if asked := *p.kube.Namespace; asked != "" && asked != from.Object.GetNamespace() {
		return view.BadRequest("the file names the namespace %s, and --namespace names %s", from.Run.Namespace, asked)
	}
	if err := p.storeTemplates(ctx, runs, from.Object.GetNamespace(), from, o.updateTemplates); err != nil {
		return err
	}
	run, earlier, err := runs.Start(ctx, from, o.reuse())
	if err != nil {
		return err
	}
	if !earlier {
		fmt.Fprintf(p.progressOut(), "Run %s is created in namespace %s.\n", run.Name, run.Namespace)
	}
	// The store may know of an earlier run whose checkpoints have all gone.
	if earlier || o.fresh {
		// The earlier run has its own copies of templates, which neither a file with templates nor a fresh start means.
		usesTemplates := from.Graph == nil || len(from.Graph.Pinned.Templates) > 0
		entry := v1alpha1.Resume{Fresh: o.fresh, Refresh: usesTemplates && (o.fresh || len(from.Templates()) > 0)}
		if run, err = p.resumeEarlierWork(ctx, runs, run, entry); err != nil {
			return err
		}
	}
	return p.followAndExit(ctx, runs, run, o.detach)
}

// resumeEarlierWork answers the pause that an earlier run of this name has caused, if there is one.
func (p *plugin) resumeEarlierWork(ctx context.Context, runs operate.Runs, run *v1alpha1.WorkflowRun, entry v1alpha1.Resume) (*v1alpha1.WorkflowRun, error) {
	run, pauses, err := runs.Pauses(ctx, run)
	if err != nil {
		return nil, err
	}
	if pauses = operate.Choices(run, pauses); entry.Fresh {
		// Without such a pause there was no work to discard, and any other is the new run's own.
		pauses = slices.DeleteFunc(pauses, func(pause v1alpha1.Pause) bool {
			return pause.Reason != v1alpha1.ReasonCheckpointExists && pause.Reason != v1alpha1.ReasonQuarantined
		})
	}
	if len(pauses) == 0 {
		return run, nil
	}
	if entry.Pause, err = p.choose(pauses); err != nil {
		return nil, err
	}
	return p.answer(ctx, runs, run, operate.Resume{Entry: entry})
}
