package engine

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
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

// essence returns a message without what is incidental to it.
func essence(text string) string {
	return strings.Join(strings.Fields(incidental.ReplaceAllString(printable(text), "…")), " ")
}

var lineNumbers = regexp.MustCompile(`(:\d+)+$`)

// refusalOf returns the findings of a check that refused, which are its log if it reported none.
func refusalOf(attempt *record.Attempt, report *protocol.Report) *record.Refused {
	refusal := &record.Refused{Task: attempt.Task, Attempt: attempt.ID}
	if len(report.Findings) == 0 {
		// Where the tail of a long log begins depends on how long its incidentals are.
		said := essence(report.LogTail)
		if said = said[max(0, len(said)-protocol.MaxTailSize/2):]; said != "" {
			refusal.Fingerprint = content.Sum([]byte(said))
		}
		refusal.Findings = []protocol.Finding{{ID: fmt.Sprintf("log-%.8s", content.Sum([]byte(said))), Message: cmp.Or(report.LogTail, report.Message)}}
		return refusal
	}
	var said []string
	taken := map[string]int{}
	for _, finding := range report.Findings {
		// A finding is the same one when the lines above it have moved.
		gist := lineNumbers.ReplaceAllString(essence(finding.Location), "") + "\n" + essence(finding.Message)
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

// findings yields those that are open or deferred, each with the step that found it.
func (d *decision) findings() iter.Seq2[*record.Finding, *graph.Step] {
	return func(yield func(*record.Finding, *graph.Step) bool) {
		if d.accepted == nil {
			return
		}
		for _, step := range d.accepted.Judges {
			for _, task := range d.state.Step(step.Name).Tasks {
				for _, finding := range task.Review.Findings {
					if (finding.State == v1alpha1.FindingOpen || finding.State == v1alpha1.FindingDeferred) && !yield(finding, step) {
						return
					}
				}
			}
		}
	}
}

// fixerOf returns the step that is to mend a finding of a check, or nothing if none is.
func fixerOf(finding *record.Finding, check *graph.Step) string {
	if finding.Fix != "" || check.Check == nil || len(check.Check.Fix) == 0 {
		return finding.Fix
	}
	return check.Check.Fix[0]
}

// findingsFor returns the open findings that a task has to mend, or has reported itself.
func (d *decision) findingsFor(id record.TaskID) []protocol.OpenFinding {
	var open []protocol.OpenFinding
	for finding, check := range d.findings() {
		told := finding.OpenFinding
		told.Fix = fixerOf(finding, check)
		if finding.State == v1alpha1.FindingOpen && (told.Fix == id.Step || told.Check == id.As(record.RoleStep).String()) {
			open = append(open, told)
		}
	}
	return open
}

func (d *decision) findingStatus() []v1alpha1.Finding {
	var shown []v1alpha1.Finding
	for finding, check := range d.findings() {
		shown = append(shown, v1alpha1.Finding{
			ID: finding.ID, Check: finding.Check, State: finding.State, Deferrable: finding.Deferrable, Reports: count32(finding.Reports),
			Location: clip(printable(finding.Location), maxCause/4), Message: clip(printable(finding.Message), maxCause),
			Fix: clip(printable(fixerOf(finding, check)), maxCause/4),
		})
		if len(shown) == maxFindings {
			break
		}
	}
	return shown
}

// tellFindings returns the first few findings as the details of a pause.
func tellFindings(findings []*record.Finding) string {
	var lines strings.Builder
	for _, finding := range first(findings, maxNames) {
		message, _, _ := strings.Cut(strings.TrimSpace(finding.Message), "\n")
		fmt.Fprintf(&lines, "\n- %s: %s", strings.TrimSpace(finding.ID+" "+clip(finding.Location, maxCause/8)), clip(message, maxCause/4))
	}
	if len(findings) > maxNames {
		fmt.Fprintf(&lines, "\n- and %d more", len(findings)-maxNames)
	}
	return lines.String()
}

// deferrable returns the ids of a step's findings that a resume may defer.
func (d *decision) deferrable(step string) []string {
	var ids []string
	for finding, check := range d.findings() {
		if check.Name == step && finding.State == v1alpha1.FindingOpen && finding.Deferrable {
			ids = append(ids, finding.ID)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func (d *decision) answerByDeferral(ids []string, step *graph.Step, release *record.Released) *refusal {
	allowed := d.deferrable(step.Name)
	for _, id := range ids {
		if !slices.Contains(allowed, id) {
			return inapplicable("Step %s has no open finding %q that it marked deferrable. Those that it has: %s", step.Name, id, cmp.Or(list(allowed), "none"))
		}
	}
	release.Defer = ids
	if len(d.changed(step.Name)) > 0 {
		return nil
	}
	// A refusal of which nothing is left stands as a pass, with no need to judge again.
	release.Tasks = slices.DeleteFunc(release.Tasks, func(id record.TaskID) bool {
		return refused(d.state.Task(id)) && !slices.ContainsFunc(d.state.Task(id.As(record.RoleStep)).Review.Outstanding(),
			func(finding *record.Finding) bool { return !finding.Deferrable || !slices.Contains(ids, finding.ID) })
	})
	return nil
}

// waysPastFindings returns the resumes that suit a check's findings, beside judging again.
func (d *decision) waysPastFindings(step *graph.Step) []wayOn {
	var ways []wayOn
	var fixers []string
	for finding, check := range d.findings() {
		if fixer := fixerOf(finding, check); check == step && finding.Latest && fixer != "" && !d.canFix(step, fixer) && !slices.Contains(fixers, fixer) {
			fixers = append(fixers, fixer)
		}
	}
	for _, fixer := range first(fixers, maxNames) {
		ways = append(ways, wayOn{"run again from " + fixer + ", with the findings", v1alpha1.Resume{From: fixer}})
	}
	if ids := first(d.deferrable(step.Name), maxFindings); len(ids) > 0 {
		ways = append(ways, wayOn{"accept the deferrable findings", v1alpha1.Resume{Defer: ids}})
	}
	return ways
}
