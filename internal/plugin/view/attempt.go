package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Selector names an attempt.
type Selector struct {
	// Task, if it names no step, stands for the attempt that matters most: the latest that waits
	// for a resume, else the latest that runs, else the latest.
	Task record.TaskID
	// Attempt counts the task's starts from 1, through all resumes. Zero is the latest.
	Attempt int
}

// notStartedError reports an attempt that may yet come.
type notStartedError struct{ error }

func (e notStartedError) Unwrap() error { return e.error }

// Find returns an attempt, and the Selector that names it in full.
func (j *Journal) Find(selector Selector) (*record.Attempt, Selector, error) {
	if selector.Task.Step == "" {
		all := j.attempts(func(attempt *record.Attempt) bool { return attempt.Task.Role != record.RoleShell })
		if len(all) == 0 {
			return nil, selector, notStartedError{BadRequest("no step has started")}
		}
		selector.Task = j.mostRelevant(all).Task
	}
	selector.Task = j.hookTask(selector.Task)
	starts := j.starts(selector.Task)
	selector.Attempt = cmp.Or(selector.Attempt, len(starts))
	switch {
	case len(starts) == 0:
		return nil, selector, j.noAttemptError(selector.Task)
	case selector.Attempt < 1 || selector.Attempt > len(starts):
		return nil, selector, BadRequest("%s has no attempt %d; its latest is %d", selector.Task, selector.Attempt, len(starts))
	}
	return starts[selector.Attempt-1], selector, nil
}

// attempts returns those that match, oldest first.
func (j *Journal) attempts(matches func(*record.Attempt) bool) (found []*record.Attempt) {
	for _, attempt := range j.State.Attempts {
		if matches(attempt) {
			found = append(found, attempt)
		}
	}
	slices.SortFunc(found, func(a, b *record.Attempt) int { return cmp.Compare(a.ID, b.ID) })
	return found
}

func (j *Journal) starts(id record.TaskID) []*record.Attempt {
	return j.attempts(func(attempt *record.Attempt) bool { return attempt.Task == id })
}

func (j *Journal) mostRelevant(all []*record.Attempt) *record.Attempt {
	for _, attempt := range slices.Backward(all) {
		if task := j.State.Task(attempt.Task); task.Last == attempt && task.Unanswered() && !attempt.CutByTheEnd {
			return attempt
		}
	}
	for _, attempt := range slices.Backward(all) {
		if attempt.End == nil {
			return attempt
		}
	}
	return all[len(all)-1]
}

func (j *Journal) noAttemptError(id record.TaskID) error {
	if err := j.checkStep(id.Step); err != nil {
		return err
	}
	attempts := j.State.Step(id.Step).Attempts
	step, _ := j.find(id.Step)
	switch result := j.State.Task(id).Result; {
	case step != nil && unkeyedGroup(step) != nil:
		return BadRequest("%s is a step in every item of %s; name one, as in %[2]s[KEY]%s", id.Step, unkeyedGroup(step).Name, strings.TrimPrefix(id.Step, unkeyedGroup(step).Name))
	case step != nil && step.Group != nil && (result != nil || j.State.Result(id.Step) == nil):
		return BadRequest("%s is a group, which has no attempts, and files only once it has finished; name a step inside it", id)
	case id.Role != record.RoleStep:
		return BadRequest("there has been no %s", id)
	case id.Item == "" && len(attempts) > 0:
		return BadRequest("step %s is a fan-out; name an item, such as %q", id.Step, attempts[len(attempts)-1].Task.Item)
	case result != nil && result.Memo != nil:
		return BadRequest("%s ran no command; its result is Memoized from run %s, which has the log unless it was cleaned", id, result.Source)
	case result != nil:
		return BadRequest("%s ran no command; its result is %s", id, result.Origin)
	case j.State.Result(id.Step) != nil:
		return BadRequest("step %s has no item %q", id.Step, id.Item)
	default:
		return notStartedError{BadRequest("%s has not started", id)}
	}
}

// SavedWork is the files and outputs that a step or an attempt left.
type SavedWork struct {
	// Input is the tree that it was given. Files is nil if none were saved.
	Input   content.Ref
	Files   *content.Ref
	Outputs map[string]content.Value
	// Home holds the paths of keepHome.
	Home protocol.Home
}

// SavedWork returns what an attempt left. If no attempt is named, a task's result comes before its
// latest attempt, so that steps which were skipped, answered, imported or gathered have files too.
func (j *Journal) SavedWork(selector Selector) (SavedWork, error) {
	task := j.State.Task(selector.Task)
	if task.Result != nil && selector.Attempt == 0 {
		left := SavedWork{Input: task.Result.Input, Files: &task.Result.Files, Outputs: task.Result.Outputs, Home: task.Result.Home}
		if entered := j.State.Task(selector.Task.As(record.RoleInput)).Result; entered != nil {
			left.Input = entered.Files // a group's own result knows only the merge of its steps
		}
		return left, nil
	}
	attempt, _, err := j.Find(selector)
	if err != nil {
		return SavedWork{}, err
	}
	left := SavedWork{Input: attempt.Input, Files: attempt.Left().Files, Home: attempt.Left().Home}
	if attempt.End != nil {
		left.Outputs = attempt.End.Outputs
	}
	if left.Files == nil && task.Last == attempt {
		left.Files = task.Saved // by an earlier attempt
	}
	return left, nil
}
