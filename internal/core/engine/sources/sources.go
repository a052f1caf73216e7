// Package sources holds the ways in which a task gets its result without running its command. It writes no events.
package sources

import (
	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/engine/trees"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Source may have a task's result.
type Source interface {
	// Lookup returns the task's result, or nil if this source has none.
	Lookup(l *expand.Layout, t *expand.Task) (*Result, error)
}

// Result is a result that no attempt of this run has made.
type Result struct {
	Origin  v1alpha1.Origin
	Outputs map[string]content.Value
	// Source says who or what did the work.
	Source string
	// Changes holds what the work did to the files. They are made again, in order, on the task's own input.
	Changes []trees.Change
	// Home holds the paths of keepHome as the work left them.
	Home protocol.Home
	// Memo is set if the result is memoized.
	Memo *record.MemoHit
}

// For returns the sources of a run, in the order in which they are asked. A memoized result stands in for an
// attempt, so none is taken while the run is halted.
func For(v *run.View, halted bool) []Source {
	switch {
	case v.State.Reproducing():
		return []Source{supplied{v.State}, dryRun{}, replay{v}}
	case halted:
		return []Source{supplied{v.State}, dryRun{}}
	default:
		return []Source{supplied{v.State}, dryRun{}, memoized{v}}
	}
}

// supplied has the results that a resume has brought: imports and answers. A question's expiry is one too.
type supplied struct{ state *record.State }

func (s supplied) Lookup(_ *expand.Layout, t *expand.Task) (*Result, error) {
	given := s.state.Task(t.ID).Supplied
	if given == nil {
		return nil, nil
	}
	return &Result{Origin: given.Origin, Outputs: given.Outputs, Source: given.Source, Changes: []trees.Change{{To: given.Files, Wins: true}}}, nil
}
