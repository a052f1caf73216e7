// Package status renders a run's status. It is a function of its input alone: it asks for no facts, sets no
// timers and writes no events.
package status

import (
	"maps"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/anchors"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/hooks"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Bounds on the lists in status.
const (
	maxPauses      = 10
	maxVerdicts    = 10
	maxNotes       = 10
	maxSteps       = 200
	maxFindings    = 20
	maxDifferences = 20
	maxMeters      = 64
)

// Input is all that a status is made from.
type Input struct {
	*run.Loaded
	Object *v1alpha1.WorkflowRun
	Now    time.Time
	Activity
	Forecast
	// Purged is the condition of that name, or nil.
	Purged *metav1.Condition
	Shells []v1alpha1.DebugStatus
}

// Activity is what the run is doing after a decision.
type Activity struct {
	// Moving says that something runs, or will without a resume or a wake-up.
	Moving bool
	// Undecided says that a resume or an edit waits for facts before it can be judged.
	Undecided bool
	// Starting holds the steps that wait for a pod.
	Starting   []string
	Waits      run.Waits
	StoreFault string
	// Items counts the items of each fan-out that is under way.
	Items map[string]*v1alpha1.ItemCounts
	// Outputs holds the values of the run's outputs, once its steps have ended.
	Outputs map[string]apiextensionsv1.JSON
}

// Forecast is the part of status that takes facts to work out.
type Forecast struct {
	Plan *v1alpha1.Plan
	// Pauses holds those that ListedPauses chooses, with their commands.
	Pauses    []v1alpha1.Pause
	Gaps      []v1alpha1.Gap
	Templates []v1alpha1.TemplateStatus
}

// Render returns the status, less the head of the journal, which is not yet written.
func (in Input) Render() v1alpha1.WorkflowRunStatus {
	status := v1alpha1.WorkflowRunStatus{
		ObservedGeneration: in.Object.Generation, Revision: in.State.Revision, StartedAt: v1alpha1.Timestamp(in.State.StartedAt),
		Plan: in.Plan, Pauses: in.Pauses, UnlistedPauses: int32(len(in.State.Pauses) - len(in.Pauses)), Gaps: in.Gaps, Templates: in.Templates,
		Spend: in.spend(), Lineage: in.lineage(), Findings: in.findings(), Supersede: in.Supersede(in.Object), Locks: in.locks(),
		Debug:   in.Shells,
		Anchors: anchors.Status(in.State, in.Accepted), AnchorsReadFor: in.State.AnchorsReadFor, Hooks: hooks.Status(in.State, in.Accepted),
	}
	for _, verdict := range listedVerdicts(in.State.Verdicts, in.Object.Spec.Resume, func(v *record.Judged) string { return v.Entry.Pause }) {
		status.Resumes = append(status.Resumes, v1alpha1.Verdict{
			Pause: verdict.Entry.Pause, Accepted: verdict.Accepted(), Reason: verdict.Reason, Message: verdict.Message, By: verdict.Entry.By,
		})
	}
	status.Reports = in.State.Reports
	for _, note := range in.State.Notes[max(0, len(in.State.Notes)-maxNotes):] {
		status.Notes = append(status.Notes, v1alpha1.Note{Step: note.Step, By: note.By, Text: phrase.Excerpt(note.Text, phrase.MaxCause)})
	}
	if in.State.Succeeded() {
		status.Outputs = in.Outputs
	}
	in.addSteps(&status)
	in.summary().apply(&status, in.Object, in.Now)
	setPurged(&status, in.Purged, in.Now)
	if status.Phase.Finished() {
		status.FinishedAt, status.CurrentStep = v1alpha1.Timestamp(in.State.FinishedAt), ""
	}
	return status
}

// PauseOf returns an open pause as status shows it, without its commands.
func PauseOf(pause *record.Pause) v1alpha1.Pause {
	lines := []string{pause.Message}
	for _, approval := range pause.Approvals {
		lines = append(lines, phrase.Printable(strings.TrimSpace(approval.By+" has answered "+approval.Choice)+"."))
	}
	message := strings.Join(lines, "\n")
	cause, details, _ := strings.Cut(message, "\n")
	return v1alpha1.Pause{
		ID: pause.ID, Reason: pause.Reason, Class: pause.Reason.Class(), Step: pause.Step, Message: message,
		Cause: cause, Details: details, Since: *v1alpha1.Timestamp(pause.Since), Until: v1alpha1.Timestamp(pause.Until),
		Approvers: pause.Approvers, Approvals: pause.Approvals,
	}
}

func (in Input) spend() map[string]string {
	if in.State.StartedAt.IsZero() {
		return nil
	}
	spend := map[string]string{}
	for _, meter := range append([]string{protocol.TimeMeter}, slices.Sorted(maps.Keys(in.State.Spend))...) {
		if len(spend) < maxMeters {
			spend[meter] = graph.Amount(meter, in.State.Spent(meter, in.Now))
		}
	}
	return spend
}

func (in Input) lineage() *v1alpha1.Lineage {
	fork := in.State.Fork
	if fork == nil {
		return nil
	}
	lineage := &v1alpha1.Lineage{Parent: fork.Parent, Mode: fork.Mode, Depth: fork.Depth}
	if compared := in.State.Comparison; compared != nil && in.State.Succeeded() {
		lineage.Identical, lineage.Differences = new(len(compared.Differences) == 0), compared.Differences[:min(len(compared.Differences), maxDifferences)]
	}
	return lineage
}

func (in Input) findings() (shown []v1alpha1.Finding) {
	for finding, check := range checks.Findings(in.Loaded) {
		shown = append(shown, v1alpha1.Finding{
			ID: finding.ID, Check: finding.Check, State: finding.State, Deferrable: finding.Deferrable, Reports: int32(finding.Reports),
			Location: phrase.Excerpt(finding.Location, phrase.MaxCause/4), Message: phrase.Excerpt(finding.Message, phrase.MaxCause),
			Fix: phrase.Excerpt(checks.FixerOf(finding, check), phrase.MaxCause/4),
		})
		if len(shown) == maxFindings {
			break
		}
	}
	return shown
}
