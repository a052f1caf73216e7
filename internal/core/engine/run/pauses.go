package run

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// Pause opens a pause, and gives it its id.
func (w *Writer) Pause(paused record.Paused) {
	paused.ID, paused.Message = w.NewPauseID(paused.Step), phrase.Excerpt(paused.Message, phrase.MaxMessage)
	w.Emit(&paused)
	w.Notify(record.Occurred{Type: v1alpha1.EventPaused, Pause: paused.ID, Step: paused.Step, Reason: paused.Reason, Message: paused.Message})
	if !paused.Until.IsZero() {
		w.Clock.Wake(paused.Until)
	}
}

// PauseFor opens the pause of a step, one of whose tasks is held.
func (w *Writer) PauseFor(task record.TaskID, held *hold.Hold) {
	w.Pause(record.Paused{
		Reason: held.Reason, Step: task.Step, Until: held.Until, Options: held.Options, OwnBudget: held.OwnBudget, Approvers: held.Approvers,
		Message: held.Message(task.String()),
	})
}

// NewPauseID returns an id for the next event, which no pause has had and no resume has named.
func (v *View) NewPauseID(step string) string {
	name := record.Plain(cmp.Or(step, "run"))
	if path, err := taskpath.Parse(name); err == nil {
		name = strings.ToLower(path[len(path)-1].Name)
	}
	for salt := 0; ; salt++ {
		digest := content.Sum(fmt.Appendf(nil, "%s %d %d", v.State.Owner, v.State.Position+1, salt))
		if id := fmt.Sprintf("%s-%.6s", name, digest); !v.State.Mentioned(id) {
			return id
		}
	}
}

// PauseRun keeps a pause of the whole run open. If its message changes it becomes a new pause, so that a
// resume answers only what its author has read.
func (w *Writer) PauseRun(paused record.Paused) {
	if open := w.State.RunPause(paused.Reason); open == nil || open.Message != phrase.Excerpt(paused.Message, phrase.MaxMessage) {
		w.Unpause(open)
		w.Pause(paused)
	}
}

// Unpause closes a pause that no longer applies. The pause may be nil.
func (w *Writer) Unpause(pause *record.Pause) {
	if pause != nil {
		w.Emit(&record.Unpaused{ID: pause.ID})
	}
}

// AutoResume ends a pause that needs no resume. The run goes on as it would after one: it compares its
// anchors and tells its hooks. The pause may be nil.
func (w *Writer) AutoResume(pause *record.Pause) {
	if pause == nil {
		return
	}
	w.Emit(&record.Unpaused{ID: pause.ID, Wake: true})
	w.Notify(record.Occurred{Type: v1alpha1.EventResumed, Pause: pause.ID, Step: pause.Step, Reason: pause.Reason})
}
