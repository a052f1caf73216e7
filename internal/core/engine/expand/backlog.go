package expand

import (
	"iter"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Backlog keeps the tasks of a layout that have no result, so that a decision on a long fan-out takes
// no longer than one on a short one.
type Backlog struct {
	// Begun holds the tasks that have a history and no result, in the order of the list. If the items are
	// chained, it holds only the next one.
	Begun []*Task
	// Paused counts the items of a group among them that cannot go on without a resume.
	Paused int

	done   int
	filled bool
	// untouched holds those with neither. Only the first few, offered, can have started since the last decision.
	untouched []*Task
	offered   int
}

// Refresh brings a layout's backlog up to date with the state.
func (l *Layout) Refresh(state *record.State) {
	b := &l.Backlog
	if l.Step.Chained() {
		for b.done < len(l.Tasks) && state.Task(l.Tasks[b.done].ID).Result != nil {
			b.done++
		}
		b.Begun = l.Tasks[b.done:min(b.done+1, len(l.Tasks))]
		return
	}
	if !b.filled {
		b.filled, b.untouched, b.offered = true, slices.Clone(l.Tasks), len(l.Tasks)
	}
	kept := b.offered
	for _, task := range slices.Backward(b.untouched[:b.offered]) {
		if state.Task(task.ID).Touched() || l.entered(state, task) || state.Locks.Of(task.ID) != nil {
			b.Begun = append(b.Begun, task)
		} else {
			kept--
			b.untouched[kept] = task
		}
	}
	b.untouched, b.offered = b.untouched[kept:], min(1, len(b.untouched)-kept)
	b.Begun = slices.DeleteFunc(b.Begun, func(t *Task) bool { return state.Task(t.ID).Result != nil })
	slices.SortFunc(b.Begun, func(x, y *Task) int { return x.index - y.index })
	b.done = len(l.Tasks) - len(b.Begun) - len(b.untouched)
}

// entered reports whether a task is that of a group, and has given its steps their input.
func (l *Layout) entered(state *record.State, t *Task) bool {
	return l.Step.Group != nil && state.Task(t.ID.As(record.RoleInput)).Result != nil
}

// Untouched yields the tasks that have not begun, and remembers which of them may now start.
func (b *Backlog) Untouched() iter.Seq[*Task] {
	return func(yield func(*Task) bool) {
		for i, task := range b.untouched {
			if b.offered = max(b.offered, i+1); !yield(task) {
				return
			}
		}
	}
}

// Waiting reports whether there are tasks that Untouched has not come to.
func (b *Backlog) Waiting() bool { return b.offered < len(b.untouched) }

// Count counts the items of a step whose backlog has been refreshed in this decision.
func (l *Layout) Count(state *record.State) *v1alpha1.ItemCounts {
	b := &l.Backlog
	counts := &v1alpha1.ItemCounts{Total: int32(len(l.Tasks)), Done: int32(b.done), Running: -int32(b.Paused), Failed: int32(b.Paused)}
	for _, t := range slices.Concat(b.Begun, b.untouched[:b.offered]) {
		switch task := state.Task(t.ID); {
		case task.Result != nil:
			counts.Done++
		case task.Running() || l.entered(state, t):
			counts.Running++
		case task.Unanswered():
			counts.Failed++
		}
	}
	counts.Running = max(0, counts.Running) // an item can pause before it has its input
	return counts
}
