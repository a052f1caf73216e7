package v1alpha1

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Command is one way on from a pause. Its fields resume, budget, unsuspend and unstop say what it
// changes in the spec, and run is the same change as a kubectl command.
type Command struct {
	// Purpose says what the command does.
	Purpose string `json:"purpose"`
	// Run is a line for a POSIX shell.
	Run string `json:"run"`
	// Resume is the entry to put in spec.resume, and has the same fields.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Resume *Resume `json:"resume,omitempty"`
	// Budget holds the limits to raise in spec.budget.
	// +optional
	Budget map[string]apiextensionsv1.JSON `json:"budget,omitempty"`
	// Unsuspend says to unset spec.suspend.
	// +optional
	Unsuspend bool `json:"unsuspend,omitempty"`
	// Unstop is the step to take out of spec.stop. A command that has it changes nothing else.
	// +optional
	Unstop string `json:"unstop,omitempty"`
}

// Abandons reports whether the command gives the run up.
func (c *Command) Abandons() bool { return c.Resume != nil && c.Resume.Abandon }

// Description returns the purpose for a reader who does not have the run's plan in view.
func (c *Command) Description() string {
	if c.Resume != nil && c.Resume.Adopt {
		return c.Purpose + " at the cost that status.plan shows"
	}
	return c.Purpose
}

// Kubectl returns the shell command that makes the command's change to a run. It is the value of Run.
func (c *Command) Kubectl(run *WorkflowRun) string {
	patchType, patch := "merge", c.mergePatch(run)
	if c.Unstop != "" {
		// A merge patch would replace the whole list, and so undo a stop that was added meanwhile.
		patchType, patch = "json", fmt.Sprintf(`[{"op":"test","path":"/spec/stop/%d","value":%q},{"op":"remove","path":"/spec/stop/%[1]d"}]`,
			slices.Index(run.Spec.Stop, c.Unstop), c.Unstop)
	}
	return fmt.Sprintf("kubectl patch wfr %s -n %s --type %s -p %s", run.Name, run.Namespace, patchType, shellQuote(patch))
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Answers reports whether the command answers a question.
func (c *Command) Answers() bool {
	return c.Resume != nil && (c.Resume.Choice != "" || c.Resume.Answer != "")
}

// pluginAnswer returns the plugin's command for an answer. An approver's answer must hold their name, which
// the plugin fills in and a fixed patch cannot.
func (c *Command) pluginAnswer(run *WorkflowRun) string {
	entry := c.Resume
	words := []string{"kubectl reprise resume", run.Name, "-n", run.Namespace, "--pause", entry.Pause}
	for _, flag := range []struct {
		text  string
		given bool
	}{
		{"--choice " + shellQuote(entry.Choice), entry.Choice != ""}, {"--answer " + shellQuote(entry.Answer), entry.Answer != ""},
		{"--all-items", entry.AllItems}, {"--accept-drift", entry.AcceptDrift}, {"--adopt", entry.Adopt},
	} {
		if flag.given {
			words = append(words, flag.text)
		}
	}
	return strings.Join(words, " ")
}

func (c *Command) mergePatch(run *WorkflowRun) string {
	var patch struct {
		Spec struct {
			Suspend       *bool                           `json:"suspend,omitempty"`
			SuspendReason json.RawMessage                 `json:"suspendReason,omitempty"`
			SuspendUntil  json.RawMessage                 `json:"suspendUntil,omitempty"`
			Budget        map[string]apiextensionsv1.JSON `json:"budget,omitempty"`
			Resume        []*Resume                       `json:"resume,omitempty"`
		} `json:"spec"`
	}
	patch.Spec.Budget = c.Budget
	if c.Unsuspend {
		patch.Spec.Suspend = new(false)
	}
	// Left in the spec, these would apply to the next suspension.
	if spec := &run.Spec; c.Unsuspend && len(spec.Stop) == 0 && (spec.SuspendReason != "" || spec.SuspendUntil != nil) {
		patch.Spec.SuspendReason, patch.Spec.SuspendUntil = json.RawMessage("null"), json.RawMessage("null")
	}
	if c.Resume != nil {
		patch.Spec.Resume = []*Resume{c.Resume}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(patch) // these types always encode
	return strings.TrimSuffix(text.String(), "\n")
}

// Explanation returns the cause and the details, without the command that ends Message.
func (p *Pause) Explanation() string {
	if p.Details == "" {
		return p.Cause
	}
	return p.Cause + "\n" + p.Details
}

// SetCommands gives a pause of the run its commands, the usual one first. It fills in Run for each,
// and ends Message with the usual one, for those who see only a condition.
func (p *Pause) SetCommands(run *WorkflowRun, commands []Command) {
	for i := range commands {
		if commands[i].Run = commands[i].Kubectl(run); p.Approvers != nil && commands[i].Answers() {
			commands[i].Run = commands[i].pluginAnswer(run)
		}
	}
	p.Commands, p.Message = commands, p.Explanation()
	if len(commands) > 0 && !commands[0].Abandons() {
		p.Message += fmt.Sprintf("\nTo %s:\n  %s", commands[0].Description(), commands[0].Run)
	}
}
