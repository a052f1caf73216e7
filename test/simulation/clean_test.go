package simulation

import (
	"context"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// clean sets spec.clean on a run that is at rest, and has its removal meet crashes and failed requests.
// Nothing may start meanwhile, nothing may be left, and a new run of the name owes nothing to the old one.
func (w *world) clean(r *run) {
	w.count("clean", r.key.Name)
	spec := r.object.Spec.DeepCopy()
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) { spec.Clean = true })
	w.stormy, w.climate = true, climate{request: 0.2, crash: 0.1, lag: w.climate.lag}
	for range 20 {
		w.tick()
	}
	w.stormy = false
	w.settle()
	w.awaitPoll()
	hasPod := slices.ContainsFunc(w.pods, func(p *pod) bool { return p.of == r })
	require(r.object == nil && len(r.checkpoints) == 0 && !hasPod, "wedged: %s is not cleaned", r.key.Name)
	for key := range w.objects {
		require(!strings.HasPrefix(key, r.key.String()+"/"), "wedged: cleaning %s leaves %s", r.key.Name, key)
	}
	r.witness, r.erased, spec.Resume = newWitness(), false, nil
	clear(r.previews)
	w.create(r, spec)
	w.settle()
	reason := r.object.Status.Reason
	require(reason != v1alpha1.ReasonCheckpointExists && reason != v1alpha1.ReasonQuarantined, "wedged: after a clean, a new %s is %s", r.key.Name, reason)
}

func (a *api) DeleteAllOf(_ context.Context, _ client.Object, options ...client.DeleteAllOfOption) error {
	r := a.m.runSelected(new(client.DeleteAllOfOptions).ApplyOptions(options).LabelSelector)
	return a.m.write(func() error {
		require(r.object == nil || r.object.Spec.Clean, "lost result: the checkpoints of %s are deleted unasked", r.key.Name)
		a.m.tell("%s deletes the checkpoints of %s", a.m.name, r.key.Name)
		r.checkpoints, r.replaced, r.erased = nil, nil, true
		a.m.erasures++
		return nil
	})
}

func (a *api) deleteRun(object *v1alpha1.WorkflowRun) error {
	r := a.m.run(object.Name)
	return a.m.write(func() error {
		if r.object == nil {
			return errNotFound
		}
		require(r.object.Spec.Clean, "lost result: %s is deleted unasked", r.key.Name)
		a.m.store(r, nil)
		return nil
	})
}
