package engine

import (
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Decision is what a run does next. Its Events are journalled first, and nothing else is acted on
// unless they were.
type Decision struct {
	Events []record.Event
	// Wants asks for facts. While it does and they can be had, only Events counts, and the caller
	// decides again with the answers.
	Wants Wants

	// Replies answers calls. One that has no reply stays open.
	Replies map[CallID]Reply
	// Demand holds each kind of pod that work is waiting for.
	Demand []Demand
	Delete []*Pod
	Status v1alpha1.WorkflowRunStatus
	// Lingers says that there may be more to journal even if the run has finished.
	Lingers bool
	// WakeAt is when to decide again if nothing else happens, or zero.
	WakeAt time.Time
}

// Reply answers a Call.
type Reply struct {
	protocol.Reply
	// Refused says that the caller is not the process that its pod's work is bound to.
	Refused bool
}

// Demand is a kind of pod that work is waiting for.
type Demand struct {
	Kind  PodKind
	Shape *graph.Shape
	// Create is how many more to make now, which may be none.
	Create int
}
