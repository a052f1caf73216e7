package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status RUN [STEP]",
		Short: "Show where a run stands, and the ways on",
		Long: `Show a run's outcome, spec revision, steps, outputs, failed tests, summaries, spend, notes, findings and gaps, and
each pause with its cause and commands. Of a group's items it lists those that run or are paused. With the path of
a group or an item, list all steps in that with their tests and summaries, and nothing else.`,
		Example: `  kubectl reprise status release
  kubectl reprise status release -o json
  kubectl reprise status screen 'sample[s1]'`,
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeArguments(p.completeRuns, p.completeSteps),
		RunE: p.onRun(func(ctx context.Context, t target, args []string) error { return p.status(ctx, t, optional(args)) }),
	}
	p.addFormatFlag(command)
	return command
}

func (p *plugin) status(ctx context.Context, t target, path string) error {
	if path != "" {
		steps, err := t.StepsAt(ctx, t.key, path)
		if err != nil {
			return err
		}
		var reports *view.Reports
		if p.format == "" {
			reports, err = t.Reports(ctx, t.key, path)
		}
		return cmp.Or(show(p, steps, func(w io.Writer, steps []v1alpha1.StepStatus) {
			printTable(w, stepRows(steps))
			printReports(w, reports)
		}), err)
	}
	status, err := t.StatusWithAllPauses(ctx, t.key)
	if err != nil {
		return err
	}
	return show(p, status, printStatus)
}

func printOutputs(w io.Writer, status *view.Status) {
	if len(status.Outputs) == 0 {
		return
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(status.Outputs)) {
		rows = append(rows, []string{"  " + name + ":", shortJSON(status.Outputs[name])})
	}
	fmt.Fprintln(w, "\nOutputs:")
	printTable(w, rows)
}

func printStatus(w io.Writer, status *view.Status) {
	printOutcome(w, status)
	if facts := factRows(status); len(facts) > 0 {
		fmt.Fprintln(w)
		printTable(w, facts)
	}
	if len(status.Steps) > 0 {
		fmt.Fprintln(w)
		printTable(w, stepRows(status.Steps))
	}
	if status.Unlisted > 0 {
		fmt.Fprintf(w, "%d more steps are not listed.\n", status.Unlisted)
	}
	printOutputs(w, status)
	printReports(w, status.Reports)
	printEvidence(w, status)
	printAnchors(w, status.Anchors)
	printHooks(w, status.Hooks)
	printShells(w, status.Debug)
	if len(status.Notes) > 0 {
		fmt.Fprintln(w, "\nNotes:")
	}
	for _, note := range status.Notes {
		fmt.Fprintf(w, "  %s:\n%s\n", oneLine(strings.TrimSpace(cmp.Or(note.Step, "run")+" "+byline(note.By))), indent("    ", note.Text))
	}
	if len(status.Resumes) > 0 {
		fmt.Fprintln(w, "\nResumes:")
	}
	for _, verdict := range status.Resumes {
		fmt.Fprintf(w, "  %s: %s. %s\n", oneLine(verdict.Pause+" "+byline(verdict.By)), verdict.Reason, oneLine(verdict.Message))
	}
	printPauses(w, status)
}

func printEvidence(w io.Writer, status *view.Status) {
	if len(status.Findings) > 0 {
		fmt.Fprintln(w, "\nFindings:")
	}
	for _, finding := range status.Findings {
		title := fmt.Sprintf("%s (%s, from %s)", finding.ID, finding.State, finding.Check)
		if finding.Location != "" {
			title += " at " + finding.Location
		}
		fmt.Fprintf(w, "  %s:\n%s\n", oneLine(title), indent("    ", finding.Message))
	}
	if len(status.Gaps) > 0 {
		fmt.Fprintln(w, "\nChanged since a check passed:")
	}
	for _, gap := range status.Gaps {
		fmt.Fprintf(w, "  %s: %s\n", gap.Check, andMore(gap.Paths, int(gap.PathCount)))
	}
}

func printAnchors(w io.Writer, anchors []v1alpha1.AnchorStatus) {
	if len(anchors) == 0 {
		return
	}
	rows := [][]string{{"ANCHOR", "RECORDED", "LAST READ", "AGE"}}
	for _, anchor := range anchors {
		read := anchor.Read
		if anchor.Error != "" {
			read = "unreadable: " + anchor.Error
		} else if anchor.Drifted {
			read += " (moved)"
		}
		rows = append(rows, []string{anchor.Name, anchor.Recorded, read, age(anchor.ReadAt.Time)})
	}
	fmt.Fprintln(w)
	printTable(w, rows)
}

func printHooks(w io.Writer, hooks []v1alpha1.HookStatus) {
	if len(hooks) == 0 {
		return
	}
	rows := [][]string{{"HOOK", "DELIVERED", "PENDING", "DROPPED", "ERROR"}}
	for _, hook := range hooks {
		rows = append(rows, []string{hook.Name, strconv.Itoa(int(hook.Delivered)), strconv.Itoa(int(hook.Pending)), strconv.Itoa(int(hook.Dropped)), orDash(hook.Error)})
	}
	fmt.Fprintln(w)
	printTable(w, rows)
}

func byline(by string) string {
	if by == "" {
		return ""
	}
	return "(by " + by + ")"
}

func headline(status *view.Status) string {
	line := fmt.Sprintf("Run %s: %s", status.Name, status.Phase)
	if status.Reason != "" {
		line += " (" + string(status.Reason) + ")"
	}
	return line
}

func printOutcome(w io.Writer, status *view.Status) {
	fmt.Fprintln(w, headline(status))
	if status.Message != "" {
		fmt.Fprintln(w, indent("  ", status.Message))
	}
	if status.Outdated {
		fmt.Fprintln(w, "  The manager has not seen the latest spec yet.")
	}
}

func factRows(status *view.Status) [][]string {
	rows := [][]string{{"Namespace:", status.Namespace}}
	add := func(name, value string) {
		if value != "" {
			rows = append(rows, []string{name + ":", value})
		}
	}
	if status.Trigger != "" {
		add("Trigger", status.Trigger)
	}
	if lineage := status.Lineage; lineage != nil {
		add("Parent", fmt.Sprintf("%s (%s, depth %d)", lineage.Parent, lineage.Mode, lineage.Depth))
	}
	var templates []string
	for _, template := range status.Templates {
		if templates = append(templates, template.Name); template.Changed {
			templates[len(templates)-1] += " (changed since the run read it)"
		}
	}
	add("Templates", strings.Join(templates, ", "))
	add("Holds locks", describeLocks(status.Locks, v1alpha1.LockHeld))
	add("Waits for locks", describeLocks(status.Locks, v1alpha1.LockWaiting))
	if status.Revision > 0 {
		add("Spec revision", strconv.Itoa(int(status.Revision)))
	}
	if status.StartedAt != nil {
		add("Started", age(status.StartedAt.Time)+" ago")
	}
	if status.FinishedAt != nil {
		add("Finished", age(status.FinishedAt.Time)+" ago")
	}
	var meters []string
	for _, meter := range slices.Sorted(maps.Keys(status.Spend)) {
		meters = append(meters, strings.TrimSuffix(meter+" "+status.Spend[meter]+" of "+status.Budget[meter], " of "))
	}
	add("Spend", strings.Join(meters, ", "))
	add("Progress", status.Progress)
	add("Remaining", strings.Join(status.Remaining, ", "))
	return rows
}

func stepRows(steps []v1alpha1.StepStatus) [][]string {
	rows := [][]string{{"STEP", "PHASE", "ATTEMPTS", "RESULT"}}
	top := graph.MaxDepth
	for _, step := range steps {
		top = min(top, view.Depth(step.Name))
	}
	for _, step := range steps {
		rows = append(rows, []string{strings.Repeat("  ", max(0, view.Depth(step.Name)-top)) + step.Name, stepPhase(step), strconv.Itoa(int(step.Attempts)), stepResult(step)})
	}
	return rows
}

func stepResult(step v1alpha1.StepStatus) string {
	switch {
	case len(step.ChangedBy) > 0:
		return orDash(step.Result) + " (files changed by " + strings.Join(step.ChangedBy, ", ") + ")"
	case step.Source != "":
		return fmt.Sprintf("%s from %s", step.Result, step.Source)
	case step.Items != nil && step.Items.Memoized > 0:
		return fmt.Sprintf("%s (%d of its items Memoized)", step.Result, step.Items.Memoized)
	default:
		return orDash(step.Result)
	}
}

func stepPhase(step v1alpha1.StepStatus) string {
	switch items := step.Items; {
	case items == nil:
		return string(step.Phase)
	case items.Failed > 0:
		return fmt.Sprintf("%s (%d/%d items, %d failed)", step.Phase, items.Done, items.Total, items.Failed)
	default:
		return fmt.Sprintf("%s (%d/%d items)", step.Phase, items.Done, items.Total)
	}
}

func printPauses(w io.Writer, status *view.Status) {
	for _, pause := range status.Pauses {
		fmt.Fprintf(w, "\nPause %s: %s, for %s", pause.ID, pause.Reason, age(pause.Since.Time))
		if pause.Until != nil {
			fmt.Fprintf(w, ", until %s", pause.Until.Local().Format(time.RFC3339))
		}
		fmt.Fprintf(w, "\n%s\n", indent("  ", pause.Message))
		for _, command := range pause.Commands {
			fmt.Fprintf(w, "  To %s:\n    %s\n", oneLine(command.Description()), command.Run)
		}
		if pause.Debug != "" {
			fmt.Fprintf(w, "  To open a shell in it:\n    %s\n", pause.Debug)
		}
		if len(pause.Commands) == 0 && pause.Reason != v1alpha1.ReasonQuarantined {
			fmt.Fprintf(w, "  To answer it, add the options that it needs to:\n    kubectl reprise resume %s -n %s --pause %s\n", status.Name, status.Namespace, pause.ID)
		}
	}
	if plan := status.Plan; plan != nil {
		fmt.Fprintf(w, "\nA resume would reuse %d and run %d of the steps. To see which, and why:\n  kubectl reprise resume %s -n %s --inspect\n",
			plan.ReuseCount, plan.RunCount, status.Name, status.Namespace)
		printChoices(w, plan.Choices)
	}
}
