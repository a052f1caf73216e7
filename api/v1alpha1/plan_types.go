package v1alpha1

// Plan is what a resume would do under the current spec.
type Plan struct {
	// Requires is the option without which a resume would be rejected: adopt or fresh.
	// +optional
	Requires string `json:"requires,omitempty"`
	// Reuse names the first 200 steps whose results would stand.
	// +listType=atomic
	// +optional
	Reuse []string `json:"reuse,omitempty"`
	// Memoized holds the run that made the result, for each step in Reuse whose result is memoized.
	// +optional
	Memoized map[string]string `json:"memoized,omitempty"`
	// Run holds up to 100 steps that would run, those that lose work first.
	// +listType=atomic
	// +optional
	Run []PlannedStep `json:"run,omitempty"`
	// Remove names the first 100 steps that have work and are no longer in the spec.
	// +listType=atomic
	// +optional
	Remove []string `json:"remove,omitempty"`
	// Choices holds up to 20 answers to open questions that would send work back. With such an
	// answer, the steps that it lists run again although Reuse names them.
	// +listType=atomic
	// +optional
	Choices []PlannedChoice `json:"choices,omitempty"`
	// ReuseCount counts all the steps whose results would stand.
	ReuseCount int32 `json:"reuseCount"`
	// RunCount counts all the steps that would run.
	RunCount int32 `json:"runCount"`
}

// PlannedChoice is an answer that sends work back, and what that costs.
type PlannedChoice struct {
	// Pause is the id of the question's pause.
	Pause string `json:"pause"`
	// Choice is the answer.
	Choice string `json:"choice"`
	// RunAgain names the first 100 finished steps that would run again.
	// +listType=atomic
	RunAgain []string `json:"runAgain"`
	// RunAgainCount counts them all.
	RunAgainCount int32 `json:"runAgainCount"`
}

// PlannedStep is a step that a resume would run.
type PlannedStep struct {
	// Step is its name.
	Step string `json:"step"`
	// Cause names the field or the upstream step that makes it run, or says that it has not finished.
	Cause string `json:"cause"`
	// Again is true if finished or running work of this step would be discarded.
	// +optional
	Again bool `json:"again,omitempty"`
	// Memoize is true if the step would first be looked up, and would not run if an entry has its result.
	// +optional
	Memoize bool `json:"memoize,omitempty"`
	// ReusedItems counts the items of a fan-out whose results would stand.
	// +optional
	ReusedItems int32 `json:"reusedItems,omitempty"`
}
