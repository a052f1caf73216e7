package caches

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// MaxMerged is how many parallel ancestors' entries a step is given.
	MaxMerged = 8
	// maxVisited bounds the search for ancestors, which each item of a long fan-out repeats.
	maxVisited = 1000
)

// leftBy returns what the nearest ancestors of a start have left in a cache, and false while one is still saving it.
func leftBy(state *record.State, step *graph.Step, start *record.Started, name string) (left []record.CacheLeft, settled bool) {
	s := search{state: state, name: name, seen: map[int64]bool{}}
	if !step.Chained() || !s.earlierItem(start.Task) {
		s.basis(start.Basis)
	}
	slices.SortFunc(s.found, func(a, b *record.Attempt) int { return cmp.Or(b.EndedAt.Compare(a.EndedAt), cmp.Compare(b.ID, a.ID)) })
	included := s.includedInOthers()
	for _, attempt := range s.found {
		entry := attempt.CacheEntry(name)
		switch known := slices.ContainsFunc(left, func(l record.CacheLeft) bool { return l.Entry == entry }); {
		case entry == "":
			return nil, false
		case !known && !included[attempt.ID] && len(left) < MaxMerged:
			left = append(left, record.CacheLeft{Attempt: attempt.ID, Entry: entry})
		}
	}
	return left, true
}

// search goes back through the results that a start builds on, as far as the attempts that saved a cache.
type search struct {
	state *record.State
	name  string
	seen  map[int64]bool
	found []*record.Attempt
}

// earlierItem takes the latest item before one of a sequential step that has saved the cache, and reports whether there
// is one. An item's basis does not lead to the others.
func (s *search) earlierItem(task record.TaskID) bool {
	attempts := s.state.Step(task.Step).Attempts
	for _, attempt := range slices.Backward(attempts[max(0, len(attempts)-maxVisited):]) {
		if attempt.Task != task && s.state.Task(attempt.Task).Producer() == attempt && s.take(attempt) {
			return true
		}
	}
	return false
}

func (s *search) basis(ids graph.Basis) {
	for _, id := range slices.Backward(ids) {
		s.result(s.state.Results[id])
	}
}

func (s *search) result(result *record.Result) {
	if result == nil || s.seen[result.ID] || len(s.seen) >= maxVisited {
		return
	}
	s.seen[result.ID] = true
	if task := s.state.Task(result.Task); task.Result == result && s.take(task.Producer()) {
		return
	}
	for _, item := range result.Items[max(0, len(result.Items)-MaxMerged):] {
		s.result(s.state.Task(record.TaskID{Step: result.Task.Step, Item: item}).Result)
	}
	s.basis(result.Basis)
}

// take keeps an attempt, which may be nil, if it has saved the cache or is saving it.
func (s *search) take(attempt *record.Attempt) bool {
	saves := attempt != nil && (attempt.CacheEntry(s.name) != "" || slices.Contains(attempt.UnsavedCaches(), s.name))
	if saves {
		s.found = append(s.found, attempt)
	}
	return saves
}

// includedInOthers returns the attempts whose entries were restored by those that the search has found. Merging such
// an entry again would bring back what has been deleted since.
func (s *search) includedInOthers() map[protocol.AttemptID]bool {
	included := map[protocol.AttemptID]bool{}
	if len(s.found) < 2 {
		return included
	}
	for pending := slices.Clone(s.found); len(pending) > 0 && len(included) < maxVisited; pending = pending[1:] {
		for _, left := range cmp.Or(pending[0].Caches.Folder(s.name), &record.CacheFolder{}).Left {
			if earlier := s.state.Attempts[left.Attempt]; earlier != nil && !included[left.Attempt] {
				included[left.Attempt], pending = true, append(pending, earlier)
			}
		}
	}
	return included
}
