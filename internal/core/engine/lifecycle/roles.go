// Package lifecycle says where a task stands after its attempts so far: whether it may start, must wait,
// or has failed for good. Every task goes through the same lifecycle, and a table holds what differs by role.
package lifecycle

import (
	"cmp"
	"math"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Rules is what sets the tasks of one role apart.
type Rules struct {
	// Holdable says that the task is part of the run's work. It takes room under the parallelism limits,
	// and does not start while the whole run is held.
	Holdable bool
	// Judged says that pauseOn applies to its endings, and that a check's failure is a refusal.
	Judged bool
	// KeepsFiles says that the files which it leaves are saved.
	KeepsFiles bool

	// history returns the attempts that count.
	history func(*record.State, *record.Task, graph.Key) history
	// restarts is how often it starts again after an interruption. Such a task changes nothing that a
	// step could see, so it may do so even if nobody saw the old process end.
	restarts int
	// usesRetry says that the step's retry policy decides instead, and retriesAll that this applies to
	// every bad ending and not only to a failed command.
	usesRetry, retriesAll bool
}

var roles = map[record.Role]Rules{
	record.RoleStep:    {Holdable: true, Judged: true, KeepsFiles: true, history: sinceResume, usesRetry: true},
	record.RoleRecheck: {Holdable: true, Judged: true, history: sinceResume, usesRetry: true},
	record.RoleProbe:   {Holdable: true, history: sinceResumeWithKey, restarts: math.MaxInt},
	record.RoleImage:   {Holdable: true, history: sinceResumeWithKey, restarts: math.MaxInt},
	record.RoleConfirm: {Holdable: true, history: withKey},
	record.RoleSync:    {Holdable: true, KeepsFiles: true, history: withKey, restarts: 2},
	record.RoleRead:    {history: withKey, restarts: 2},
	record.RolePurge:   {history: withKey, restarts: 2},
	record.RoleShell:   {history: withKey},
	record.RoleHook:    {history: ofNextEvent, usesRetry: true, retriesAll: true},
}

// RulesOf returns the rules of a role.
func RulesOf(role record.Role) Rules { return roles[role] }

// history is the part of a task's past that decides what follows.
type history struct {
	// last is the latest attempt that has ended and counts, or nil.
	last                    *record.Attempt
	failures, interruptions int
}

// sinceResume counts the attempts that no resume or wake-up has answered.
func sinceResume(_ *record.State, task *record.Task, _ graph.Key) history {
	if !task.Unanswered() {
		return history{}
	}
	return history{task.Last, task.Failures, task.Interruptions}
}

// sinceResumeWithKey is sinceResume, but starts over when the key changes.
func sinceResumeWithKey(state *record.State, task *record.Task, key graph.Key) history {
	if task.Last == nil || task.Last.Key != key {
		return history{}
	}
	return sinceResume(state, task, key)
}

// withKey counts the attempts that were started with a key, which stands for one occasion to run.
func withKey(_ *record.State, task *record.Task, key graph.Key) (past history) {
	for attempt := task.LastEnded(); attempt != nil; attempt = attempt.Previous {
		if attempt.Key != key || attempt.End.Reason == v1alpha1.ReasonSuspended {
			continue
		}
		if past.last = cmp.Or(past.last, attempt); attempt.End.Reason != v1alpha1.ReasonInterrupted {
			break
		}
		past.interruptions++
	}
	return past
}

// ofNextEvent counts the failed deliveries of the first event in a hook's queue.
func ofNextEvent(state *record.State, task *record.Task, _ graph.Key) history {
	if task.Last == nil || task.Running() || task.Last.End.Reason == "" {
		return history{}
	}
	hook := state.Hooks[task.ID.Step]
	if hook.Hopeless {
		return history{last: task.Last, failures: math.MaxInt}
	}
	return history{last: task.Last, failures: hook.Failures}
}
