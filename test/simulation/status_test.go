package simulation

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/test/outline"
)

// witnessStatus holds a Ready=True to the spec that it names, and to what runners have done.
func (w *world) witnessStatus(r *run) {
	status := r.object.Status
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	// A status that has been overtaken on its way speaks of a state that the witness no longer has.
	if ready == nil || ready.Status != metav1.ConditionTrue || sequenceOf(status.Head) < r.head() {
		return
	}
	require(!r.specs[0].DryRun, "false Ready: it is a dry run")
	root := outline.Read(&r.specs[ready.ObservedGeneration-1].Workflow, r.state.Pinned.Templates)
	for _, step := range root.Body {
		require(r.state.Result(step.Name) != nil, "false Ready: %s has no result", step.Name)
	}
	tasks := root.Tasks()
	final := r.tokens(tasks)
	maps.Copy(final, w.keptFilesOf(r, tasks, ready.Message))
	for _, model := range tasks {
		require(model.Done(r.state), "false Ready: %s has no result", model.ID)
		for _, step := range append(slices.Clone(model.Around), model) {
			r.checkWhen(step, ready.Message)
		}
		task := r.state.Task(model.ID)
		if task.Result != nil && !model.CutOff(r.state) {
			checkNamed(task, ready.Message)
		}
		if token := tokenIn(task); token != "" {
			sees := r.tokens(model.Before, model.Around...)
			current := token == tokenOf(model.Run, r.ownImage(model.Image), model.Value, task.ID, sees)
			if task.Result.Memo != nil {
				current = w.hitIsCurrent(r, model, task.Result, sees)
			}
			require(current, "false Ready: %s is not what an uninterrupted run would give", task.ID)
			require(model.Check == nil || model.CutOff(r.state) || w.passedOn(task.ID, final) || defers(task) || tasks.Outdone(model, r.state), "false Ready: %s never passed on the final files", task.ID)
		}
	}
}

// checkWhen checks that a step of a finished run was skipped if and only if its when says so.
func (r *run) checkWhen(step *outline.Task, message string) {
	result := r.state.Result(step.ID.Step)
	if result == nil || step.CutOff(r.state) {
		return
	}
	checkNamed(r.state.Task(record.TaskID{Step: step.ID.Step}), message)
	skipped := result.Origin == v1alpha1.OriginSkipped
	// A step that has refused is not skipped any more. A reproduction follows its parent's record.
	exempt := (!skipped && (step.Ask != nil || step.Check != nil)) || r.state.Reproducing()
	require(skipped == (step.When != nil) || exempt, "false Ready: %s does not follow its when", step.ID.Step)
}

func defers(task *record.Task) bool {
	return slices.ContainsFunc(task.Review.Findings, func(finding *record.Finding) bool { return finding.State == v1alpha1.FindingDeferred })
}

func checkNamed(task *record.Task, message string) {
	words := exceptions[task.Result.Origin]
	if defers(task) {
		words = "Deferred"
	}
	require(strings.Contains(message, words), "false Ready: %q does not say %q of %s", message, words, task.ID)
}

func (w *world) passedOn(check record.TaskID, tokens map[string]string) bool {
	return slices.ContainsFunc(w.passes[check], func(files map[string]string) bool { return holdsAll(files, tokens) })
}

// exceptions holds what the message of Ready must say of results that no command gave.
var exceptions = map[v1alpha1.Origin]string{
	v1alpha1.OriginImported: "Imported", v1alpha1.OriginFailed: "Allowed to fail", v1alpha1.OriginSkipped: "Skipped",
	v1alpha1.OriginMemoized: "Memoized",
}

func holdsAll(files, tokens map[string]string) bool {
	for path, token := range tokens {
		if files[path] != token {
			return false
		}
	}
	return true
}

// preview is a plan in status, and the results that the run had then.
type preview struct {
	plan    *v1alpha1.Plan
	results map[string]int64
}

func (r *run) results() map[string]int64 {
	results := map[string]int64{}
	for name := range r.state.Steps {
		if result := r.state.Result(name); result != nil {
			results[name] = result.ID
		}
	}
	return results
}

func (r *run) notePreview(pause v1alpha1.Pause) {
	if status := r.object.Status; status.Plan != nil && !r.configChanged && status.ObservedGeneration == r.object.Generation && sequenceOf(status.Head) == r.head() {
		r.previews[pause.ID] = preview{status.Plan, r.results()}
	}
}

// checkPreview checks that a resume has kept just the results that status said it would.
func (w *world) checkPreview(r *run, resume v1alpha1.Resume, before map[string]int64, commit record.Commit) {
	shown, known := r.previews[resume.Pause]
	verdicts := 0
	for _, event := range commit.Events {
		if event.Judged != nil && event.Judged.Accepted() {
			verdicts++
		}
	}
	if !known || resume.Fresh || resume.From != "" || resume.Abandon || resume.Refresh || verdicts > 1 || !maps.Equal(shown.results, before) {
		return
	}
	w.counts["preview checked"]++
	var sentBack []string
	for _, choice := range shown.plan.Choices {
		// The id of a pause starts with the name of its step, which no two steps here share.
		alike := resume.AllItems && strings.HasPrefix(choice.Pause, resume.Pause[:strings.Index(resume.Pause, "-")+1])
		if (choice.Pause == resume.Pause || alike) && choice.Choice == resume.Choice {
			sentBack = append(sentBack, choice.RunAgain...)
			w.counts["preview of a choice checked"]++
		}
	}
	after := r.results()
	for name, id := range before {
		// The plan does not go into the items that it leaves alone, and a choice lists no groups.
		listed := slices.Contains(shown.plan.Remove, name) || slices.ContainsFunc(shown.plan.Run, func(step v1alpha1.PlannedStep) bool { return step.Step == name })
		reused := (slices.Contains(shown.plan.Reuse, name) || (strings.Contains(name, "/") && !listed)) &&
			!slices.ContainsFunc(sentBack, func(again string) bool { return outline.Covers(name, again) })
		// A fix round may have to wait, so a result that it will discard can outlast the resume's own checkpoint.
		require((after[name] == id) == reused || (!reused && r.awaitsFixRound()), "false preview: of %s it said %+v", name, shown.plan)
	}
}

func (r *run) awaitsFixRound() bool {
	return slices.ContainsFunc(r.tasks(), func(task *outline.Task) bool {
		review := r.state.Task(task.ID).Review
		return review.Refusal != nil && !review.Fixing
	})
}
