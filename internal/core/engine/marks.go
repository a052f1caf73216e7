package engine

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// The store keeps a mark for each start of an effect, written before the runner hears of the start. A journal
// that was restored from a backup has forgotten some starts, and finds their marks.

// markOf returns the id of an attempt's effect, and the mark of this start of it.
func markOf(attempt *record.Attempt) (effect, mark string) {
	return string(content.Sum([]byte(attempt.Task.String()))[:32]), fmt.Sprintf("%s %d", attempt.Runner.UID, attempt.ID)
}

// marked reports whether an attempt may be delivered: it is no effect, or the store has its mark and none that is unknown.
func (d *decision) marked(attempt *record.Attempt) bool {
	if !attempt.Effect {
		return true
	}
	effect, mark := markOf(attempt)
	_, err := lookUp(d.facts.Marks, &d.Wants.Marks, effect, mark)
	return err == nil && d.unknownStart(attempt) == nil
}

// unknownStart returns the ending of an attempt whose effect may have started without the journal knowing,
// or nil. The ending lists the marks, so that each stops the effect only once.
func (d *decision) unknownStart(attempt *record.Attempt) *record.Ended {
	effect, _ := markOf(attempt)
	marks, read := d.facts.Marks[effect]
	if !attempt.Effect || !read {
		return nil
	}
	ending := &record.Ended{
		Reason: v1alpha1.ReasonUnconfirmed, MayLive: true, PodSpent: true,
		Message: "the store has the mark of a start that the checkpoints lack, as after a restore from a backup",
	}
	seen := d.state.Task(attempt.Task).SeenMarks
	for _, mark := range marks {
		if !slices.Contains(seen, mark) && !d.journalled(mark) {
			ending.Marks = append(ending.Marks, mark)
		}
	}
	// A store that was taken over may be a copy, which lacks the marks of whatever started after the backup.
	if mark := fmt.Sprint("take-over ", d.facts.TakeOvers); d.facts.TakeOvers > d.state.TakeOvers && !slices.Contains(seen, mark) {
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
func (d *decision) journalled(mark string) bool {
	var pod string
	var id protocol.AttemptID
	_, err := fmt.Sscanf(mark, "%s %d", &pod, &id)
	return err == nil && d.state.Attempts[id] != nil && string(d.state.Attempts[id].Runner.UID) == pod
}
