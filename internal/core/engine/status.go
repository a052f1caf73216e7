package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Bounds on the lists in status.
const (
	maxPauses      = 10
	maxVerdicts    = 10
	maxNotes       = 10
	maxSteps       = 200
	maxFindings    = 20
	maxGaps        = 20
	maxDifferences = 20
)

// status returns the view of the run, less the head of its journal, which is not yet written.
func (d *decision) status() v1alpha1.WorkflowRunStatus {
	status := v1alpha1.WorkflowRunStatus{
		ObservedGeneration: d.object.Generation,
		Revision:           d.state.Revision,
		Spend:              d.spend(),
		Lineage:            d.lineageStatus(),
		StartedAt:          timestamp(d.state.StartedAt),
	}
	preview := d.preview()
	status.Plan = d.planStatus(preview, maxPlanned)
	d.addChoices(status.Plan, preview)
	for _, pause := range listedPauses(d.state.Pauses) {
		status.Pauses = append(status.Pauses, d.showPause(pause, preview))
	}
	status.UnlistedPauses = count32(len(d.state.Pauses) - len(status.Pauses))
	for _, verdict := range listedVerdicts(d.state.Verdicts, d.object.Spec.Resume, func(v *record.Judged) string { return v.Entry.Pause }) {
		status.Resumes = append(status.Resumes, v1alpha1.Verdict{
			Pause: verdict.Entry.Pause, Accepted: verdict.Accepted(), Reason: verdict.Reason, Message: verdict.Message, By: verdict.Entry.By,
		})
	}
	for _, note := range last(d.state.Notes, maxNotes) {
		status.Notes = append(status.Notes, v1alpha1.Note{Step: note.Step, By: note.By, Text: clip(printable(note.Text), maxCause)})
	}
	status.Findings, status.Gaps = d.findingStatus(), d.gaps()
	status.Anchors, status.Hooks = d.anchorStatus(), d.hookStatus()
	d.addSteps(&status)
	setOutlook(&status, d.outlook(&status), d.object, d.facts.Now)
	d.setPurged(&status)
	if status.Phase.Finished() {
		status.FinishedAt, status.CurrentStep = timestamp(d.state.FinishedAt), ""
	}
	return status
}

func last[T any](all []T, n int) []T { return all[max(0, len(all)-n):] }

// timestamp returns a time as the API server stores it, or nil if it is zero.
func timestamp(at time.Time) *metav1.Time {
	if at.IsZero() {
		return nil
	}
	return new(metav1.NewTime(at.Truncate(time.Second)))
}

// Pauses returns every open pause, the most urgent first, without its commands.
func (r *Run) Pauses() []v1alpha1.Pause {
	var pauses []v1alpha1.Pause
	for _, pause := range byUrgency(r.state.Pauses) {
		pauses = append(pauses, pauseStatus(pause))
	}
	return pauses
}

// Commands returns the commands that status would print for a pause, or nil if it is not open. While
// the Wants ask for anything, call it again with the answers. It changes nothing.
func (r *Run) Commands(object *v1alpha1.WorkflowRun, id string, facts *Facts) ([]v1alpha1.Command, Wants) {
	d, pause := r.begin(object, facts), r.state.Pause(id)
	if pause == nil {
		return nil, Wants{}
	}
	commands := d.showPause(pause, d.preview()).Commands
	return commands, d.Wants
}

func pauseStatus(pause *record.Pause) v1alpha1.Pause {
	cause, details, _ := strings.Cut(pause.Message, "\n")
	return v1alpha1.Pause{
		ID: pause.ID, Reason: pause.Reason, Class: pause.Reason.Class(), Step: pause.Step, Message: pause.Message,
		Cause: cause, Details: details, Since: *timestamp(pause.Since), Until: timestamp(pause.Until),
	}
}

func (d *decision) showPause(pause *record.Pause, preview *plan) v1alpha1.Pause {
	shown := pauseStatus(pause)
	shown.SetCommands(d.object, d.commands(pause, preview))
	return shown
}

func (d *decision) addSteps(status *v1alpha1.WorkflowRunStatus) {
	if d.accepted == nil {
		return
	}
	steps, running := d.accepted.Steps, d.runningSteps()
	done, firstOpen := 0, len(steps)
	for i, step := range steps {
		if d.state.Result(step.Name) != nil {
			done++
		} else {
			firstOpen = min(firstOpen, i)
		}
	}
	status.Progress = fmt.Sprintf("%d/%d", done, len(steps))
	status.StepCounts = &v1alpha1.StepCounts{Done: count32(done), Total: count32(len(steps))}
	for _, step := range listedSteps(steps, d.state, running, d.object.Spec.Stop, firstOpen) {
		status.Steps = append(status.Steps, d.stepStatus(step, running[step.Name]))
	}
	switch active := slices.DeleteFunc(d.active(), record.IsHelper); {
	case len(active) > 0:
		status.CurrentStep = active[0]
	case len(status.Pauses) > 0 && status.Pauses[0].Step != "":
		status.CurrentStep = status.Pauses[0].Step
	case firstOpen < len(steps):
		status.CurrentStep = steps[firstOpen].Name
	}
}

// Steps returns the accepted graph, or nil, and the status of every one of its steps. The items of an
// unfinished fan-out are not counted, since only a decision knows them.
func (r *Run) Steps() (*graph.Graph, []v1alpha1.StepStatus) {
	d, running := &decision{Run: r}, r.runningSteps()
	var statuses []v1alpha1.StepStatus
	for _, step := range cmp.Or(r.accepted, &graph.Graph{}).Steps {
		statuses = append(statuses, d.stepStatus(step, running[step.Name]))
	}
	return r.accepted, statuses
}

func (r *Run) runningSteps() map[string]bool {
	running := map[string]bool{}
	for _, attempt := range r.state.Running {
		running[attempt.Task.Step] = true
	}
	return running
}

func (d *decision) stepStatus(step *graph.Step, running bool) v1alpha1.StepStatus {
	history := d.state.Step(step.Name)
	status := v1alpha1.StepStatus{
		Name: step.Name, Phase: v1alpha1.StepPending, Items: d.counts[step.Name],
		Attempts: count32(len(history.Attempts)), Interruptions: count32(history.Interruptions), Rounds: count32(history.Rounds),
	}
	if len(history.Attempts) > 0 {
		status.Pod = history.Attempts[len(history.Attempts)-1].Runner.Pod
	}
	switch result := d.state.Result(step.Name); {
	case result != nil:
		status.Phase, status.Result = result.Origin.Phase(), result.Origin
		if result.Origin == v1alpha1.OriginRan && result.ID < d.state.LastResume {
			status.Result = v1alpha1.OriginReused
		}
		if step.ForEach != nil {
			status.Items = &v1alpha1.ItemCounts{Total: count32(len(result.Items)), Done: count32(len(result.Items))}
		}
	case running:
		status.Phase = v1alpha1.StepRunning
	case d.state.StepPause(step.Name) != nil:
		status.Phase = v1alpha1.StepPaused
	}
	return status
}

func count32(n int) int32 { return int32(n) } //nolint:gosec // counts of steps and attempts are small

// active returns the names of what runs, and then of what is about to.
func (d *decision) active() []string {
	var names []string
	add := func(id record.TaskID) {
		if !id.Role.Background() && len(names) <= maxSteps && !slices.Contains(names, id.Step) {
			names = append(names, id.Step)
		}
	}
	for _, attempt := range d.state.Running {
		add(attempt.Task)
	}
	for _, j := range d.jobs {
		add(j.start.Task)
	}
	return names
}

// activity tells what a moving run is doing.
func (d *decision) activity() string {
	var sentences []string
	if active := d.active(); len(active) > 0 && d.state.Foreground > 0 {
		sentences = append(sentences, "Running "+list(active)+".")
	} else if len(active) > 0 && len(d.waits) == 0 {
		sentences = append(sentences, "Starting a pod for "+list(active)+".")
	}
	if len(d.state.Pauses) > 0 {
		sentences = append(sentences, count(len(d.state.Pauses), "pause")+" open; see status.pauses.")
	}
	return strings.Join(sentences, " ")
}
