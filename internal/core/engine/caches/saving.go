package caches

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// reportLimit is how long a runner has to report its saves, including those that it has given up on.
const reportLimit = protocol.CacheSaveLimit + time.Minute

// Collect journals the saves that runners have reported, and gives up on those that will not end. It comes after
// the reports have been collected, which also answers the calls.
func Collect(w *run.Writer) {
	for _, call := range w.Facts.Calls {
		if call.Progress == nil || len(call.Progress.CacheSaves) == 0 {
			continue
		}
		attempt := w.State.Attempts[call.Progress.Attempt]
		if attempt != nil && attempt.Caches != nil && attempt.CacheSaves == nil && attempt.Runner.UID == call.Pod && attempt.Runner.Session == call.Session {
			w.Emit(&record.CachesSaved{Attempt: attempt.ID, Saves: call.Progress.CacheSaves})
		}
	}
	for _, attempt := range slices.Clone(w.State.SavingCaches) {
		if cause := whyLost(w, attempt, w.Facts.Pod(attempt.Runner.UID)); cause != "" {
			giveUp(w, attempt, cause)
		}
	}
}

func whyLost(w *run.Writer, attempt *record.Attempt, pod *facts.Pod) string {
	switch {
	case pod == nil || pod.Leaving() || pod.Exit != nil:
		return "its pod ended first"
	case w.Clock.Reached(attempt.EndedAt.Add(reportLimit)):
		return "its runner did not finish in time"
	default:
		return ""
	}
}

// Abandon gives up on the saves of an abandoned run, whose pods are about to go.
func Abandon(w *run.Writer) {
	if !w.State.Abandoned() {
		return
	}
	for _, attempt := range slices.Clone(w.State.SavingCaches) {
		giveUp(w, attempt, "the run ended first")
	}
}

func giveUp(w *run.Writer, attempt *record.Attempt, cause string) {
	saved := &record.CachesSaved{Attempt: attempt.ID}
	for _, name := range attempt.UnsavedCaches() {
		saved.Saves = append(saved.Saves, protocol.CacheSave{Name: name, Message: cause})
	}
	w.Emit(saved)
}

// Saving reports whether a pod is still saving a cache, and so has to stay.
func Saving(state *record.State, pod types.UID) bool {
	return slices.ContainsFunc(state.SavingCaches, func(attempt *record.Attempt) bool { return attempt.Runner.UID == pod })
}
