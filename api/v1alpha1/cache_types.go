package v1alpha1

// Cache is a folder that only makes a step faster. It is restored before the command and saved after a success,
// and is part of no key and no result.
type Cache struct {
	// Name identifies the cache among all runs of the namespace.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9_.-]*$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Path is the folder: relative to the workspace, under $HOME as in ~/.npm, or absolute. It must be
	// absent or empty when the step begins.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Path string `json:"path"`

	// KeyFiles holds gitignore patterns for the files that decide what belongs in the folder. The newest entry
	// that was saved with the same such files is restored, else the newest of this name. The default is none.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	KeyFiles []string `json:"keyFiles,omitempty"`
}
