package v1alpha1

// DebugRequest asks for a shell with the image, variables, inputs and files of an attempt. Once
// status.debug names its pod, enter it with kubectl exec -it POD -- /reprise/bin/reprise shell.
type DebugRequest struct {
	// ID names the shell. Each id is acted on once.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=63
	ID string `json:"id"`

	// Path is that of a step, or of an item of a fan-out.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=4096
	Path string `json:"path"`

	// Attempt counts the starts of the step or the item from 1, through all resumes. The default is
	// the latest. If it is still running, the shell joins its pod.
	// +kubebuilder:validation:Minimum=1
	// +optional
	Attempt int32 `json:"attempt,omitempty"`

	// Image replaces the attempt's image, for one that has no shell or lacks a tool. The default is
	// the very image that the attempt ran.
	// +kubebuilder:validation:Pattern=`^[^@\s]\S*$`
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Image string `json:"image,omitempty"`

	// Before gives the files that the attempt started from. The default is those that it left.
	// +optional
	Before bool `json:"before,omitempty"`

	// Credentials gives the shell of an effect, the checkout or a hook's step its Secrets and its
	// service account. The default is false. The shell of any other step always has them.
	// +optional
	Credentials bool `json:"credentials,omitempty"`

	// Keep makes the files that the shell leaves those that the paused step starts from at its next
	// resume. The default is to discard them. A check takes none, and nor does an effect after a check.
	// +optional
	Keep bool `json:"keep,omitempty"`

	// By says who asks.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	By string `json:"by,omitempty"`
}

// DebugPhase says how far a debug shell has come.
type DebugPhase string

// The phases of a debug shell.
const (
	DebugStarting DebugPhase = "Starting"
	DebugOpen     DebugPhase = "Open"
	DebugClosed   DebugPhase = "Closed"
	DebugRejected DebugPhase = "Rejected"
)

// Over reports whether the shell has no pod, and will have none.
func (p DebugPhase) Over() bool { return p == DebugClosed || p == DebugRejected }

// DebugStatus is the state of a debug shell.
type DebugStatus struct {
	// ID is that of the entry in spec.debug.
	ID string `json:"id"`
	// Phase is Starting, Open, Closed or Rejected.
	Phase DebugPhase `json:"phase"`
	// Path is that of the step or the item.
	Path string `json:"path"`
	// Pod is the pod to enter, while the shell is open.
	// +optional
	Pod string `json:"pod,omitempty"`
	// Joined says that the pod is that of a running attempt.
	// +optional
	Joined bool `json:"joined,omitempty"`
	// Kept says that the step will start from the files that the shell left.
	// +optional
	Kept bool `json:"kept,omitempty"`
	// Message says what the shell has, what its pod waits for, how it ended or why it was rejected.
	// +optional
	Message string `json:"message,omitempty"`
	// By is who asked, as the entry gave it.
	// +optional
	By string `json:"by,omitempty"`
}

// NoteRequest is a person's note for the attempts that start after it.
type NoteRequest struct {
	// ID names the note. Each id is taken once.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	ID string `json:"id"`

	// Text is kept in the record, and given to attempts in $REPRISE_CONTEXT.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=4096
	Text string `json:"text"`

	// By says who writes.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	By string `json:"by,omitempty"`
}
