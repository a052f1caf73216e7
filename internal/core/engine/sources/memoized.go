package sources

import (
	"errors"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/memoize"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/engine/trees"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/memo"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// ErrImageUnknown says that a memoized task cannot be looked up until a pod has told what the tag of its image means.
var ErrImageUnknown = errors.New("the image's digest is not known")

// MissError says that no entry has a memoized task's result. The caller journals it, and goes on as if there were no source.
type MissError struct{ record.MemoMissed }

func (e *MissError) Error() string { return e.Cause }

// memoized has the results that runs of the namespace have saved as entries.
type memoized struct{ *run.View }

func (m memoized) Lookup(l *expand.Layout, t *expand.Task) (*Result, error) {
	task := m.State.Task(t.ID)
	if l.Step.Memoize == nil || task.Unanswered() {
		return nil, nil
	}
	key, err := m.Expand.Key(l, t)
	if err != nil || task.Missed(key) {
		return nil, err
	}
	step, _ := m.Expand.StepFor(t) // the key rests on it
	start, err := memoize.Start(m.View, step, t)
	if start == nil {
		return nil, err
	}
	miss := func(cause string) error { return &MissError{record.MemoMissed{Task: t.ID, Key: key, Cause: cause}} }
	if from := memoize.RunsAgainFrom(m.View, l.Step, t.ID); from != "" {
		return nil, miss("it is to run again, from " + from)
	}
	query, err := m.query(step, start, t.ID, m.Expand.InputOf(l, t))
	if err != nil {
		return nil, err
	}
	switch answer, err := m.Facts.Memo(query); {
	case err != nil:
		return nil, err
	case answer.Entry == nil:
		return nil, miss(answer.Miss)
	default:
		return m.hit(step, query, answer), nil
	}
}

func (m memoized) query(step *graph.Step, start *record.MemoStart, id record.TaskID, input expand.Input) (memo.Query, error) {
	parts := start.Parts
	if parts[memo.Image] == "" {
		image := memoize.KnownImage(m.View, step)
		if image == "" {
			return memo.Query{}, ErrImageUnknown
		}
		parts = parts.WithImage(image)
	}
	access := cache.Access{Scope: start.Scope, Secrets: m.State.Secrets.With(step.Secrets())}
	return memo.Query{
		Query: cache.Query{Access: access, Kind: cache.Result, Name: id.String(), Parts: parts},
		Input: input.Files, Baseline: checks.Baseline(m.View, step, input.Files), Patterns: step.Selection(input.Files, input.Files).Patterns,
		Now: m.Facts.Now, MaxAge: step.Memoize.MaxAge,
	}, nil
}

func (m memoized) hit(step *graph.Step, query memo.Query, answer memo.Answer) *Result {
	entry := answer.Entry
	config, _ := m.Facts.Config(step.ConfigReads()) // the query rests on it
	return &Result{
		Origin: v1alpha1.OriginMemoized, Outputs: entry.Outputs, Source: entry.Source.Run,
		Changes: []trees.Change{{From: query.Input, To: answer.Files}},
		Memo: &record.MemoHit{
			Entry: entry.ID, Size: entry.Size, CreatedAt: entry.CreatedAt, Image: entry.Image, Config: config, Records: entry.Records,
			Secrets: m.State.Secrets.Lacks(step.Secrets()),
		},
	}
}
