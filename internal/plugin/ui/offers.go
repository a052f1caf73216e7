package ui

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// offer is what a viewer can do about a pause.
type offer struct {
	Actions []action `json:"actions"`
	// Notice says why some or all of them are denied.
	Notice string `json:"notice,omitempty"`
	// Waits says that an answer is in the spec, and has no verdict yet.
	Waits bool `json:"waits,omitempty"`
	// Editable says that the paused step can be edited. Import is absent unless it can be given a result.
	Editable bool        `json:"editable,omitempty"`
	Import   *importForm `json:"import,omitempty"`
}

// importForm is what an import of a step has to say.
type importForm struct {
	Outputs  []protocol.Output `json:"outputs"`
	HasItems bool              `json:"hasItems"`
}

// action is one of a pause's commands, as the page offers it.
type action struct {
	v1alpha1.Command
	// Answers says that it needs the user's own words, and Chooses that it is one answer among equals.
	Answers  bool `json:"answers,omitempty"`
	Chooses  bool `json:"chooses,omitempty"`
	Abandons bool `json:"abandons,omitempty"`
	Denied   bool `json:"denied,omitempty"`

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

func (v *viewer) offerFor(overview *view.Overview, pause v1alpha1.Pause, rights view.Rights) *offer {
	offered := &offer{Actions: actionsOf(pause.ID, pause.Commands), Waits: rights.Change && operate.Answered(overview.Run, pause)}
	for i, action := range offered.Actions {
		if denial := v.denial(action, pause, rights, offered.Waits); denial != "" {
			offered.Actions[i].Denied, offered.Notice = true, denial
		}
	}
	i := slices.IndexFunc(overview.Paused, func(paused view.PausedStep) bool { return paused.Pause == pause.ID })
	if i < 0 || !rights.Change || rights.Confined || overview.Paused[i].Step.Ask != nil {
		return offered
	}
	step := overview.Paused[i].Step
	if offered.Editable = true; step.Check == nil && step.Group == nil {
		offered.Import = &importForm{Outputs: append([]protocol.Output{}, step.Outputs...), HasItems: step.HasItems()}
	}
	return offered
}

// denial says why an action would be refused, or nothing if it might not be.
func (v *viewer) denial(action action, pause v1alpha1.Pause, rights view.Rights, answered bool) string {
	approves := func(group string) bool { return pause.Approvers.Include(v.user.Username, group) }
	switch {
	case !rights.Change:
		return "You may read this run, but not act on it. That needs the role reprise-operate or reprise-edit."
	case answered:
		return "An answer is saved, and waits for the manager."
	case rights.Confined && (action.resume.Entry.Adopt || len(action.Budget) > 0):
		return "Adopting an edit or raising a budget needs the role reprise-edit."
	case pause.Approvers != nil && action.Command.Answers() && v.user.Username != "" && !approves("") && !slices.ContainsFunc(v.user.Groups, approves):
		return "You are not among this question's approvers."
	default:
		return ""
	}
}
