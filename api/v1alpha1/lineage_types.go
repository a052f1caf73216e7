package v1alpha1

import (
	"cmp"
)

// ParentMode says what a run takes from its parent.
// +kubebuilder:validation:Enum=Continue;Reproduce
type ParentMode string

// The modes of a parent.
const (
	// ModeContinue reuses the parent's results for as far as the steps and their values match.
	ModeContinue ParentMode = "Continue"
	// ModeReproduce runs the steps again on the parent's images and answers, and compares what they leave.
	ModeReproduce ParentMode = "Reproduce"
)

// Parent is an earlier run in the same namespace. It is read once and never changed, and may have been deleted.
// +kubebuilder:validation:XValidation:rule="!has(self.from) || !has(self.mode) || self.mode == 'Continue'",message="from is for the mode Continue"
type Parent struct {
	// Name is the parent's.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Mode is Continue, which reuses the results that still match, or Reproduce, which reuses none,
	// repeats no effect, and compares outputs and files. The default is Continue.
	// +optional
	Mode ParentMode `json:"mode,omitempty"`

	// From is the path of a step that runs again, with all after it, although it matches.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	From string `json:"from,omitempty"`
}

// ModeOrDefault returns the parent's mode, which is Continue if none is set.
func (p *Parent) ModeOrDefault() ParentMode { return cmp.Or(p.Mode, ModeContinue) }

// Lineage says where a run comes from.
type Lineage struct {
	// Parent is the run that it was made from.
	Parent string `json:"parent"`

	// Mode is Continue or Reproduce.
	Mode ParentMode `json:"mode"`

	// Depth counts its ancestors.
	Depth int32 `json:"depth"`

	// Identical says whether a finished reproduction left the outputs and files that its parent did.
	// +optional
	Identical *bool `json:"identical,omitempty"`

	// Differences holds the first 20 steps and items of a reproduction that did not.
	// +listType=atomic
	// +optional
	Differences []Difference `json:"differences,omitempty"`
}

// Difference is how a step's result differs between two runs.
type Difference struct {
	// Step is the step, or step[item].
	Step string `json:"step"`

	// Outcome tells how it ended in each, if one has no result or it succeeded in only one.
	// +optional
	Outcome string `json:"outcome,omitempty"`

	// Outputs names the first few outputs that differ.
	// +listType=atomic
	// +optional
	Outputs []string `json:"outputs,omitempty"`

	// Paths holds the first few paths that the step changed in either run, and left differently.
	// +listType=atomic
	// +optional
	Paths []string `json:"paths,omitempty"`

	// PathCount counts them all.
	// +optional
	PathCount int32 `json:"pathCount,omitempty"`
}
