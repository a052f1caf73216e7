package v1alpha1

// Memoize lets a step take its result from an earlier run of the namespace in which it saw the same: the same image by
// digest, command, variables, values, ConfigMaps and files.
type Memoize struct {
	// Version is any text, and is part of the key. By it the author vouches for what no key can cover, and changes it
	// when that changes. A step needs one if it has a volume of its own, a service, a field of its pod, or
	// another container whose image has no digest. By default there is none.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Version string `json:"version,omitempty"`

	// MaxAge is the age beyond which a result is not taken, and is made anew. The default is no limit.
	// +optional
	MaxAge Duration `json:"maxAge,omitempty"`
}
