package record

import (
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Role says what a task is for.
type Role string

// The roles of a task.
const (
	// RoleStep is the step's own work.
	RoleStep Role = ""
	// RoleInput holds the files that the steps of a group start from. It has no attempts.
	RoleInput Role = "input"
	// RoleProbe looks for the programs that the step requires.
	RoleProbe Role = "probe"
	// RoleImage learns what the tag of a memoized step's image means.
	RoleImage Role = "image"
	// RoleConfirm asks whether the step's effect happened.
	RoleConfirm Role = "confirm"
	// RoleRecheck runs a check that has passed on files that have changed since.
	RoleRecheck Role = "recheck"

	// RoleRead and RoleSync are the helper tasks of an anchor.
	RoleRead Role = "read"
	RoleSync Role = "sync"
	// RoleHook delivers an event, and RolePurge deletes the run's branch.
	RoleHook  Role = "hook"
	RolePurge Role = "purge"
	// RoleShell gives a debug shell its pod.
	RoleShell Role = "shell"
)

// OnlyInspects reports whether a task of this role only looks at its step's image, and runs none of the step's commands.
func (r Role) OnlyInspects() bool { return r == RoleProbe || r == RoleImage }

// TaskID names a unit of work. A fan-out has a task for each item, and one without an item whose
// result is that of the whole step.
type TaskID struct {
	Step string `json:"step"`
	Item string `json:"item,omitempty"`
	Role Role   `json:"role,omitempty"`
}

// Background reports whether the task goes on beside a run that is paused or finished: it delivers a hook,
// is one of a hook's steps, purges the branch, or is a debug shell.
func (id TaskID) Background() bool {
	return id.Role == RoleHook || id.Role == RolePurge || id.Role == RoleShell || (IsHelper(id.Step) && strings.Contains(id.Step, "/"))
}

// As returns the task of the same step and item with another role.
func (id TaskID) As(role Role) TaskID {
	id.Role = role
	return id
}

// String names the task to people, as in "test[linux]" or "confirm of publish".
func (id TaskID) String() string { return id.withRole(taskpath.Item(Plain(id.Step), id.Item)) }

// Identity names the task in effect marks and idempotency keys, so it must never change. It quotes no key.
func (id TaskID) Identity() string {
	if id.Item == "" {
		return id.withRole(Plain(id.Step))
	}
	return id.withRole(Plain(id.Step) + "[" + id.Item + "]")
}

func (id TaskID) withRole(path string) string {
	switch id.Role {
	case RoleStep:
		return path
	case RoleHook:
		return "hook " + path
	case RoleShell:
		return "debug shell " + strings.TrimPrefix(id.Step, shellPrefix)
	default:
		return string(id.Role) + " of " + path
	}
}

// Task is a unit of work in its current round.
type Task struct {
	ID TaskID
	// Round counts how often the task was invalidated.
	Round int
	Progress

	// Superseded is an attempt of an earlier round that still runs.
	Superseded *Attempt
	// PossibleEffect is an attempt that may have had the task's effect. While it is set, none may follow.
	PossibleEffect *Attempt
	// SeenMarks holds the marks of unknown starts that have already stopped the effect once.
	SeenMarks []string
	// Releases counts how often the task was released, in all rounds.
	Releases int
	// SuppliedBy is the resume that last supplied a result.
	SuppliedBy *Cause
	Review     Review
	// Charged holds the attempts that count toward its step's own budget. Those of a check include its rechecks.
	Charged []*Attempt
	// earlierSession holds what it left under $HOME before the current fix round. Only its ID and Home are set.
	earlierSession *Result
	// earlierIntervention names the people whose shells affected the results that the current fix round builds on.
	earlierIntervention Intervention

	missed lookUpID
	// EarlierRounds holds what a fixer did to the files before its current fix round, oldest first.
	// It has a meaning only while its step has a Fix.
	EarlierRounds []FileChange
}

// FileChange is the files that a task was given, and those that it left.
type FileChange struct {
	From content.Ref `json:"from,omitzero"`
	To   content.Ref `json:"to,omitzero"`
}

// Touched reports whether the task has any history that bears on what it does next.
func (v *Task) Touched() bool {
	return v.Progress != Progress{} || v.PossibleEffect != nil || v.Review.Refusal != nil
}

// Progress is the part of a task's state that an invalidation discards.
type Progress struct {
	Result *Result
	// Last is the latest attempt, and Released says that a resume or a wake-up has answered it.
	Last     *Attempt
	Released bool
	// Failures and Interruptions count toward the limits of the retry policy.
	Failures, Interruptions int
	// NextFiles is the tree that the next attempt starts from, if not its input.
	NextFiles *content.Ref
	// Kept is the latest debug shell whose files were kept for it, if any. Later saves may have built on them.
	Kept *Shell
	// Saved is the latest tree that any attempt saved.
	Saved    *content.Ref
	Supplied *Supplied
	// NextHome and SavedHome are the paths of keepHome that go with NextFiles and Saved.
	NextHome, SavedHome *protocol.Home
	// RuleWaits counts the pauses in a row that pauseOn has given an end.
	RuleWaits int
	// Memory is the limit in bytes that the next attempt has at least, after one ran out of memory.
	Memory int64
	// SendsBack says that a person's answer calls for a fix round.
	SendsBack bool
}

// Running reports whether the latest attempt has not ended.
func (p *Progress) Running() bool { return p.Last != nil && p.Last.End == nil }

// LastEnded returns the latest attempt that has ended, or nil.
func (p *Progress) LastEnded() *Attempt {
	if p.Running() {
		return p.Last.Previous
	}
	return p.Last
}

// Producer returns the attempt whose work the result is, or nil.
func (p *Progress) Producer() *Attempt {
	if p.Result == nil || (p.Result.Origin != v1alpha1.OriginRan && p.Result.Origin != v1alpha1.OriginDeferred) {
		return nil
	}
	return p.Last
}

// Unanswered reports whether the latest attempt ended without a result and nothing has answered that.
func (p *Progress) Unanswered() bool {
	return p.Result == nil && p.Last != nil && p.Last.End != nil && !p.Released
}

// Refused reports whether the latest attempt was a check's refusal, and nothing has answered that.
func (p *Progress) Refused() bool {
	return p.Unanswered() && p.Last.End.Reason == v1alpha1.ReasonCheckRefused
}

// IsWork reports whether invalidating the task would throw finished or running work away.
func (v *Task) IsWork() bool { return v.ID.Role == RoleStep && (v.Result != nil || v.Running()) }

// IsHelper reports whether a name is that of an anchor or a hook.
func IsHelper(step string) bool { return strings.HasPrefix(step, graph.HelperPrefix) }

// Plain returns the name of an anchor or a hook as the spec has it.
func Plain(helper string) string { return strings.TrimPrefix(helper, graph.HelperPrefix) }
