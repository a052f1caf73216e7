package run

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Writer adds events to a run. Each is folded into the state at once, so that later stages see it.
type Writer struct {
	*View
	Clock  *facts.Clock
	Events []record.Event
}

// NewWriter returns a writer that has written nothing.
func NewWriter(view *View) *Writer {
	return &Writer{View: view, Clock: &facts.Clock{Now: view.Facts.Now}}
}

// Emit adds an event.
func (w *Writer) Emit(change record.Change) {
	event := change.Event()
	if err := w.State.Apply(event, w.Clock.Now); err != nil {
		panic(fmt.Sprintf("the engine contradicts its own journal: %v", err))
	}
	w.Events = append(w.Events, event)
}

// ForgetLayouts drops what has been worked out from results. Call it after discarding any.
func (w *Writer) ForgetLayouts() {
	w.forget()
	w.attachCaches()
}

// Notify queues an event for the hooks that listen to it.
func (w *Writer) Notify(event record.Occurred) {
	if w.Accepted == nil {
		return
	}
	// Telling a required hook that its own pause opens or ends would renew its attempts, and so on without end.
	aboutDelivery := event.Reason == v1alpha1.ReasonDeliveryFailed && event.Type != v1alpha1.EventAbandoned
	for _, hook := range w.Accepted.Hooks {
		if slices.Contains(hook.Events, event.Type) && (!aboutDelivery || !hook.Required) {
			event.Hooks = append(event.Hooks, hook.Name)
		}
	}
	if len(event.Hooks) > 0 {
		w.Emit(&event)
		w.Clock.DecideAgain()
	}
}

// Finish ends the run, and tells the hooks.
func (w *Writer) Finish(phase v1alpha1.Phase, event record.Occurred) {
	w.Emit(&record.Finished{Phase: phase, Message: event.Message})
	w.Notify(event)
}

// Abandon gives a paused run up. how completes the sentence "Abandoned …".
func (w *Writer) Abandon(how string, pause *record.Pause) {
	w.Finish(v1alpha1.PhaseAbandoned, record.Occurred{
		Type: v1alpha1.EventAbandoned, Pause: pause.ID, Step: pause.Step, Reason: pause.Reason,
		Message: fmt.Sprintf("Abandoned %s while paused for %s. %s", how, pause.Reason, pause.Message),
	})
}
