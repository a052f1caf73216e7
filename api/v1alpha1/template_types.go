package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The kinds of templates.
const (
	TemplateKind        = "RunTemplate"
	ClusterTemplateKind = "ClusterRunTemplate"
)

// ClusterTemplatePrefix starts the name by which a spec refers to a ClusterRunTemplate.
const ClusterTemplatePrefix = "cluster/"

// RunTemplate is a pipeline with parameters, for runs in its namespace to start from or to use as a step.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=rtpl,categories=reprise
// +kubebuilder:printcolumn:name="Description",type=string,JSONPath=`.spec.description`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type RunTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to run.
	Spec TemplateSpec `json:"spec"`
}

// RunTemplateList is a list of templates.
// +kubebuilder:object:root=true
type RunTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []RunTemplate `json:"items"`
}

// ClusterRunTemplate is a RunTemplate for all namespaces, which refer to it as cluster/NAME. Its steps run in
// the namespace of the run, with that namespace's Secrets.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=crtpl
// +kubebuilder:printcolumn:name="Description",type=string,JSONPath=`.spec.description`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterRunTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to run.
	Spec TemplateSpec `json:"spec"`
}

// ClusterRunTemplateList is a list of cluster templates.
// +kubebuilder:object:root=true
type ClusterRunTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClusterRunTemplate `json:"items"`
}

// TemplateSpec is a pipeline with parameters. A step can use it only if it has none of git, anchors, hooks,
// budget, workspace, parallelism and supersede, which belong to a whole run.
// +kubebuilder:validation:XValidation:rule="has(self.steps)",message="a template needs steps"
type TemplateSpec struct {
	// Description says what the template does.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Description string `json:"description,omitempty"`

	// Parameters are all that the template sees of its caller. Expressions read them as inputs.NAME.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Parameters []Parameter `json:"parameters,omitempty"`

	Pipeline `json:",inline"`
}

// Parameter is an input of a template.
type Parameter struct {
	// Name identifies it.
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_-]*$`
	// +kubebuilder:validation:MaxLength=128
	Name string `json:"name"`

	// Type is the kind of value that it takes; json takes any. The default is the type of default, or
	// else string.
	// +kubebuilder:validation:Enum=string;number;boolean;json
	// +optional
	Type string `json:"type,omitempty"`

	// Default is its value if none is given. Without one, the parameter is required.
	// +optional
	Default *apiextensionsv1.JSON `json:"default,omitempty"`

	// Description says what it is for.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Description string `json:"description,omitempty"`
}
