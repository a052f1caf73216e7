package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Step is one piece of work: a script, a command, a question to a person, or a group of steps.
// +kubebuilder:validation:XValidation:rule="(has(self.run) ? 1 : 0) + (has(self.command) || has(self.args) ? 1 : 0) + (has(self.ask) ? 1 : 0) + (has(self.steps) ? 1 : 0) + (has(self.uses) ? 1 : 0) in (has(self.set) ? [0, 1] : [1])",message="a step needs exactly one of run, command, ask, steps and uses; args go with command, or alone for the image's entrypoint"
type Step struct {
	// Name identifies the step: letters, digits, hyphens and underscores, starting with a letter.
	// +kubebuilder:validation:Pattern=`^[A-Za-z][A-Za-z0-9_-]*$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Run is a script. It uses its own #! line, else bash if the image has it, else sh. A shell
	// stops at the first error.
	// +kubebuilder:validation:MinLength=1
	// +optional
	Run string `json:"run,omitempty"`

	// Command is a program and its arguments. It needs no shell, and nothing in it is expanded.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +optional
	Command []string `json:"command,omitempty"`

	// Args follow command. Without command they are given to the image's own entrypoint, and [] runs
	// the image's default command. Nothing in them is expanded.
	// +listType=atomic
	// +optional
	Args []string `json:"args,omitzero"`

	// Ask pauses until a person answers.
	// +optional
	Ask *Ask `json:"ask,omitempty"`

	// Steps makes this step a group. They start on the group's input files, and their merge is its
	// result. Each has the fields of a step, which the manager checks.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5000
	// +kubebuilder:validation:items:Type=object
	// +optional
	Steps []apiextensionsv1.JSON `json:"steps,omitempty"`

	// Uses makes this step a group with the steps of a template: one in spec.templates, else a
	// RunTemplate, or with cluster/NAME a ClusterRunTemplate. With gives its parameters.
	// +kubebuilder:validation:Pattern=`^(cluster/)?[A-Za-z0-9][A-Za-z0-9_.-]*$`
	// +kubebuilder:validation:MaxLength=261
	// +optional
	Uses string `json:"uses,omitempty"`

	// Defaults holds settings for the steps of a group, like spec.defaults. They win over those of a template.
	// +optional
	Defaults *apiextensionsv1.JSON `json:"defaults,omitempty"`

	// Services are containers that are ready before the steps of a group, and last until it ends or pauses.
	// Each item of the group has its own.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Services []Service `json:"services,omitempty"`

	// Locks are held while an attempt may be running or an effect is unconfirmed. A group holds them to
	// its end, pauses included. Each item of a fan-out asks for itself.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Locks []Lock `json:"locks,omitempty"`

	// Loop repeats a group on its own files.
	// +optional
	Loop *Loop `json:"loop,omitempty"`

	// Set gives a setting the value of a CEL expression, as in resources.limits.memory: item.memory.
	// It can also give mustChange and ask.choices. On a group, the paths start with defaults. It never sets run.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Set map[string]string `json:"set,omitempty"`

	// Needs names the steps that come first. The default is every step above; [] is none.
	// +listType=atomic
	// +optional
	Needs []string `json:"needs,omitzero"`

	// When is a CEL expression, or true or false. If false the step is skipped: files pass through
	// and its dependants run. The default is true.
	// +optional
	When *apiextensionsv1.JSON `json:"when,omitempty"`

	// With maps variable names to CEL expressions over inputs, earlier steps and item. Each value
	// is a file in $REPRISE_INPUTS, and a variable when it fits one. An ask shows them with its question.
	// +kubebuilder:validation:MaxProperties=256
	// +optional
	With map[string]string `json:"with,omitempty"`

	// Files holds gitignore patterns for all the files that the step is given; [] is none. The others pass it
	// by untouched, and so does .git unless a pattern names it. By default it is given every file.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Files []string `json:"files,omitzero"`

	// Memoize takes the step's result from an earlier run in which it saw the same, and starts no pod for it. The
	// step then sees nothing that differs from run to run. {} turns it on. By default the step runs in every run.
	// +optional
	Memoize *Memoize `json:"memoize,omitempty"`

	// Outputs declares files that the step must write in $REPRISE_OUTPUTS. Those of a group have a value instead.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Outputs []Output `json:"outputs,omitempty"`

	// ForEach runs the step once for each item of a list.
	// +optional
	ForEach *ForEach `json:"forEach,omitempty"`

	// AllowFailure goes on when the step's attempts are used up: its input files pass through and
	// its dependants run.
	// +optional
	AllowFailure bool `json:"allowFailure,omitempty"`

	// Effect marks a step that changes the outside world. Once started, it runs again only if
	// confirm denies that it happened or a resume lists it in repeat.
	// +optional
	Effect bool `json:"effect,omitempty"`

	// Confirm is a script that prints yes or no: did this effect happen?
	// +optional
	Confirm string `json:"confirm,omitempty"`

	// Check makes the step judge the files. Its changes to them are discarded, and a non-zero exit
	// is a refusal that no resume gets past. {} is a check that nothing fixes.
	// +optional
	Check *Check `json:"check,omitempty"`

	// MustChange holds gitignore patterns. The step fails unless it changes a path that each matches.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	MustChange []string `json:"mustChange,omitempty"`

	// Reports holds gitignore patterns for the JUnit XML files that the command writes. The web page and the plugin's
	// status then name its failed tests. The exit code alone decides whether the step fails.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Reports []string `json:"reports,omitempty"`

	Settings `json:",inline"`
}

// Check says what a check is about, and what follows its refusal.
type Check struct {
	// Fix names earlier steps that may mend what the check finds: the first, unless a finding names
	// another. By default a refusal pauses the run.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Fix []string `json:"fix,omitempty"`

	// Rounds is how often work is sent back before the run pauses. The default is 3.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	Rounds *int32 `json:"rounds,omitempty"`

	// Paths holds gitignore patterns for the files that a pass is about. When they change, the check
	// runs again before an effect and at the end. The default is the step's files, or without those
	// all but .git and what git ignores.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Paths []string `json:"paths,omitempty"`

	// Coverage makes a pass list every changed path in the output "coverage", one to a line.
	// +optional
	Coverage bool `json:"coverage,omitempty"`
}

// Output is a file that a step must write in $REPRISE_OUTPUTS, or what it prints.
type Output struct {
	// Name is the name of the file.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`
	// +kubebuilder:validation:MaxLength=128
	Name string `json:"name"`

	// Value is the CEL expression that gives an output of a group. It can read the group's steps.
	// +optional
	Value string `json:"value,omitempty"`

	// From set to stdout makes the output all that the command printed on standard output. The
	// default is file.
	// +kubebuilder:validation:Enum=file;stdout
	// +optional
	From string `json:"from,omitempty"`

	// Type says how expressions see the value; lines is a list of the lines that are not empty.
	// The default is string.
	// +kubebuilder:validation:Enum=string;number;boolean;json;lines
	// +optional
	Type string `json:"type,omitempty"`

	// Choices lists the values that a string, a number or each line may have.
	// +listType=atomic
	// +optional
	Choices []string `json:"choices,omitempty"`
}

// ForEach makes one task of a step for each item. Each is retried and reused alone.
type ForEach struct {
	// Items is a list, or a CEL expression that gives one, of up to 50,000 items.
	// +optional
	Items apiextensionsv1.JSON `json:"items,omitzero"`

	// Matrix takes the place of items. It maps names to lists, or to CEL expressions that give lists,
	// and makes an item of each combination, such as {os: linux, arch: arm64}. The name exclude holds
	// the combinations to leave out, in whole or in part.
	// +kubebuilder:validation:MaxProperties=17
	// +optional
	Matrix map[string]apiextensionsv1.JSON `json:"matrix,omitempty"`

	// Sequential runs one item at a time, each on the files of the one before. The default is false:
	// all items start on the same files.
	// +optional
	Sequential bool `json:"sequential,omitempty"`

	// Key is a CEL expression over item that names it. The default is the item itself, or a digest
	// if it is a list, an object or long text. Keys must differ.
	// +optional
	Key string `json:"key,omitempty"`

	// Parallelism is the most items that run at once. The default is 100.
	// +kubebuilder:validation:Minimum=1
	// +optional
	Parallelism int32 `json:"parallelism,omitempty"`

	// MaxFailures pauses the step as soon as this many items have failed. By default the others
	// run first.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MaxFailures int32 `json:"maxFailures,omitempty"`
}

// Loop repeats a group. Each pass starts on the files of the one before. Expressions inside read its
// number, from 1, as pass, and the outputs of the pass before as previous.outputs.
type Loop struct {
	// Until is a CEL expression that ends the loop if it is true after a pass. It can read the
	// group's steps, and the outputs of that pass as outputs.NAME.
	// +kubebuilder:validation:MinLength=1
	Until string `json:"until"`

	// Max is how many passes run before the loop pauses with NoProgress. The default is 10.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10000
	// +optional
	Max int32 `json:"max,omitempty"`
}

// ComputedOutput is an output of a run or a template.
type ComputedOutput struct {
	// Name identifies it.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`
	// +kubebuilder:validation:MaxLength=128
	Name string `json:"name"`

	// Value is a CEL expression over inputs and steps.
	// +kubebuilder:validation:MinLength=1
	Value string `json:"value"`
}

// Ask is a question to a person. The reply becomes the outputs choice and answer.
type Ask struct {
	// Question is shown in the pause.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	Question string `json:"question"`

	// Choices lists the possible replies. Without it the reply is free text.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Choices []string `json:"choices,omitempty"`

	// Fix maps choices to earlier steps. Such a choice sends the work back to that step, with the
	// resume's note as its finding, and the question is then put again.
	// +kubebuilder:validation:MaxProperties=16
	// +optional
	Fix map[string]string `json:"fix,omitempty"`

	// Approvers are the only people whose answers count. By default, anyone who can change the run may answer.
	// +optional
	Approvers *Approvers `json:"approvers,omitempty"`

	// Timeout is how long the question stands. Expiry fails the step; with allowFailure the run
	// goes on with the output expired set to true. The default is no limit.
	// +optional
	Timeout Duration `json:"timeout,omitempty"`
}
