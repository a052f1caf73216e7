package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// settleEffect finds out what became of an effect that has started before. The task is ready
// only if confirm has denied that it happened.
func (d *decision) settleEffect(l *layout, u *unit, hasRoom bool) (standing, error) {
	task := d.state.Task(u.id)
	if l.step.Confirm == "" {
		if task.Unanswered() && task.Last.End.Reason == v1alpha1.ReasonStepFailed && !task.Last.End.Unsaved && l.step.AllowFailure {
			return standing{hold: &hold{reason: v1alpha1.ReasonStepFailed}}, nil // going on repeats nothing
		}
		return unconfirmed(task, "", ""), nil
	}
	// Each resume of the task asks anew.
	key := graph.Key(fmt.Sprintf("%d/%d/%d", task.PossibleEffect.ID, task.Round, task.Releases))
	confirm := d.state.Task(u.id.As(record.RoleConfirm))
	switch {
	case confirm.Running() || confirm.Superseded != nil:
		return standing{busy: true}, nil
	case confirm.Last != nil && confirm.Last.Key == key && confirm.Last.End.Reason != v1alpha1.ReasonSuspended:
		return d.applyVerdict(l, u, confirm.Last.End)
	case !hasRoom || d.awaitsOldPod(task):
		return standing{busy: true}, nil
	}
	files, err := d.effectFiles(l, task)
	if err != nil {
		return standing{}, err
	}
	return standing{busy: true}, d.addJob(l.step, record.Started{Task: confirm.ID, Key: key, Input: files, Files: files})
}

func (d *decision) applyVerdict(l *layout, u *unit, confirm *record.Ended) (standing, error) {
	task := d.state.Task(u.id)
	switch verdict := strings.TrimSpace(confirm.Stdout); {
	case confirm.Reason != "":
		return unconfirmed(task, "Its confirm did not finish: "+confirm.Message, confirm.LogTail), nil
	case verdict == "no" && task.PossibleEffect.End.MayLive:
		return unconfirmed(task, "Its confirm says no, but the old attempt may still be running", ""), nil
	case verdict == "no":
		d.emit(&record.RepeatAllowed{Tasks: []record.TaskID{u.id}, Denied: true})
		return standing{ready: true}, nil
	case verdict != "yes":
		return unconfirmed(task, fmt.Sprintf("Its confirm printed %q, and not yes or no", clip(verdict, maxCause/4)), ""), nil
	}
	outputs := map[string]content.Value{}
	maps.Copy(outputs, task.PossibleEffect.End.Outputs)
	maps.Copy(outputs, confirm.Outputs)
	err := d.checkOutputs(l.step, outputs)
	if holdsOrWaits(err) {
		return standing{}, err
	} else if err != nil {
		return unconfirmed(task, fmt.Sprintf("Its confirm says yes, but %v; confirm can write it, or import can bring it", err), ""), nil
	}
	files, err := d.effectFiles(l, task)
	if err != nil {
		return standing{}, err
	}
	return standing{}, d.resolve(l, u, record.Supplied{Origin: v1alpha1.OriginConfirmed, Outputs: outputs}, &files)
}

// effectFiles returns a step's input with what its doubted attempt did to the files, which may
// have been other ones.
func (d *decision) effectFiles(l *layout, task *record.Task) (content.Ref, error) {
	doubt := task.PossibleEffect
	left := cmp.Or(doubt.End.Files, task.Saved)
	if left == nil {
		return *l.input, nil
	}
	return d.rebase(l, task.ID, *l.input, doubt.Input, *left, false)
}

// doubtNewEffects gives the steps that an edit marks as effects the protection that they would have had.
func (d *decision) doubtNewEffects() {
	for _, step := range d.desired.Steps {
		if before := d.accepted.Step(step.Name); !step.Effect || (before != nil && before.Effect) {
			continue
		}
		doubted := &record.EffectsDeclared{}
		for _, inherited := range cmp.Or(d.state.Fork, &record.Forked{}).Inherited {
			if inherited.Task.Step == step.Name && inherited.Attempt != nil && !inherited.PossibleEffect && !d.state.Reproducing() {
				doubted.Attempts = append(doubted.Attempts, inherited.Attempt.ID)
			}
		}
		for _, attempt := range d.state.Step(step.Name).Attempts {
			if attempt.End == nil || !attempt.End.NotBegun {
				doubted.Attempts = append(doubted.Attempts, attempt.ID)
			}
		}
		if len(doubted.Attempts) > 0 {
			d.emit(doubted)
		}
	}
}

func (d *decision) checkOutputs(step *graph.Step, outputs map[string]content.Value) error {
	written := map[string][]byte{}
	for _, declared := range step.Outputs {
		if value, ok := outputs[declared.Name]; ok {
			text, err := d.read(value)
			if err != nil {
				return err
			}
			written[declared.Name] = text
		}
	}
	return protocol.CheckOutputs(step.Outputs, written)
}

func unconfirmed(task *record.Task, finding, logTail string) standing {
	ending := task.PossibleEffect.End
	cause := "is an effect that started and may have happened: " + sentence(clip(ending.Message, maxCause))
	if ending.Reason == "" {
		cause = "is an effect that has already happened, and its result was discarded."
	}
	if finding != "" {
		cause += " " + sentence(finding)
	}
	return standing{hold: &hold{
		reason: v1alpha1.ReasonUnconfirmed, logTail: cmp.Or(logTail, ending.LogTail),
		cause: cause + " It runs again only if a resume lists it in repeat; import goes on without running it",
	}}
}

// doubted returns the tasks of a step, or of step[item], whose effect may have happened.
func (d *decision) doubted(name string) []record.TaskID {
	step, _, _ := strings.Cut(name, "[")
	return d.tasksOf(step, func(task *record.Task) bool {
		return task.PossibleEffect != nil && (name == step || name == task.ID.String())
	})
}

// repeatable returns those of the doubted tasks that neither run nor have a result.
func (d *decision) repeatable(name string) []record.TaskID {
	return slices.DeleteFunc(d.doubted(name), func(id record.TaskID) bool { return isWork(d.state.Task(id)) })
}
