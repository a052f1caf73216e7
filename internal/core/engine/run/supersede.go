package run

import "github.com/reprise-dev/reprise/api/v1alpha1"

// Supersede returns the run's place among those that supersede each other, or nil if it has none. A fork
// or a reproduction has none, so that a look at old work never cancels new work.
func (l *Loaded) Supersede(object *v1alpha1.WorkflowRun) *v1alpha1.SupersedeStatus {
	if l.Accepted == nil || l.Accepted.Supersede == "" || object.Spec.Parent != nil {
		return nil
	}
	place := &v1alpha1.SupersedeStatus{Value: l.Accepted.Supersede, FirstVersion: l.State.FirstVersion}
	if l.State.Outcome != nil {
		place.By = l.State.Outcome.SupersededBy
	}
	return place
}
