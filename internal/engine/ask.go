package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/expr"
	"github.com/reprise-dev/reprise/internal/graph"
	"github.com/reprise-dev/reprise/internal/record"
)

// ask puts a step's question, with its `with` values for the person to decide by.
func (d *decision) ask(l *layout, u *unit) (standing, error) {
	ask := l.step.Ask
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
			Step: pause.Step, Visits: []record.VisitID{{Step: pause.Step}},
			Supplied: &record.Supplied{Origin: v1alpha1.OriginExpired, Outputs: askOutputs(v1alpha1.Resume{}, true)},
		})
		return
	}
	d.pauseStep(pause.Step, pause.Step, &hold{
		reason: v1alpha1.ReasonStepFailed,
		cause:  "expired: nobody answered by " + pause.Until.Format(time.RFC3339) + ". A resume asks again",
	})
}

// answer returns the result that an entry gives to a question, or why it does not answer it.
func answer(entry v1alpha1.Resume, pause *record.Pause) (*record.Supplied, *refusal) {
	switch choices := strings.Join(pause.Options, ", "); {
	case choices == "" && (entry.Choice != "" || entry.Answer == ""):
		return nil, inapplicable("Step %s takes free text in answer, and no choice", pause.Step)
	case choices != "" && !slices.Contains(pause.Options, entry.Choice):
		return nil, inapplicable("Step %s needs a choice, one of %s%s", pause.Step, choices, notThis(entry.Choice))
	}
	return &record.Supplied{Origin: v1alpha1.OriginAnswered, Outputs: askOutputs(entry, false)}, nil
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
