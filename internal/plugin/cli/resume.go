package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

type resumeOptions struct {
	entry           v1alpha1.Resume
	step, selector  string
	importSource    string
	importItem      string
	importFiles     string
	importOutputs   assignments
	file            string
	overrides       manifest.Overrides
	updateTemplates bool
	inspect, detach bool
}

func (p *plugin) resumeCommand() *cobra.Command {
	var o resumeOptions
	command := &cobra.Command{
		Use:   "resume (RUN | -l SELECTOR)",
		Short: "Answer a pause and follow the run",
		Long: `Answer a run's open pause, wait for the verdict, and follow the run until it pauses again or ends.
With no option the paused step runs again, or a suspension ends. A rejected resume gives exit code 65.
A STEP is a path, such as sample[s1]/align. With -l, answer the pause of each matching run, and follow none.`,
		Example: `  kubectl reprise resume release
  kubectl reprise resume approval --choice ship --note "read the diff"
  kubectl reprise resume release --inspect -f release.yaml
  kubectl reprise resume release --adopt -f release.yaml
  kubectl reprise resume screen --step sample/align --all-items
  kubectl reprise resume -l study=liver --refresh`,
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeArguments(p.completeRuns),
		RunE: func(command *cobra.Command, args []string) error {
			if (len(args) == 0) == (o.selector == "") {
				return view.BadRequest("name a run, or select several with -l")
			} else if o.selector != "" {
				return p.resumeSelected(command.Context(), &o)
			}
			return p.onRun(func(ctx context.Context, t target, _ []string) error { return p.resume(ctx, t, &o) })(command, args)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&o.selector, "selector", "l", "", "Resume each run with these `LABELS`, as in kubectl get")
	flags.StringVar(&o.entry.Pause, "pause", "", "The `ID` of the pause to answer, if several are open")
	flags.StringVar(&o.step, "step", "", "Answer the pause of this `STEP`, or inside this group or item")
	flags.BoolVar(&o.inspect, "inspect", false, "Read the anchors, and print what would be reused and run, and why; resume nothing")
	flags.StringVarP(&o.file, "filename", "f", "", "Give the run the workflow in this `FILE`")
	addInputFlag(command, &o.overrides)
	addUpdateTemplatesFlag(command, &o.updateTemplates)
	flags.BoolVar(&o.entry.Refresh, "refresh", false, "Read the run's templates again, and judge what has changed like an edit")
	flags.BoolVar(&o.entry.AllItems, "all-items", false, "Also resume the other items that paused at this step for the same reason")
	flags.BoolVar(&o.entry.Adopt, "adopt", false, "Accept an edit that discards finished or running work")
	flags.BoolVar(&o.entry.AcceptDrift, "accept-drift", false, "Go on although an anchor, such as the branch's head, has moved")
	flags.StringVar(&o.entry.From, "from", "", "Run again from this `STEP`")
	flags.BoolVar(&o.entry.Fresh, "fresh", false, "Start over; history, spend and the record of effects stay")
	flags.BoolVar(&o.entry.EmptyServices, "empty-services", false, "Go on although services have lost what earlier steps left in them")
	flags.BoolVar(&o.entry.KeepFiles, "keep-files", false, "Continue from the files that the paused attempt saved last")
	flags.Var((*paths)(&o.entry.Repeat), "repeat", "Let the effect of this `STEP` run once more")
	flags.StringArrayVar(&o.entry.Skip, "skip", nil, "Go on without the failed step or item at this `PATH`; repeat the flag for several")
	flags.Var(optionalQuantity{&o.entry.Memory}, "memory", "Run the paused step again with this `LIMIT` of memory, such as 8Gi")
	flags.StringVar(&o.entry.Prefer, "prefer", "", "The `STEP` whose side wins a workspace conflict")
	flags.StringVar(&o.entry.Choice, "choice", "", "The `CHOICE` that answers a question")
	flags.StringVar(&o.entry.Answer, "answer", "", "The `TEXT` that answers a question")
	flags.StringSliceVar(&o.entry.Defer, "defer", nil, "Accept the deferrable finding with this `ID`")
	flags.StringVar(&o.importSource, "import", "", "Say that the paused step was done elsewhere, at this `SOURCE`")
	flags.StringVar(&o.importItem, "import-item", "", "The `KEY` of the imported item, if several are held")
	flags.Var(&o.importOutputs, "import-output", "An output of the imported step, as the step would write it")
	flags.StringVar(&o.importFiles, "import-files", "", "A local `FOLDER` or file to lay over the imported step's input files")
	flags.BoolVar(&o.entry.Abandon, "abandon", false, "Stop the run's pods and end it for good")
	flags.StringVar(&o.entry.Note, "note", "", "Keep this `TEXT` in the record, and give it to later attempts")
	flags.StringVar(&o.entry.By, "by", "", "The `NAME` of who asks; the default is your user name in the cluster")
	flags.StringVar(&o.entry.Group, "group", "", "The `GROUP` that makes you an approver; the default is the first of yours that does")
	flags.BoolVar(&o.detach, "detach", false, "Return after the verdict")
	p.addFormatFlag(command)
	command.MarkFlagsMutuallyExclusive("pause", "step")
	for _, flag := range []string{"pause", "filename", "import-files"} {
		command.MarkFlagsMutuallyExclusive("selector", flag)
	}
	for _, flag := range []string{"step", "from", "repeat", "skip", "prefer"} {
		must(command.RegisterFlagCompletionFunc(flag, p.completeSteps))
	}
	must(command.RegisterFlagCompletionFunc("pause", p.completePauses))
	return command
}

// request returns the resume that the options call for, less its pause and its edit.
func (o *resumeOptions) request() (resume operate.Resume, err error) {
	resume.Entry = o.entry
	switch {
	case o.importSource == "" && (o.importOutputs != nil || o.importItem != "" || o.importFiles != ""):
		return resume, view.BadRequest("--import-output needs --import, and so do --import-item and --import-files")
	case o.file == "" && o.overrides.Inputs != nil:
		return resume, view.BadRequest("--input needs the run's file, with -f")
	case o.importSource != "":
		resume.Entry.Import = &v1alpha1.Import{Source: o.importSource, Item: o.importItem, Outputs: map[string]apiextensionsv1.JSON{}}
		for name, text := range o.importOutputs {
			resume.Entry.Import.Outputs[name] = apiextensionsv1.JSON{Raw: expr.Encode(text)}
		}
	}
	return resume, nil
}

// readEdit adds the workflow of the file to a resume. The run reads templates again if the file holds some.
func (p *plugin) readEdit(ctx context.Context, t target, run *v1alpha1.WorkflowRun, o *resumeOptions, resume *operate.Resume) error {
	cluster, err := t.ForEdit(ctx, run, resume.Entry.Refresh)
	if err == nil {
		resume.Edit, err = p.readRun(o.file, manifest.Overrides{Name: run.Name, Inputs: o.overrides.Inputs, DryRun: dryRunOf(run)}, cluster)
	}
	if err == nil && len(resume.Edit.Templates()) > 0 && !resume.Entry.Abandon {
		resume.Entry.Refresh = true
	}
	return err
}

// dryRunOf keeps a dry run one, although its file may not say so.
func dryRunOf(run *v1alpha1.WorkflowRun) *bool {
	if run.Spec.DryRun {
		return new(true)
	}
	return nil
}

func (p *plugin) resume(ctx context.Context, t target, o *resumeOptions) error {
	resume, err := o.request()
	if err != nil {
		return err
	}
	run, err := t.Existing(ctx, t.key)
	if err == nil && o.file != "" {
		err = p.readEdit(ctx, t, run, o, &resume)
	}
	if err != nil {
		return err
	}
	run, pauses, err := t.Pauses(ctx, run)
	if err != nil {
		return err
	}
	if named := o.entry.Pause != "" || o.step != ""; named || len(pauses) > 0 || !o.inspect {
		if resume.Entry.Pause, err = p.findPause(run, pauses, o); err != nil {
			return err
		}
	}
	if item := view.TaskNamed(o.step); resume.Entry.Import != nil && slices.ContainsFunc(pauses, func(pause v1alpha1.Pause) bool { return pause.Step == item.Step }) {
		resume.Entry.Import.Item = cmp.Or(o.importItem, item.Item) // --step names an item of a step that is no group
	}
	if o.inspect {
		return p.inspect(ctx, t, run, resume)
	}
	if resume.Edit != nil {
		if err := p.storeTemplates(ctx, t.Runs, run.Namespace, resume.Edit, o.updateTemplates); err != nil {
			return err
		}
	}
	if o.importFiles != "" {
		if resume.Entry.Import.Files, err = t.Upload(ctx, run, o.importFiles); err != nil {
			return err
		}
	}
	if run, err = p.answer(ctx, t.Runs, run, resume); err != nil {
		return err
	}
	return p.followAndExit(ctx, t.Runs, run, o.detach)
}

// answer resumes a run in the user's name, and tells the verdict.
func (p *plugin) answer(ctx context.Context, runs operate.Runs, run *v1alpha1.WorkflowRun, resume operate.Resume) (*v1alpha1.WorkflowRun, error) {
	run, message, err := runs.Resume(ctx, run, resume)
	if err == nil {
		fmt.Fprintf(p.progressOut(), "Pause %s is answered. %s\n", resume.Entry.Pause, message)
	}
	return run, err
}
