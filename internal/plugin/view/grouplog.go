package view

import (
	"context"
	"io"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// HoldsSteps reports whether a task stands for several steps: it is a group, an item of one, or a step in every item.
func (j *Journal) HoldsSteps(id record.TaskID) bool {
	step, _ := j.find(id.Step)
	return step != nil && (step.Group != nil || unkeyedGroup(step) != nil)
}

// latestAttempts returns the latest attempt of each task at or inside a path, in the order of the spec.
func (j *Journal) latestAttempts(path string) (latest []*record.Attempt) {
	for _, task := range j.tasks() {
		if task.Last != nil && taskpath.Covers(path, task.ID.String()) {
			latest = append(latest, task.Last)
		}
	}
	return latest
}

// WriteLogs writes the latest log of each step inside a group or an item, in order, and calls announce before
// each. With follow, it goes on until nothing inside can run any more without a resume.
func (s Source) WriteLogs(ctx context.Context, j *Journal, id record.TaskID, follow bool, announce func(record.TaskID), to io.Writer) error {
	written := map[*record.Attempt]bool{}
	var fresh []*record.Attempt
	look := func(ctx context.Context, live bool) (done bool, err error) {
		err = j.catchUp(ctx)
		fresh = slices.DeleteFunc(j.latestAttempts(id.String()), func(attempt *record.Attempt) bool { return written[attempt] })
		return len(fresh) > 0 || !follow || !live || j.rests(id), err
	}
	for more := true; more; more = follow && len(fresh) > 0 {
		if err := s.follow(ctx, j, look); err != nil {
			return err
		}
		for _, attempt := range fresh {
			written[attempt] = true
			announce(attempt.Task)
			if err := s.writeLog(ctx, j, attempt, follow, to); err != nil {
				return err
			}
		}
	}
	if len(written) == 0 {
		return BadRequest("no step in %s has run a command", id)
	}
	return nil
}

func (s Source) writeLog(ctx context.Context, j *Journal, attempt *record.Attempt, follow bool, to io.Writer) error {
	if follow && attempt.End == nil {
		return s.FollowLog(ctx, j, attempt, to)
	}
	return j.WriteLog(ctx, attempt, to)
}

// rests reports whether a group or an item has finished, or has a pause while nothing in the run runs.
func (j *Journal) rests(id record.TaskID) bool {
	if step, _ := j.find(id.Step); step != nil && unkeyedGroup(step) != nil {
		id = record.TaskID{Step: unkeyedGroup(step).Name}
	}
	inside := func(pause *record.Pause) bool { return taskpath.Covers(id.String(), pause.Step) }
	return j.State.Outcome != nil || j.State.Task(id).Result != nil || len(j.State.Running) == 0 && slices.ContainsFunc(j.State.Pauses, inside)
}
