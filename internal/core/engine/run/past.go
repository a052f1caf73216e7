package run

import (
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// AtStartOf returns the run as it was when an attempt had just started, and the attempt as it was then. That
// view has the spec, the results and the notes of its time, whatever has been edited or discarded since.
func (v *View) AtStartOf(id protocol.AttemptID) (*View, *record.Attempt, error) {
	if v.pasts[id] == nil {
		state, err := v.Facts.Past(id)
		if err != nil {
			return nil, nil, err
		}
		v.pasts[id] = Load(state)
		v.pasts[id].Desired = v.pasts[id].Accepted
	}
	past := &View{Loaded: v.pasts[id], Object: v.Object, Facts: v.Facts}
	past.attachCaches()
	return past, past.State.Attempts[id], nil
}

// KeepPasts lets go of what AtStartOf has loaded, except for these attempts.
func (l *Loaded) KeepPasts(ids []protocol.AttemptID) {
	maps.DeleteFunc(l.pasts, func(id protocol.AttemptID, _ *Loaded) bool { return !slices.Contains(ids, id) })
}
