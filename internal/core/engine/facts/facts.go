// Package facts holds what the engine is told about the world outside the journal, and how it asks for more.
package facts

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Facts is what is known of the world outside the journal.
type Facts struct {
	Now time.Time
	// Pods holds the run's pods, oldest first. The pod of every running attempt and live service is among them.
	Pods []Pod
	// Calls holds the runners' open requests, oldest first.
	Calls          []Call
	CreateFailures map[PodKind]CreateFailure
	// ShortOfRoom says that a pod in the namespace has of late been refused by a quota, or fitted no node.
	ShortOfRoom bool
	// PastDurations holds how long the steps took in an earlier run of the same pipeline, as in record.State.
	PastDurations map[string]time.Duration
	// Break is set if the journal is damaged.
	Break *Break
	// StoreFault is why the store does not work, if it does not.
	StoreFault string
	// TakeOvers is how often a cluster has taken the store over, as one does after a restore.
	TakeOvers int
	// NamesUnverified says that no admission policy holds the names in a spec to those of their writers.
	NamesUnverified bool
	// UIURL is where a team opens the web page, if the install says.
	UIURL string
	// Successor is the newest run that supersedes this one, if any does.
	Successor Successor
	Locks     Locks
	Effort    Effort

	Answers
	// Exhausted says that no more Answers can be had for now.
	Exhausted bool
}

// Successor is a newer run, and the value of spec.supersede that it shares with this one.
type Successor struct{ Run, Value string }

// Break says that the state covers only the intact part of a damaged journal.
type Break struct {
	Cause string
	// Through is the sequence number of the last checkpoint that has been written.
	Through int64
	// Newer says that a later release has written to the journal.
	Newer bool
}

// CallID tells calls apart.
type CallID int64

// Call is a runner's request. It has either a Sync or a Progress.
type Call struct {
	ID      CallID
	Pod     types.UID
	Session content.Digest
	Since   time.Time
	// HungUp says that the runner no longer waits for the reply. What it reported still counts.
	HungUp bool

	Sync     *protocol.Sync
	Progress *protocol.Progress
}
