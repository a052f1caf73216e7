package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// LongStep holds the settings of a step that runs for long, spends money and can continue its work, as an agent does.
type LongStep struct {
	// KeepHome lists files and folders under $HOME, such as .claude, that are saved with the
	// workspace. Later attempts, fix rounds and dependants that list the same path get them. They are
	// no change for checks or git. A step's list replaces that of the defaults. The default is none.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	KeepHome []string `json:"keepHome,omitzero"`

	// SaveEvery saves the workspace and keepHome at this interval while the command runs. The default
	// is 5m with keepHome or retry.keepFiles, and otherwise never, which 0s also means.
	// +optional
	SaveEvery Duration `json:"saveEvery,omitempty"`

	// Budget holds the step's own limits by meter, written as in spec.budget. They count all attempts
	// and fix rounds, and each item by itself. At a limit the command is stopped, its files are kept,
	// and the step pauses. The default is no limit.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Budget map[string]apiextensionsv1.JSON `json:"budget,omitempty"`

	// Usage counts spend from the lines of the log as they are printed. A step's list replaces that
	// of the defaults. By default only "reprise usage" counts.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Usage []UsageRule `json:"usage,omitzero"`
}

// UsageRule finds what a step has spent in its log.
type UsageRule struct {
	// Meter names what is spent, such as usd or tokens.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Meter string `json:"meter"`

	// Match is a regular expression (RE2), looked for in each line. Its group named amount, or else
	// its first group, is the number to add. Without a group, each match adds 1.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Match string `json:"match"`

	// Cumulative says that the number is the attempt's total so far, so that only its growth is
	// added. The default is false.
	// +optional
	Cumulative bool `json:"cumulative,omitempty"`
}
