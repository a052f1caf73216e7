// Package record defines the events of a run's journal and folds them into its state. It is pure.
//
// Events are stored, so their JSON is a format: fields and kinds may be added, and none may change
// its meaning. They hold what was decided and not why, so the fold needs no spec and gives the
// same state under any later release.
package record

import (
	"time"
)

// Commit is the events of one checkpoint.
type Commit struct {
	Time   time.Time `json:"time"`
	Events []Event   `json:"events"`
}

// Event is one change to a run. Exactly one field is set.
type Event struct {
	Claimed         *Claimed         `json:"claimed,omitempty"`
	Accepted        *Accepted        `json:"accepted,omitempty"`
	Started         *Started         `json:"started,omitempty"`
	Progressed      *Progressed      `json:"progressed,omitempty"`
	Stopping        *Stopping        `json:"stopping,omitempty"`
	Ended           *Ended           `json:"ended,omitempty"`
	Resolved        *Resolved        `json:"resolved,omitempty"`
	Invalidated     *Invalidated     `json:"invalidated,omitempty"`
	Paused          *Paused          `json:"paused,omitempty"`
	Unpaused        *Unpaused        `json:"unpaused,omitempty"`
	Judged          *Judged          `json:"judged,omitempty"`
	Released        *Released        `json:"released,omitempty"`
	EffectsDeclared *EffectsDeclared `json:"doubted,omitempty"`
	RepeatAllowed   *RepeatAllowed   `json:"permitted,omitempty"`
	Refused         *Refused         `json:"refused,omitempty"`
	SentBack        *SentBack        `json:"sentBack,omitempty"`
	AnchorRecorded  *AnchorRecorded  `json:"anchored,omitempty"`
	AnchorObserved  *AnchorObserved  `json:"sighted,omitempty"`
	AnchorDue       *AnchorDue       `json:"anchorDue,omitempty"`
	AnchorsRead     *AnchorsRead     `json:"anchorsRead,omitempty"`
	ApprovalEdited  *ApprovalEdited  `json:"approvalEdited,omitempty"`
	Occurred        *Occurred        `json:"occurred,omitempty"`
	NotStarted      *NotStarted      `json:"forgone,omitempty"`
	Delivered       *Delivered       `json:"delivered,omitempty"`
	ImageIdentified *ImageIdentified `json:"identified,omitempty"`
	CachesSaved     *CachesSaved     `json:"cachesSaved,omitempty"`
	ServiceStarted  *ServiceStarted  `json:"serviceStarted,omitempty"`
	ServiceEnded    *ServiceEnded    `json:"serviceEnded,omitempty"`
	ServiceEmptied  *ServiceEmptied  `json:"serviceEmptied,omitempty"`
	LockRequested   *LockRequested   `json:"lockRequested,omitempty"`
	LockAcquired    *LockAcquired    `json:"lockAcquired,omitempty"`
	LockReleased    *LockReleased    `json:"lockReleased,omitempty"`
	ShellOpened     *ShellOpened     `json:"shellOpened,omitempty"`
	ShellClosed     *ShellClosed     `json:"shellClosed,omitempty"`
	Noted           *Noted           `json:"noted,omitempty"`
	MemoMissed      *MemoMissed      `json:"memoMissed,omitempty"`
	MemoSaved       *MemoSaved       `json:"memoSaved,omitempty"`
	Salvaged        *Salvaged        `json:"salvaged,omitempty"`
	Forked          *Forked          `json:"forked,omitempty"`
	Compared        *Compared        `json:"compared,omitempty"`
	Finished        *Finished        `json:"finished,omitempty"`
}
