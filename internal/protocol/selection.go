package protocol

import "github.com/reprise-dev/reprise/internal/core/content"

// Selection says which part of a tree an attempt is given. That part is its view.
type Selection struct {
	// Patterns holds gitignore patterns. Without any, they select nothing.
	Patterns []string `json:"patterns,omitempty"`
	// Since is set if the tree holds the work of an earlier attempt, and is the tree before that work. All that
	// differs from it is given too.
	Since *content.Ref `json:"since,omitempty"`
	// HidesTimes gives every file the same time, and makes hard links separate files.
	HidesTimes bool `json:"hidesTimes,omitempty"`
}

// Patch is what a step did to its view: the difference between two trees.
type Patch struct {
	Before content.Ref `json:"before,omitzero"`
	After  content.Ref `json:"after,omitzero"`
}
