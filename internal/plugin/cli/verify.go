package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify RUN",
		Short: "Check all that a run has stored, and print its ledger",
		Long: `Read a run's checkpoints and every output, log and snapshot, and check each by its digest. Print who
produced each, from which image and why. Missing or altered data gives exit code 1.`,
		Example: `  kubectl reprise verify release
  kubectl reprise verify release -o json`,
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeArguments(p.completeRuns),
		RunE: p.onRun(func(ctx context.Context, t target, _ []string) error {
			report, err := t.Verify(ctx, t.key)
			if err != nil {
				return err
			}
			return cmp.Or(show(p, report, printVerifyReport), differsIf(len(report.Damage) > 0))
		}),
	}
	p.addFormatFlag(command)
	return command
}

func printVerifyReport(w io.Writer, report *view.VerifyReport) {
	artifacts := 0
	for _, producer := range report.Producers {
		printProducer(w, producer)
		artifacts += len(producer.Artifacts)
	}
	for _, aside := range report.SetAside {
		fmt.Fprintln(w, "Set aside by a resume:", oneLine(aside))
	}
	if len(report.Damage) == 0 {
		fmt.Fprintf(w, "Run %s is intact: %d outputs, logs and snapshots, up to checkpoint %d.\n", report.Run, artifacts, report.Checkpoints)
		return
	}
	fmt.Fprintf(w, "Run %s is damaged:\n", report.Run)
	for _, damage := range report.Damage {
		fmt.Fprintln(w, " ", oneLine(damage))
	}
}

func printProducer(w io.Writer, producer *view.Producer) {
	title := strings.TrimSpace(producer.Name + " " + producer.Shell)
	if producer.Attempt > 0 {
		title += fmt.Sprint(", attempt ", producer.Attempt)
	}
	if title += ": " + producer.Outcome; producer.ExitCode != nil {
		title += fmt.Sprint(", exit code ", *producer.ExitCode)
	}
	fmt.Fprintln(w, oneLine(title))
	if producer.Foreign {
		fmt.Fprintln(w, "  not produced by this run; its source is", oneLine(producer.Source))
	}
	if producer.Pod != "" {
		times := producer.StartedAt.Local().Format(time.RFC3339)
		if !producer.EndedAt.IsZero() {
			times += " for " + producer.EndedAt.Sub(producer.StartedAt).String()
		}
		fmt.Fprintf(w, "  %s, spec revision %d, pod %s on %s\n", times, producer.Revision, producer.Pod, orDash(producer.Node))
	}
	if producer.Pod != "" || producer.Image != "" {
		fmt.Fprintln(w, "  image", cmp.Or(producer.Image, "not recorded"))
	}
	for _, key := range slices.Sorted(maps.Keys(producer.Records)) {
		fmt.Fprintln(w, "  record", oneLine(key+"="+producer.Records[key]))
	}
	if len(producer.ChangedBy) > 0 {
		fmt.Fprintln(w, "  made from files that were changed in a debug shell by", oneLine(strings.Join(producer.ChangedBy, ", ")))
	}
	if len(producer.JoinedBy) > 0 {
		fmt.Fprintln(w, "  its pod was joined by", oneLine(strings.Join(producer.JoinedBy, ", ")))
	}
	if resume := producer.Resume; resume != nil {
		fmt.Fprintln(w, " ", oneLine(fmt.Sprintf("after the resume of %s (%s) %s %s", resume.Pause, resume.Reason, byline(resume.By), resume.Note)))
	}
	var rows [][]string
	for _, artifact := range producer.Artifacts {
		row := []string{"", string(artifact.Kind) + " " + artifact.Name, fmt.Sprint(artifact.Size, " B"), "sha256:" + string(artifact.Digest)}
		if artifact.Secret {
			row[2], row[3] = "-", "(secret)"
		}
		if artifact.Damage != "" {
			row[2] = "DAMAGED"
		}
		rows = append(rows, row)
	}
	printTable(w, rows)
	fmt.Fprintln(w)
}
