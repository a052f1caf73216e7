package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// ask puts a step's question, with its `with` values for the person to decide by.
func (d *decision) ask(l *layout, u *unit) (standing, error) {
	ask := l.step.Ask
	if request := d.nextRequest(l.step); request != nil && !d.state.Task(u.id).SendsBack {
		d.emit(&record.Refused{Task: u.id, Findings: []protocol.Finding{request.Finding}})
	}
	if task := d.state.Task(u.id); task.SendsBack && d.canFix(l.step, task.Review.Refusal.Findings[0].Fix) {
		return d.awaitFix(l, task), nil
	}
	held := &hold{reason: v1alpha1.ReasonDecisionRequired, cause: "asks: " + sentence(ask.Question), options: ask.Choices}
	if len(ask.Choices) > 0 {
		held.cause += " The choices are " + strings.Join(ask.Choices, ", ") + "."
	}
	if ask.Timeout > 0 {
		held.until = d.facts.Now.Add(ask.Timeout)
		held.cause += " The question expires at " + held.until.Format(time.RFC3339) + "."
	}
	for _, binding := range l.step.With {
		shown, err := d.evaluate(l.graph, "with."+binding.Name, binding.Expr, u.item)
		if err != nil {
			return standing{}, err
		}
		text := clip(string(expr.Render(shown.value)), maxCause)
		if shown.secret {
			text = "(not shown, because it holds a Secret's value)"
		}
		held.details += "\n" + binding.Name + ": " + strings.ReplaceAll(text, "\n", "\n  ")
	}
	return standing{hold: held}, nil
}

// expire ends a question that nobody answered in time. Silence approves nothing: the step fails.
func (d *decision) expire(pause *record.Pause) {
	if step := d.accepted.Step(pause.Step); step != nil && step.AllowFailure {
		d.emit(&record.Released{
			Step: pause.Step, Tasks: []record.TaskID{{Step: pause.Step}},
			Supplied: &record.Supplied{Origin: v1alpha1.OriginExpired, Outputs: askOutputs(v1alpha1.Resume{}, true)},
		})
		return
	}
	d.pauseStep(pause.Step, pause.Step, &hold{
		reason: v1alpha1.ReasonStepFailed,
		cause:  "expired: nobody answered by " + pause.Until.Format(time.RFC3339) + ". A resume asks again",
	})
}

// answer adds to a resumption the entry's reply to a question, or says why it is none.
func (d *decision) answer(entry v1alpha1.Resume, step *graph.Step, release *record.Released, resumed *resumption) *refusal {
	switch choices := strings.Join(step.Ask.Choices, ", "); {
	case choices == "" && (entry.Choice != "" || entry.Answer == ""):
		return inapplicable("Step %s takes free text in answer, and no choice", step.Name)
	case choices != "" && !slices.Contains(step.Ask.Choices, entry.Choice):
		return inapplicable("Step %s needs a choice, one of %s%s", step.Name, choices, notThis(entry.Choice))
	}
	whole := record.TaskID{Step: step.Name}
	fixer, sendsBack := step.Ask.Fix[entry.Choice]
	if !sendsBack {
		release.Tasks = []record.TaskID{whole}
		release.Supplied = &record.Supplied{Origin: v1alpha1.OriginAnswered, Outputs: askOutputs(entry, false)}
		return nil
	}
	message := cmp.Or(strings.TrimSpace(entry.Note+"\n"+entry.Answer), cmp.Or(entry.By, "Someone")+" chose "+entry.Choice+".")
	resumed.changes = append(resumed.changes, &record.Refused{Task: whole, Findings: []protocol.Finding{{
		ID: fmt.Sprint(step.Name, "-", len(d.state.Task(whole).Review.Findings)+1), Message: message, Fix: fixer,
	}}})
	return nil
}

func notThis(given string) string {
	if given == "" {
		return ""
	}
	return fmt.Sprintf(", and not %q", given)
}

func askOutputs(entry v1alpha1.Resume, expired bool) map[string]content.Value {
	return map[string]content.Value{
		graph.OutputChoice:  {Text: entry.Choice},
		graph.OutputAnswer:  {Text: entry.Answer},
		graph.OutputExpired: {Text: strconv.FormatBool(expired)},
	}
}
