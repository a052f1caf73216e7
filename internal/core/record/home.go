package record

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Left returns what an attempt has saved last: at its end, or else while it ran.
func (a *Attempt) Left() protocol.Snapshot {
	if a.End == nil || (a.End.Files == nil && a.End.Home == nil) {
		return a.Snapshot
	}
	return protocol.Snapshot{Files: a.End.Files, Home: a.End.Home}
}

// HomeFor returns the trees that a task's next attempt starts with at these paths of keepHome. builtOn holds the
// results that its input comes from, and before is the result of the item before it, if the step's items run in sequence.
func (s *State) HomeFor(id TaskID, paths []string, builtOn graph.Basis, before *Result) protocol.Home {
	if len(paths) == 0 {
		return nil
	}
	task, lineage, home := s.Task(id), s.Lineage(builtOn...), protocol.Home{}
	for _, path := range paths {
		// The newest of three sessions wins: that of the steps before, that of the item before, and the task's own from
		// its last fix round. The third is needed for a check and for parallel items, whose sessions no later input has.
		latest := s.keeperOf(path, lineage)
		for _, other := range []*Result{before, task.earlierSession} {
			if other.keeps(path) && (latest == nil || other.ID > latest.ID) {
				latest = other
			}
		}
		tree := cmp.Or(latest, &Result{}).Home[path]
		if task.NextHome != nil {
			if own, saved := (*task.NextHome)[path]; saved {
				tree = own
			}
		}
		home[path] = tree
	}
	return withoutAbsent(home)
}

// withoutAbsent returns the paths of a home at which there is something.
func withoutAbsent(home protocol.Home) protocol.Home {
	home = maps.Clone(home)
	maps.DeleteFunc(home, func(_ string, tree content.Ref) bool { return tree.IsZero() })
	return home
}

func (r *Result) keeps(path string) (kept bool) {
	if r != nil {
		_, kept = r.Home[path]
	}
	return kept
}

// keeperOf returns the result among a lineage that kept a path last, or nil. Sessions cannot be merged, so
// of two on unrelated branches the name decides, and never which of them happened to end first.
func (s *State) keeperOf(path string, lineage map[int64]bool) (keeper *Result) {
	var keepers []*Result
	var earlier []int64
	for id := range lineage {
		if result := s.Results[id]; result.keeps(path) {
			keepers, earlier = append(keepers, result), append(earlier, result.Basis...)
		}
	}
	builtOn := s.Lineage(earlier...)
	for _, result := range keepers {
		if !builtOn[result.ID] && (keeper == nil || cmp.Or(cmp.Compare(keeper.Task.Step, result.Task.Step), cmp.Compare(result.ID, keeper.ID)) > 0) {
			keeper = result
		}
	}
	return keeper
}

// noteSave makes a save the latest of a running attempt.
func (s *State) noteSave(attempt *Attempt, saved protocol.Snapshot, continues bool) {
	if attempt.Snapshot = saved; !attempt.Superseded {
		s.task(attempt.Task).noteSave(saved, continues)
	}
}

// noteSave makes a save of a task's attempt its latest. If continues, the next attempt starts from it.
func (p *Progress) noteSave(saved protocol.Snapshot, continues bool) {
	if saved.Files != nil {
		if p.Saved = saved.Files; continues {
			p.NextFiles = p.Saved
		}
	}
	if saved.Home != nil {
		if p.SavedHome = &saved.Home; continues {
			p.NextHome = p.SavedHome
		}
	}
}

// carryOver keeps a task's spend and its $HOME for a fix round. Any other invalidation starts it over.
func (v *Task) carryOver(fixRound bool) {
	if !fixRound {
		v.Charged, v.earlierSession = nil, nil
	} else if last := v.LastEnded(); last != nil && last.End.Home != nil {
		v.earlierSession = &Result{ID: last.endedPosition, Resolved: Resolved{Home: last.End.Home}}
	}
}

// home adds each tree of some homes once.
func (a *artifacts) home(homes ...protocol.Home) {
	for i, home := range homes {
		for _, path := range slices.Sorted(maps.Keys(home)) {
			tree := home[path]
			if !tree.IsZero() && !slices.ContainsFunc(homes[:i], func(earlier protocol.Home) bool { return earlier[path] == tree }) {
				a.all = append(a.all, Artifact{Task: a.task, Kind: KindHome, Name: path, Value: content.Value{Blob: tree}})
			}
		}
	}
}
