// Package effects keeps an effect from starting twice when the journal itself has lost track of it.
//
// The store keeps a mark for each start of an effect, written before the runner hears of the start. A journal
// that was restored from a backup has forgotten some starts, and finds their marks.
package effects

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// markOf returns the id of an attempt's effect, and the mark of this start of it.
func markOf(attempt *record.Attempt) (effect, mark string) {
	return string(content.Sum([]byte(attempt.Task.Identity()))[:32]), fmt.Sprintf("%s %d", attempt.Runner.UID, attempt.ID)
}

// MayStart reports whether an attempt may be given to its runner: it is no effect, or the store has its mark
// and no mark that the journal does not know.
func MayStart(v *run.View, attempt *record.Attempt) bool {
	return !attempt.Effect || (v.Facts.Mark(markOf(attempt)) == nil && UnknownStart(v, attempt) == nil)
}

// UnknownStart returns the ending of an attempt whose effect may have started without the journal knowing,
// or nil. The ending lists the marks, so that each stops the effect only once.
func UnknownStart(v *run.View, attempt *record.Attempt) *record.Ended {
	effect, _ := markOf(attempt)
	marks, read := v.Facts.Marks[effect]
	if !attempt.Effect || !read {
		return nil
	}
	ending := &record.Ended{
		Reason: v1alpha1.ReasonUnconfirmed, MayLive: true, PodSpent: true,
		Message: "the store has the mark of a start that the checkpoints lack, as after a restore from a backup",
	}
	seen := v.State.Task(attempt.Task).SeenMarks
	for _, mark := range marks {
		if !slices.Contains(seen, mark) && !journalled(v.State, mark) {
			ending.Marks = append(ending.Marks, mark)
		}
	}
	// A store that was taken over may be a copy, which lacks the marks of whatever started after the backup.
	if mark := fmt.Sprint("take-over ", v.Facts.TakeOvers); v.Facts.TakeOvers > v.State.TakeOvers && !slices.Contains(seen, mark) {
		if ending.Marks = append(ending.Marks, mark); len(ending.Marks) == 1 {
			ending.Message = "the store was taken over, and nothing records what the run did after the backup"
		}
	}
	if len(ending.Marks) == 0 {
		return nil
	}
	return ending
}

// journalled reports whether a mark is that of an attempt in the journal.
func journalled(state *record.State, mark string) bool {
	var pod string
	var id protocol.AttemptID
	_, err := fmt.Sscanf(mark, "%s %d", &pod, &id)
	return err == nil && state.Attempts[id] != nil && string(state.Attempts[id].Runner.UID) == pod
}

// IdempotencyKey is the same for all attempts of a task's round, and for no others anywhere.
func IdempotencyKey(state *record.State, attempt *record.Attempt) string {
	return string(content.Sum(fmt.Appendf(nil, "%s %s %d", cmp.Or(attempt.FirstOwner, state.FirstOwner), attempt.Task.Identity(), attempt.Round))[:32])
}
