package record

import (
	"fmt"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/memo"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// MemoStart is set on an attempt that sees only what its key covers, and whose success may be shared with other runs.
type MemoStart struct {
	// Scope is the one that its entry belongs to.
	Scope string `json:"scope"`
	// Parts holds the parts of the key that are known at the start. The files, and the image of a tag, are added at the end.
	Parts memo.Parts `json:"parts"`
	// Exclude is the workspace's, as the key has it.
	Exclude []string `json:"exclude,omitempty"`
	// ConfigVersions holds the resource version of each ConfigMap, as read before the attempt's pod was made.
	ConfigVersions map[string]string `json:"configVersions,omitempty"`
}

// NeedsImage reports whether the attempt is of use only if the image of its pod is known.
func (c *Started) NeedsImage() bool {
	return c.Task.Role == RoleImage || (c.Memo != nil && c.Memo.Parts[memo.Image] == "")
}

// MemoHit tells of the entry that a memoized result was taken from.
type MemoHit struct {
	Entry     content.Digest `json:"entry"`
	Size      int64          `json:"size,omitempty"`
	CreatedAt time.Time      `json:"createdAt"`
	// Image is as in Ended, and Config as in Started.
	Image  string                    `json:"image,omitempty"`
	Config map[string]content.Digest `json:"config,omitempty"`
	// Records holds what the attempt that made it has recorded.
	Records map[string]string `json:"records,omitempty"`
	// Secrets is as in Started, for the attempt that would have run.
	Secrets cache.Secrets `json:"secrets,omitempty"`
}

// MemoMissed says that no entry has the result of a task with this key. It is not looked up again until it is released.
type MemoMissed struct {
	Task  TaskID    `json:"visit"`
	Key   graph.Key `json:"key"`
	Cause string    `json:"cause"`
}

// Event implements Change.
func (c *MemoMissed) Event() Event { return Event{MemoMissed: c} }

func (c *MemoMissed) apply(s *State, _ time.Time) error {
	task := s.task(c.Task)
	task.missed = task.lookUpID(c.Key)
	return nil
}

func (c *MemoMissed) summary(*State) string { return c.Task.String() + " has no memoized result" }

// lookUpID tells a task's look-ups apart. Another key, an invalidation and a resume each call for a new one.
type lookUpID struct {
	key             graph.Key
	round, releases int
}

func (v *Task) lookUpID(key graph.Key) lookUpID { return lookUpID{key, v.Round, v.Releases} }

// Missed reports whether the task has been looked up in vain with this key, since it was last invalidated or released.
func (v *Task) Missed(key graph.Key) bool { return v.missed == v.lookUpID(key) }

// MemoSaved says that the success of a memoized attempt has become an entry, or why it has not.
type MemoSaved struct {
	Attempt  protocol.AttemptID `json:"attempt"`
	Withheld string             `json:"withheld,omitempty"`
}

// Event implements Change.
func (c *MemoSaved) Event() Event { return Event{MemoSaved: c} }

func (c *MemoSaved) apply(s *State, _ time.Time) error {
	i := slices.Index(s.MemosDue, s.Attempts[c.Attempt])
	if i < 0 {
		return fmt.Errorf("attempt %d has no result to save", c.Attempt)
	}
	s.MemosDue = slices.Delete(s.MemosDue, i, i+1)
	return nil
}

func (c *MemoSaved) summary(s *State) string {
	if c.Withheld != "" {
		return s.Attempts[c.Attempt].Task.String() + " is not saved for other runs"
	}
	return s.Attempts[c.Attempt].Task.String() + " saved for other runs"
}

// Image returns the image that made a task's result, as the kubelet identified it, or "" if that is not known.
func (t *InheritedTask) Image() string {
	switch {
	case t.Result != nil && t.Result.Memo != nil:
		return t.Result.Memo.Image
	case t.Attempt != nil:
		return t.Attempt.Ended.Image
	default:
		return ""
	}
}
