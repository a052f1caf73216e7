// Package checks holds the rules of checks and of questions that send work back: what a refusal has found,
// whether a fix round follows, and whether a pass is still about the current files. It writes no events.
package checks

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// incidental matches what differs between two runs of a check that say the same.
var incidental = regexp.MustCompile(strings.Join([]string{
	`\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?)?`, // dates
	`\b\d{1,2}:\d\d:\d\d(?:[.,]\d+)?\b`, `\b[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?\b`,         // times
	`\b(?:\d+(?:\.\d+)? ?(?:[nµum]?s|secs?|seconds?|m|mins?|minutes?|h))+\b`, // durations
	`\b0x[0-9a-fA-F]+\b`, `\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b`, `(?:\blocalhost|\[[0-9a-f:]+\]):\d+`, // addresses
	`[^\s"']*/(?:tmp|temp)/[^\s"':]*`, `\btmp[._]?\w{6,}`, // temporary paths
}, "|"))

// normalize returns a message without its times, addresses and temporary paths.
func normalize(text string) string {
	return strings.Join(strings.Fields(incidental.ReplaceAllString(phrase.Printable(text), "…")), " ")
}

var lineNumbers = regexp.MustCompile(`(:\d+)+$`)

// Refuses reports whether a check's report is a refusal of the files. A crash, a timeout or a missing
// program is a fault of the check, and says nothing about them.
func Refuses(report *protocol.Report) bool {
	if report.Outcome == protocol.Failed {
		return report.ExitCode < protocol.ExitNotExecutable && report.ExitCode != protocol.ExitPause
	}
	// A script that reports a finding and forgets to fail has still found something.
	return len(report.Findings) > 0 && (report.Outcome == protocol.Succeeded || report.Outcome == protocol.BadOutputs)
}

// RefusalOf returns the findings of a check that refused. If it reported none, its log is the finding.
func RefusalOf(attempt *record.Attempt, report *protocol.Report) *record.Refused {
	refusal := &record.Refused{Task: attempt.Task, Attempt: attempt.ID}
	if len(report.Findings) == 0 {
		// Only half of the tail is used, since where the tail begins depends on the length of what is incidental.
		said := normalize(report.LogTail)
		if said = said[max(0, len(said)-protocol.MaxTailSize/2):]; said != "" {
			refusal.Fingerprint = content.Sum([]byte(said))
		}
		refusal.Findings = []protocol.Finding{{ID: fmt.Sprintf("log-%.8s", content.Sum([]byte(said))), Message: cmp.Or(report.LogTail, report.Message)}}
		return refusal
	}
	var said []string
	taken := map[string]int{}
	for _, finding := range report.Findings {
		// A finding stays the same one when the lines above it move.
		gist := lineNumbers.ReplaceAllString(normalize(finding.Location), "") + "\n" + normalize(finding.Message)
		if finding.ID == "" {
			finding.ID = fmt.Sprintf("f-%.8s", content.Sum(fmt.Appendf(nil, "%s\n%d", gist, taken[gist])))
			taken[gist]++
		}
		refusal.Findings, said = append(refusal.Findings, finding), append(said, finding.ID+"\n"+gist)
	}
	slices.Sort(said)
	refusal.Fingerprint = content.Sum([]byte(strings.Join(said, "\x00")))
	return refusal
}

// Findings yields the findings that are open or deferred, each with the step that found it.
func Findings(v *run.Loaded) iter.Seq2[*record.Finding, *graph.Step] {
	return func(yield func(*record.Finding, *graph.Step) bool) {
		for _, step := range v.Judges(v.Accepted, v.State.HasFindings) {
			for _, task := range v.State.Step(step.Name).Tasks {
				for _, finding := range task.Review.Findings {
					if finding.Stands() && !yield(finding, step) {
						return
					}
				}
			}
		}
	}
}

// FixerOf returns the step that is to mend a finding of a check, or "" if there is none.
func FixerOf(finding *record.Finding, check *graph.Step) string {
	if finding.Fix != "" || check.Check == nil || len(check.Check.Fix) == 0 {
		return check.Fixer(finding.Fix)
	}
	return check.Fixer(check.Check.Fix[0])
}

// FindingsFor returns the open findings that a task or a group around it has to mend, or has reported itself.
func FindingsFor(v *run.View, id record.TaskID) []protocol.OpenFinding {
	var open []protocol.OpenFinding
	for finding, check := range Findings(v.Loaded) {
		told := finding.OpenFinding
		told.Fix = FixerOf(finding, check)
		if finding.State == v1alpha1.FindingOpen && (taskpath.Covers(told.Fix, id.Step) || told.Check == id.As(record.RoleStep).String()) {
			open = append(open, told)
		}
	}
	return open
}

// Deferrable returns the ids of a step's findings that a resume may defer.
func Deferrable(v *run.View, step string) []string {
	var ids []string
	for finding, check := range Findings(v.Loaded) {
		if check.Name == step && finding.State == v1alpha1.FindingOpen && finding.Deferrable {
			ids = append(ids, finding.ID)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// listFindings returns the first few findings as the details of a pause.
func listFindings(findings []*record.Finding) string {
	var lines strings.Builder
	for _, finding := range findings[:min(len(findings), phrase.MaxNames)] {
		message, _, _ := strings.Cut(strings.TrimSpace(finding.Message), "\n")
		fmt.Fprintf(&lines, "\n- %s: %s", strings.TrimSpace(finding.ID+" "+phrase.Clip(finding.Location, phrase.MaxCause/8)), phrase.Clip(message, phrase.MaxCause/4))
	}
	if len(findings) > phrase.MaxNames {
		fmt.Fprintf(&lines, "\n- and %d more", len(findings)-phrase.MaxNames)
	}
	return lines.String()
}
