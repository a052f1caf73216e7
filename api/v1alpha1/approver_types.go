package v1alpha1

import (
	"fmt"
	"slices"
	"strings"
)

// Approvers are the people whose answers to a question count, by the names that the API server knows them by.
type Approvers struct {
	// Users holds user names, as "kubectl auth whoami" prints them.
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Users []string `json:"users,omitempty"`

	// Groups holds groups, any member of which may answer.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Groups []string `json:"groups,omitempty"`

	// Count is how many of them must make the same choice. One is enough for a choice that sends the
	// work back. The default is 1.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=16
	// +optional
	Count int32 `json:"count,omitempty"`
}

// Include reports whether a user is an approver, by name or as a member of the group.
func (a *Approvers) Include(user, group string) bool {
	return user != "" && (slices.Contains(a.Users, user) || slices.Contains(a.Groups, group))
}

// Describe says whose answers are needed, as in "an answer from ada or the group release".
func (a *Approvers) Describe() string {
	names := slices.Clone(a.Users)
	for _, group := range a.Groups {
		names = append(names, "the group "+group)
	}
	if a.Count > 1 {
		return fmt.Sprintf("the same answer from %d people among %s", a.Count, strings.Join(names, ", "))
	}
	return "an answer from " + strings.Join(names, " or ")
}

// Approval is one approver's answer to a question that waits for more.
type Approval struct {
	// By is the approver's user name.
	By string `json:"by"`
	// Choice is what they chose, if the question has choices.
	// +optional
	Choice string `json:"choice,omitempty"`
}
