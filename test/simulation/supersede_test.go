package simulation

import "github.com/reprise-dev/reprise/api/v1alpha1"

// superseding returns the runs in a manager's cache that show a value of spec.supersede. A history has only one value.
func (m *manager) superseding() (runs []v1alpha1.WorkflowRun) {
	for _, r := range m.runs {
		if cached := m.cache[r.key]; cached != nil && cached.Status.Supersede != nil {
			runs = append(runs, *cached)
		}
	}
	return runs
}

func (m *manager) wakeSuperseded(before, object *v1alpha1.WorkflowRun) {
	if object == nil {
		return
	}
	for _, key := range m.reconciler.OnRunEvent(quiet, before, object) {
		m.wake(key)
	}
}

// checkSuperseded checks that a run does not go on beside another with the same value, and is cancelled only by one that has it.
func (w *world) checkSuperseded(r *run) {
	own := r.object.Status.Supersede
	if own == nil {
		return
	}
	if own.By != "" {
		w.counts["run superseded"]++
		require(own.By != r.key.Name && w.run(own.By).specs[0].Supersede != "", "lost result: %s is cancelled by %s, which does not supersede it", r.key.Name, own.By)
	}
	for _, other := range w.runs {
		if other != r && other.object != nil && other.object.Status.Supersede != nil {
			// A run that has succeeded may be paused for a hook or an edit, and is not cancelled for that.
			require(r.state.Outcome != nil || other.state.Outcome != nil, "wedged: %s and %s have one value, and both go on", r.key.Name, other.key.Name)
		}
	}
}
