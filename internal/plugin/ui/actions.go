package ui

import (
	"errors"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// actionRequest is what the page sends when an action's button is pressed.
type actionRequest struct {
	Pause   string `json:"pause"`
	Purpose string `json:"purpose"`
	Answer  string `json:"answer"`
	Note    string `json:"note"`
	// Accepts is the Digest of the loss that the user has seen.
	Accepts content.Digest `json:"accepts"`
}

// outcome answers a request to act.
type outcome struct {
	// Message is the verdict's. Pending says that the change is in the spec, and the manager has yet to act on it.
	Message string `json:"message,omitempty"`
	Pending bool   `json:"pending,omitempty"`
	// Loss is set if nothing was done, because the user has yet to accept that.
	Loss *loss `json:"loss,omitempty"`
}

// outcomeOf takes a manager that is slow or down for no error.
func outcomeOf(message string, err error) (outcome, error) {
	if errors.Is(err, operate.ErrPending) {
		return outcome{Pending: true}, nil
	}
	return outcome{Message: message}, err
}

// loss is what cannot be had back after a resume.
type loss struct {
	Steps    []v1alpha1.PlannedStep `json:"steps,omitempty"`
	Abandons bool                   `json:"abandons,omitempty"`
	Repeats  []string               `json:"repeats,omitempty"`
	Skips    []string               `json:"skips,omitempty"`
	// Imports names the step, or step[item], that would count as done without running.
	Imports string `json:"imports,omitempty"`
	// Drift says that what an interrupted attempt had saved is dropped.
	Drift  bool           `json:"drift,omitempty"`
	Digest content.Digest `json:"digest"`
}

// act carries out one of the commands that a pause prints, and no other.
func act(r request, asked actionRequest) (outcome, error) {
	run, pause, err := r.openPause(asked.Pause)
	if err != nil {
		return outcome{}, err
	}
	commands, err := r.runs.Commands(r.Context(), run, pause)
	if err != nil {
		return outcome{}, err
	}
	resume, err := asked.resume(commands)
	if err != nil {
		return outcome{}, err
	}
	preview, err := r.runs.Inspect(r.Context(), run, resume)
	if err != nil {
		return outcome{}, err
	}
	if lost := lossOf(pause.Step, resume.Entry, preview.Plan); lost != nil && lost.Digest != asked.Accepts {
		return outcome{Loss: lost}, nil
	}
	_, message, err := r.runs.Resume(r.Context(), run, resume)
	return outcomeOf(message, err)
}

func (r request) openPause(id string) (*v1alpha1.WorkflowRun, *v1alpha1.Pause, error) {
	run, err := r.runs.Existing(r.Context(), r.key)
	if err != nil {
		return nil, nil, err
	}
	pause, err := r.runs.OpenPause(r.Context(), run, id)
	if err == nil && pause == nil {
		err = stalePause(id)
	}
	return run, pause, err
}

func stalePause(id string) error {
	return operate.StalePause("Pause %s has changed or ended, so nothing was done.", id)
}

// resume returns the resume that was asked for, if that is among its pause's commands.
func (a actionRequest) resume(commands []v1alpha1.Command) (operate.Resume, error) {
	actions := actionsOf(a.Pause, commands)
	i := slices.IndexFunc(actions, func(offered action) bool { return offered.Purpose == a.Purpose })
	if i < 0 {
		return operate.Resume{}, stalePause(a.Pause)
	}
	resume := actions[i].resume
	if resume.Entry.Note = a.Note; actions[i].Answers {
		if resume.Entry.Answer = a.Answer; strings.TrimSpace(a.Answer) == "" {
			return resume, view.BadRequest("Write your answer first.")
		}
	}
	return resume, nil
}

func lossOf(step string, entry v1alpha1.Resume, plan *v1alpha1.Plan) *loss {
	lost := &loss{Abandons: entry.Abandon, Repeats: entry.Repeat, Skips: entry.Skip, Drift: entry.AcceptDrift}
	if entry.Import != nil {
		lost.Imports = record.TaskID{Step: step, Item: entry.Import.Item}.String()
	}
	if plan != nil {
		lost.Steps = slices.DeleteFunc(slices.Clone(plan.Run), func(step v1alpha1.PlannedStep) bool { return !step.Again })
		for _, name := range plan.Remove {
			lost.Steps = append(lost.Steps, v1alpha1.PlannedStep{Step: name, Cause: "it is no longer in the spec"})
		}
	}
	if len(lost.Steps)+len(lost.Repeats)+len(lost.Skips) == 0 && lost.Imports == "" && !lost.Abandons && !lost.Drift {
		return nil
	}
	lost.Digest = content.Sum(expr.Encode(lost))
	return lost
}
