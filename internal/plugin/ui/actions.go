package ui

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// action is one of a pause's commands, as the page offers it.
type action struct {
	v1alpha1.Command
	// Answers says that it needs the user's own words, and Chooses that it is one answer among equals.
	Answers  bool `json:"answers,omitempty"`
	Chooses  bool `json:"chooses,omitempty"`
	Abandons bool `json:"abandons,omitempty"`

	resume operate.Resume
}

func actionsOf(pause string, commands []v1alpha1.Command) []action {
	actions := []action{}
	for _, command := range commands {
		if command.Resume == nil && !command.Unsuspend && command.Unstop == "" {
			continue // This release does not know what the command asks, so it must not guess.
		}
		// Resuming a suspension lifts it, and also records who did.
		entry := *cmp.Or(command.Resume, &v1alpha1.Resume{Pause: pause})
		actions = append(actions, action{
			Command: command, Answers: entry.Answer != "", Chooses: entry.Choice != "" || entry.Prefer != "", Abandons: entry.Abandon,
			resume: operate.Resume{Entry: entry, Budget: command.Budget},
		})
	}
	return actions
}

// actionRequest is what the page sends when an action's button is pressed.
type actionRequest struct {
	Pause   string `json:"pause"`
	Purpose string `json:"purpose"`
	Answer  string `json:"answer"`
	Note    string `json:"note"`
	// Accepts is the Digest of the loss that the user has seen.
	Accepts content.Digest `json:"accepts"`
}

// actionResult has the verdict's message, or else a loss that the user has yet to accept.
type actionResult struct {
	Message string `json:"message,omitempty"`
	Loss    *loss  `json:"loss,omitempty"`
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
func (s *Server) act(r request) (actionResult, error) {
	var asked actionRequest
	if err := json.NewDecoder(io.LimitReader(r.Body, 1<<20)).Decode(&asked); err != nil {
		return actionResult{}, view.BadRequest("the request cannot be read: %v", err)
	}
	run, err := s.runs.Existing(r.Context(), r.key)
	if err != nil {
		return actionResult{}, err
	}
	pause, err := s.runs.OpenPause(r.Context(), run, asked.Pause)
	if err != nil {
		return actionResult{}, err
	} else if pause == nil {
		return actionResult{}, asked.stale()
	}
	commands, err := s.runs.Commands(r.Context(), run, pause)
	if err != nil {
		return actionResult{}, err
	}
	resume, err := asked.resume(commands)
	if err != nil {
		return actionResult{}, err
	}
	preview, err := s.runs.Inspect(r.Context(), run, resume)
	if err != nil {
		return actionResult{}, err
	}
	if lost := lossOf(pause.Step, resume.Entry, preview.Plan); lost != nil && lost.Digest != asked.Accepts {
		return actionResult{Loss: lost}, nil
	}
	_, message, err := s.runs.Resume(r.Context(), run, resume)
	return actionResult{Message: message}, err
}

func (a actionRequest) stale() error {
	return operate.StalePause("Pause %s has changed or ended, so nothing was done.", a.Pause)
}

// resume returns the resume that was asked for, if that is among its pause's commands.
func (a actionRequest) resume(commands []v1alpha1.Command) (operate.Resume, error) {
	actions := actionsOf(a.Pause, commands)
	i := slices.IndexFunc(actions, func(offered action) bool { return offered.Purpose == a.Purpose })
	if i < 0 {
		return operate.Resume{}, a.stale()
	}
	resume := actions[i].resume
	if resume.Entry.Note = a.Note; actions[i].Answers {
		if resume.Entry.Answer = a.Answer; a.Answer == "" {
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
		lost.Steps = slices.DeleteFunc(plan.Run, func(step v1alpha1.PlannedStep) bool { return !step.Again })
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
