package advance

import (
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/sources"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// ask puts a step's question, with its `with` values for the person to decide by.
func (p *pass) ask(l *expand.Layout, t *expand.Task) (standing, error) {
	if request := sources.NextRequest(p.State, l.Step); request != nil && !p.State.Task(t.ID).SendsBack {
		p.Emit(&record.Refused{Task: t.ID, Findings: []protocol.Finding{request.Finding}})
	}
	if task := p.State.Task(t.ID); checks.SendsBack(l.Step, task) {
		return p.awaitFix(l, task), nil
	}
	// Drift that needs no person is taken in first, so that a fix round for it does not cost a second answer.
	if slices.ContainsFunc(p.Accepted.Anchors, func(anchor *graph.Anchor) bool { return anchor.AcceptsDrift }) && !p.upToDate(l, t) {
		return standing{busy: true}, nil
	}
	step, err := p.Expand.StepFor(t)
	if err != nil {
		return standing{}, err
	}
	held := p.question(step.Ask)
	with, err := p.Expand.With(t)
	if err != nil {
		return standing{}, err
	}
	for _, binding := range l.Step.With {
		text := phrase.Clip(string(with.Values[binding.Name]), phrase.MaxCause)
		if slices.Contains(with.Secret, binding.Name) {
			text = "(not shown, because it holds a Secret's value)"
		}
		held.Details += "\n" + binding.Name + ": " + strings.ReplaceAll(text, "\n", "\n  ")
	}
	return standing{held: held}, nil
}

func (p *pass) question(ask *graph.Ask) *hold.Hold {
	held := &hold.Hold{Reason: v1alpha1.ReasonDecisionRequired, Cause: "asks: " + phrase.Sentence(ask.Question), Options: ask.Choices, Approvers: ask.Approvers}
	if len(ask.Choices) > 0 {
		held.Cause += " The choices are " + strings.Join(ask.Choices, ", ") + "."
	}
	if ask.Approvers != nil {
		held.Cause += " It needs " + ask.Approvers.Describe() + "."
	}
	if ask.Timeout > 0 {
		held.Until = p.Facts.Now.Add(ask.Timeout)
		held.Cause += " The question expires at " + held.Until.Format(time.RFC3339) + "."
	}
	if p.Accepted.Workflow.DryRun {
		held.Cause += " This is a dry run."
	}
	return held
}
