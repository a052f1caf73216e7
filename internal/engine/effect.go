package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/record"
)

// settleEffect finds out what became of an effect that has started before. The visit is ready
// only if confirm has denied that it happened.
func (d *decision) settleEffect(l *layout, u *unit, hasRoom bool) (standing, error) {
	visit := d.state.Visit(u.id)
	if l.step.Confirm == "" {
		if visit.Unanswered() && visit.Last.End.Reason == v1alpha1.ReasonStepFailed && !visit.Last.End.Unsaved && l.step.AllowFailure {
			return standing{hold: &hold{reason: v1alpha1.ReasonStepFailed}}, nil // going on repeats nothing
		}
		return unconfirmed(visit, "", ""), nil
	}
	// Each resume of the visit asks anew.
	key := graph.Key(fmt.Sprintf("%d/%d/%d", visit.Doubt.ID, visit.Round, visit.Releases))
	confirm := d.state.Visit(u.id.As(record.RoleConfirm))
	switch {
	case confirm.Running() || confirm.Superseded != nil:
		return standing{busy: true}, nil
	case confirm.Last != nil && confirm.Last.Key == key && confirm.Last.End.Reason != v1alpha1.ReasonSuspended:
		return d.applyVerdict(l, u, confirm.Last.End)
	case !hasRoom || d.awaitsOldPod(visit):
		return standing{busy: true}, nil
	}
	files, err := d.effectFiles(l, visit)
	if err != nil {
		return standing{}, err
	}
	return standing{busy: true}, d.addJob(l.step, record.Started{Visit: confirm.ID, Key: key, Input: files, Files: files})
}

func (d *decision) applyVerdict(l *layout, u *unit, confirm *record.Ended) (standing, error) {
	visit := d.state.Visit(u.id)
	switch verdict := strings.TrimSpace(confirm.Verdict); {
	case confirm.Reason != "":
		return unconfirmed(visit, "Its confirm did not finish: "+confirm.Message, confirm.LogTail), nil
	case verdict == "no" && visit.Doubt.End.MayLive:
		return unconfirmed(visit, "Its confirm says no, but the old attempt may still be running", ""), nil
	case verdict == "no":
		d.emit(&record.Permitted{Visits: []record.VisitID{u.id}, Denied: true})
		return standing{ready: true}, nil
	case verdict != "yes":
		return unconfirmed(visit, fmt.Sprintf("Its confirm printed %q, and not yes or no", clip(verdict, maxCause/4)), ""), nil
	}
	outputs := map[string]content.Value{}
	maps.Copy(outputs, visit.Doubt.End.Outputs)
	maps.Copy(outputs, confirm.Outputs)
	err := d.checkOutputs(l.step, outputs)
	if holdsOrWaits(err) {
		return standing{}, err
	} else if err != nil {
		return unconfirmed(visit, fmt.Sprintf("Its confirm says yes, but %v; confirm can write it, or import can bring it", err), ""), nil
	}
	files, err := d.effectFiles(l, visit)
	if err != nil {
		return standing{}, err
	}
	return standing{}, d.resolve(l, u, record.Supplied{Origin: v1alpha1.OriginConfirmed, Outputs: outputs}, &files)
}

// effectFiles returns a step's input with what its doubted attempt did to the files, which may
// have been other ones.
func (d *decision) effectFiles(l *layout, visit *record.Visit) (content.Ref, error) {
	doubt := visit.Doubt
	left := cmp.Or(doubt.End.Files, visit.Saved)
	if left == nil {
		return *l.input, nil
	}
	return d.rebase(l, visit.ID, *l.input, doubt.Input, *left, false)
}

// doubtNewEffects gives the steps that an edit marks as effects the protection that they would have had.
func (d *decision) doubtNewEffects() {
	for _, step := range d.desired.Steps {
		if before := d.accepted.Step(step.Name); !step.Effect || (before != nil && before.Effect) {
			continue
		}
		doubted := &record.Doubted{}
		for _, heirloom := range cmp.Or(d.state.Fork, &record.Forked{}).Heirlooms {
			if heirloom.Visit.Step == step.Name && heirloom.Attempt != nil && !heirloom.Doubt && !d.state.Reproducing() {
				doubted.Attempts = append(doubted.Attempts, heirloom.Attempt.ID)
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

func unconfirmed(visit *record.Visit, finding, logTail string) standing {
	ending := visit.Doubt.End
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

// doubted returns the visits of a step, or of step[item], whose effect may have happened.
func (d *decision) doubted(name string) []record.VisitID {
	step, _, _ := strings.Cut(name, "[")
	return d.visitsOf(step, func(visit *record.Visit) bool {
		return visit.Doubt != nil && (name == step || name == visit.ID.String())
	})
}

// repeatable returns those of the doubted visits that neither run nor have a result.
func (d *decision) repeatable(name string) []record.VisitID {
	return slices.DeleteFunc(d.doubted(name), func(id record.VisitID) bool { return isWork(d.state.Visit(id)) })
}
