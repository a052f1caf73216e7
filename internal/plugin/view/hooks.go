package view

import (
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// hookTask returns the task of a hook that is named as it is printed, without the prefix that it has in the journal.
// A hook's step without the event's key, as in exit/send, means that of the latest event. Any other task is returned as it is.
func (j *Journal) hookTask(named record.TaskID) record.TaskID {
	if named.Role != record.RoleStep || j.checkStep(named.Step) == nil {
		return named
	}
	matching := j.attempts(func(attempt *record.Attempt) bool {
		return attempt.Task.Background() && (named.Item == "" || named.Item == attempt.Task.Item) && namesHook(named.Step, attempt.Task.Step)
	})
	if len(matching) == 0 {
		return named
	}
	return matching[len(matching)-1].Task
}

// namesHook reports whether a path, written as it is printed, covers a hook or a hook's step.
func namesHook(path, step string) bool {
	return record.IsHelper(step) && taskpath.Covers(path, record.Plain(step))
}
