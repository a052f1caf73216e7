package view

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Bounds on a StepDetail.
const (
	maxItems    = 100
	maxAttempts = 50
	maxChanges  = 500
	// maxShown is the size of the largest output or file whose text is shown.
	maxShown = 512 << 10
)

// StepDetail is one step, or one item of it, and what an attempt at it left.
type StepDetail struct {
	// Items holds those of a fan-out or a loop that match a search, the ones that need attention first.
	Items     []Item `json:"items,omitempty"`
	ItemCount int    `json:"itemCount,omitempty"`
	// Attempts holds the latest of the task's, with its rechecks, confirms and probes, oldest first.
	Attempts []AttemptDetail `json:"attempts,omitempty"`
	// Answers holds the latest that a question has had.
	Answers []Answer `json:"answers,omitempty"`
	// Reports changes with the reports that stand at or inside the task, and is empty if there are none.
	Reports string `json:"reports,omitempty"`
	// Finished says that the task has a result.
	Finished bool `json:"finished,omitempty"`
	// Source is where the result was imported, replayed or memoized from, if it was.
	Source  string            `json:"source,omitempty"`
	Outputs map[string]Output `json:"outputs,omitempty"`
}

// AttemptDetail is an attempt and how it ended. Its number counts those of its role.
type AttemptDetail struct {
	*Producer
	Role record.Role `json:"role,omitempty"`
	// Cause says why it did not succeed, and Findings what a check found in it.
	Cause      string             `json:"cause,omitempty"`
	Findings   []protocol.Finding `json:"findings,omitempty"`
	HasReports bool               `json:"hasReports,omitempty"`
}

// Answer is what someone has said to a question.
type Answer struct {
	By     string    `json:"by,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	Choice string    `json:"choice,omitempty"`
	Answer string    `json:"answer,omitempty"`
	Note   string    `json:"note,omitempty"`
}

// Item is one of a fan-out that has started.
type Item struct {
	Key     string `json:"key"`
	Outcome string `json:"outcome"`
}

// Step returns what there is to see of a task. Items are those whose keys hold search.
func (s *Session) Step(ctx context.Context, selector Selector, search string) (*StepDetail, error) {
	detail := &StepDetail{}
	return detail, s.with(ctx, func(*v1alpha1.WorkflowRun) error {
		if err := s.journal.checkStep(selector.Task.Step); err != nil {
			return err
		}
		state := s.journal.State
		if step, _ := s.journal.find(selector.Task.Step); step != nil && step.Group != nil {
			detail.setItems(s.journal.groupItems(step), search)
		} else {
			detail.setItems(startedItems(state.Step(selector.Task.Step)), search)
		}
		own := selector.Task.As(record.RoleStep)
		detail.Attempts, detail.Answers, detail.Reports = s.attemptsOf(own), s.answersTo(own), s.journal.reportsVersion(own.String())
		if result := state.Task(own).Result; result != nil {
			detail.Finished, detail.Source = true, result.Source
		} else if !slices.ContainsFunc(detail.Attempts, func(attempt AttemptDetail) bool { return attempt.Role == selector.Task.Role }) {
			return nil
		}
		left, err := s.journal.SavedWork(selector)
		detail.Outputs = shown(left.Outputs)
		return err
	})
}

func (s *Session) attemptsOf(task record.TaskID) (details []AttemptDetail) {
	numbers := map[record.Role]int{}
	for _, attempt := range s.journal.attempts(func(attempt *record.Attempt) bool {
		return attempt.Task.As(record.RoleStep) == task && attempt.Task.Role != record.RoleImage
	}) {
		role, end := attempt.Task.Role, cmp.Or(attempt.End, &record.Ended{})
		numbers[role]++
		details = append(details, AttemptDetail{
			Producer: attemptProducer(attempt, numbers[role]), Role: role, Cause: end.Message, Findings: s.history.refusals[attempt.ID], HasReports: end.Reports != nil,
		})
	}
	return details[max(0, len(details)-maxAttempts):]
}

func (s *Session) answersTo(task record.TaskID) []Answer {
	answers, result := s.history.answers[task.Step], s.journal.State.Task(task).Result
	if len(answers) == 0 && result != nil && result.Origin == v1alpha1.OriginAnswered && result.Resume != nil { // in the run's parent
		return []Answer{{By: result.Resume.By, Note: result.Resume.Note, Choice: result.Outputs[graph.OutputChoice].Text, Answer: result.Outputs[graph.OutputAnswer].Text}}
	}
	return slices.Clone(answers[max(0, len(answers)-maxAttempts):])
}

func startedItems(step *record.Step) (items []Item) {
	for _, task := range step.Tasks {
		if task.ID.Item == "" || task.ID.Role != record.RoleStep {
			continue
		}
		switch {
		case task.Result != nil && task.Result.Memo != nil:
			items = append(items, Item{task.ID.Item, string(task.Result.Origin)})
		case task.Result != nil:
			items = append(items, Item{task.ID.Item, string(task.Result.Origin.Phase())})
		case task.Last != nil:
			items = append(items, Item{task.ID.Item, outcomeOf(task.Last)})
		}
	}
	return items
}

func (d *StepDetail) setItems(all []Item, search string) {
	d.Items = slices.DeleteFunc(all, func(item Item) bool { return !strings.Contains(item.Key, search) })
	const memoized = v1alpha1.StepPhase(v1alpha1.OriginMemoized)
	rank := func(item Item) int {
		return slices.Index([]v1alpha1.StepPhase{v1alpha1.StepRunning, v1alpha1.StepPending, v1alpha1.StepSucceeded, memoized}, v1alpha1.StepPhase(item.Outcome))
	}
	slices.SortStableFunc(d.Items, func(a, b Item) int { return rank(a) - rank(b) })
	d.Items, d.ItemCount = d.Items[:min(len(d.Items), maxItems)], len(d.Items)
}

func (s *Session) savedWork(ctx context.Context, selector Selector) (left SavedWork, blobs content.Reader, err error) {
	err = s.with(ctx, func(*v1alpha1.WorkflowRun) (err error) {
		left, err = s.journal.SavedWork(selector)
		blobs = s.journal.Store
		return err
	})
	return left, blobs, err
}

// Output returns the content of an output, unless it holds a Secret's value.
func (s *Session) Output(ctx context.Context, selector Selector, name string) ([]byte, error) {
	left, blobs, err := s.savedWork(ctx, selector)
	if err != nil {
		return nil, err
	}
	value, written := left.Outputs[name]
	if !written || value.Secret {
		return nil, BadRequest("%s has no output %q that can be shown", selector.Task, name)
	}
	return value.Bytes(ctx, blobs)
}
