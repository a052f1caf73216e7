package v1alpha1

// SupersedeStatus tells a run's place among those that have the same value of spec.supersede.
type SupersedeStatus struct {
	// Value is the value of the expression.
	Value string `json:"value"`
	// FirstVersion is the resourceVersion at which the manager first saw the run. It orders runs that
	// were created in the same second.
	// +optional
	FirstVersion string `json:"firstVersion,omitempty"`
	// By is the newer run that has cancelled this one, if one has.
	// +optional
	By string `json:"by,omitempty"`
}
