package advance

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/sources"
	"github.com/reprise-dev/reprise/internal/core/engine/trees"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// upToDate reports whether the checks before an effect or a question stand for its files, and the anchors have
// been compared. It sets in motion whatever is lacking.
func (p *pass) upToDate(l *expand.Layout, t *expand.Task) bool {
	input := p.Expand.InputOf(l, t)
	if !p.prove(l.Step, input) {
		return false
	}
	uncompared := p.Anchors.Uncompared(l, t.ID, input)
	for _, anchor := range uncompared {
		if !p.Holds.Halt(p.State) && p.Anchors.MakeDue(anchor) {
			p.AnchorDue = true
		}
	}
	return len(uncompared) == 0
}

// settleEffect finds out what became of an effect that has started before. The task is ready
// only if confirm has denied that it happened.
func (p *pass) settleEffect(l *expand.Layout, t *expand.Task) (standing, error) {
	task := p.State.Task(t.ID)
	if l.Step.Confirm == "" {
		if task.Unanswered() && task.Last.End.Reason == v1alpha1.ReasonStepFailed && !task.Last.End.Unsaved && l.Step.AllowFailure {
			return standing{held: &hold.Hold{Reason: v1alpha1.ReasonStepFailed}}, nil // going on repeats nothing
		}
		return unconfirmed(task, "", ""), nil
	}
	// A confirmed result would take the old attempt's files, and so bring back the damage that a resume has just gone past.
	if left := changeOfEffect(task); task.Last == nil && left.To != left.From {
		if damage, err := p.Facts.Audit(audit.Subject{Ref: left.To, Tree: true}, facts.Depth{}); err != nil {
			return standing{}, err
		} else if damage != nil {
			return unconfirmed(task, "Its confirm is not asked, because the files that it left are damaged", ""), nil //nolint:nilerr // damage is a finding
		}
	}
	// Each resume of the task asks anew.
	start := record.Started{Task: t.ID.As(record.RoleConfirm), Key: graph.Key(fmt.Sprintf("%d/%d/%d", task.PossibleEffect.ID, task.Round, task.Releases))}
	switch now := lifecycle.Of(p.State, start.Task, start.Key, l.Step.Retry, p.Clock); {
	case now.Phase == lifecycle.Succeeded || now.Phase == lifecycle.Failed:
		return p.applyConfirm(l, t, now.Last.End)
	case now.Phase != lifecycle.Ready || p.Queue.Room(l.Step) <= 0 || p.awaitsOldPod(task):
		return standing{busy: true}, nil
	}
	if held, err := p.Locks.Hold(l.Step, t); !held {
		return standing{busy: true}, err
	}
	files, err := p.Trees.Apply(l, t.ID, p.Expand.InputOf(l, t).Files, changeOfEffect(task))
	if err != nil {
		return standing{}, err
	}
	start.Input, start.Files = files, files
	return standing{busy: true}, p.offerAs(t, start)
}

// applyConfirm acts on how an effect's confirm script has ended.
func (p *pass) applyConfirm(l *expand.Layout, t *expand.Task, confirm *record.Ended) (standing, error) {
	task := p.State.Task(t.ID)
	switch said := strings.TrimSpace(confirm.Stdout); {
	case confirm.Reason != "":
		return unconfirmed(task, "Its confirm did not finish: "+confirm.Message, confirm.LogTail), nil
	case said == "no" && task.PossibleEffect.End.MayLive:
		return unconfirmed(task, "Its confirm says no, but the old attempt may still be running", ""), nil
	case said == "no":
		p.Emit(&record.RepeatAllowed{Tasks: []record.TaskID{t.ID}, Denied: true})
		return standing{ready: true}, nil
	case said != "yes":
		return unconfirmed(task, fmt.Sprintf("Its confirm printed %q, and not yes or no", phrase.Clip(said, phrase.MaxCause/4)), ""), nil
	}
	outputs := map[string]content.Value{}
	maps.Copy(outputs, task.PossibleEffect.End.Outputs)
	maps.Copy(outputs, confirm.Outputs)
	if err := p.checkOutputs(l.Step, outputs); facts.HeldOrWanted(err) {
		return standing{}, err
	} else if err != nil {
		return unconfirmed(task, fmt.Sprintf("Its confirm says yes, but %v; confirm can write it, or import can bring it", err), ""), nil
	}
	return standing{}, p.resolve(l, t, &sources.Result{Origin: v1alpha1.OriginConfirmed, Outputs: outputs, Changes: []trees.Change{changeOfEffect(task)}}, nil)
}

// changeOfEffect returns what the attempt that may have had a task's effect did to the files.
func changeOfEffect(task *record.Task) trees.Change {
	attempt := task.PossibleEffect
	return trees.Change{From: attempt.Input, To: *cmp.Or(attempt.End.Files, task.Saved, &attempt.Input)}
}

func (p *pass) checkOutputs(step *graph.Step, outputs map[string]content.Value) (err error) {
	written := map[string][]byte{}
	for _, declared := range step.Outputs {
		if value, ok := outputs[declared.Name]; ok {
			if written[declared.Name], err = p.Facts.Read(value); err != nil {
				return err
			}
		}
	}
	return protocol.CheckOutputs(step.Outputs, written)
}

// unconfirmed holds an effect that may have happened. found tells what its confirm script did, if it has one.
func unconfirmed(task *record.Task, found, logTail string) standing {
	ending := task.PossibleEffect.End
	cause := "is an effect that started and may have happened: " + phrase.Sentence(phrase.Clip(ending.Message, phrase.MaxCause))
	if ending.Reason == "" {
		cause = "is an effect that has already happened, and its result was discarded."
	}
	if found != "" {
		cause += " " + phrase.Sentence(found)
	}
	return standing{held: &hold.Hold{
		Reason: v1alpha1.ReasonUnconfirmed, LogTail: cmp.Or(logTail, ending.LogTail),
		Cause: cause + " It runs again only if a resume lists it in repeat; import goes on without running it",
	}}
}
