// Package v1alpha1 holds the API of Reprise: WorkflowRun, the templates and RunTrigger, which people write, and
// RunCheckpoint, in which the manager journals a run.
// +kubebuilder:object:generate=true
// +groupName=reprise.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of the kinds in this package.
var GroupVersion = schema.GroupVersion{Group: "reprise.dev", Version: "v1alpha1"}

// RunKind is the kind of a WorkflowRun.
const RunKind = "WorkflowRun"

// RunMetadata returns an object with which a client asks for nothing of a run but its metadata.
func RunMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: GroupVersion.String(), Kind: RunKind}}
}

// AddToScheme registers the kinds in this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &WorkflowRun{}, &WorkflowRunList{}, &RunCheckpoint{}, &RunCheckpointList{},
		&RunTemplate{}, &RunTemplateList{}, &ClusterRunTemplate{}, &ClusterRunTemplateList{}, &RunTrigger{}, &RunTriggerList{})
	scheme.AddKnownTypes(GroupVersion, &RunLockTable{}, &RunLockTableList{}, &RunnerPool{}, &RunnerPoolList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

const (
	// RunLabel holds the run's name on its pods and checkpoints.
	RunLabel = "reprise.dev/run"
	// FirstLabel marks the first checkpoint of each journal.
	FirstLabel = "reprise.dev/first"
)
