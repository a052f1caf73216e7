package simulation

import (
	"testing"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/status"
)

// TestRegressions stages faults that random histories have found or do not reach, since any change to the model gives a seed another meaning.
func TestRegressions(t *testing.T) {
	for name, story := range map[string]func(*world){
		"a leader that has been overtaken does not turn a report away":      overtakenLeader,
		"a status that lands late is put right":                             lateStatus,
		"a finished run's last progress is shown":                           lastProgress,
		"a plan is not shown for a spec that it was not made for":           outdatedPlan,
		"a call that comes after a run was found gone is not refused":       callAfterClose,
		"a finished run is not put away with an entry to judge":             unjudgedEntry,
		"a checkpoint that lands late ends a pause":                         lateCheckpoint,
		"a finished run is not put away with a step shown as running":       stoppedStep,
		"a deleted object in a cache does not take its successor's journal": deletedClaimant,
		"an item whose probe waits for a ConfigMap is not taken for done":   lateProbe,
		"a chain with a gap is compacted only once it is whole again":       gapBeforeCompaction,
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := play(t, 0, false, story); err != nil {
				t.Error(err)
			}
		})
	}
}

var (
	workStep = v1alpha1.Step{Name: "work", Run: "work", Needs: []string{}}
	askStep  = v1alpha1.Step{Name: "ask", Ask: &v1alpha1.Ask{Question: "Go on?"}, Needs: []string{}}
)

func (w *world) stage(steps ...v1alpha1.Step) *run {
	w.startManager()
	w.createRun("run", v1alpha1.WorkflowRunSpec{Workflow: v1alpha1.Workflow{Pipeline: v1alpha1.Pipeline{Defaults: &v1alpha1.Settings{Image: "base"}, Steps: steps}}})
	return w.runs[0]
}

func (w *world) until(holds func() bool) {
	for !holds() {
		require(w.tick() || w.awaitTimer(), "the run has come to rest too soon")
	}
}

func (w *world) working() bool { return len(w.pods) > 0 && w.pods[0].command != nil }

func overtakenLeader(w *world) {
	r := w.stage(workStep)
	w.until(func() bool { return len(w.pods) > 0 })
	w.startManager()
	former, next := w.managers[0], w.managers[1]
	next.reconcile(r.key)
	w.managers = []*manager{former}
	w.until(w.working)
	w.managers = []*manager{next}
	p := w.pods[0]
	p.work()
	p.sync(p.message.Sync.Report, true)
	w.settle()
	require(r.state.Succeeded() && len(r.state.Attempts) == 1, "the run is %s after %d attempts", r.object.Status.Phase, len(r.state.Attempts))
}

func lateStatus(w *world) {
	r := w.stage(askStep)
	w.settle()
	late := *r.object
	late.Status = status.Unreachable(r.object, errTimeout, time.Now())
	w.store(r, &late)
	w.settle()
	w.checkAtRest(r)
}

func lastProgress(w *world) {
	r := w.stage(workStep, askStep)
	w.until(w.working)
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) {
		spec.Resume = []v1alpha1.Resume{{Pause: r.state.Pauses[0].ID, Abandon: true}}
	})
	m := w.managers[0]
	m.deliver(&m.runNews)
	m.reconcile(r.key)
	w.settle()
	require(r.object.Status.Steps[0].Phase != v1alpha1.StepRunning, "the abandoned run shows a running step for good")
}

func outdatedPlan(w *world) {
	r := w.stage(askStep)
	w.settle()
	require(status.Unreachable(r.object, errTimeout, time.Now()).Plan != nil, "the plan is gone, though the spec is the same")
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) { spec.Steps = append(spec.Steps, workStep) })
	require(status.Unreachable(r.object, errTimeout, time.Now()).Plan == nil, "the plan outlasts its spec")
}

func callAfterClose(w *world) {
	r := w.stage(workStep)
	inbox := w.managers[0].reconciler.Inbox
	early, _ := inbox.Post(r.key, facts.Call{Pod: "old"})
	seen := inbox.Calls(r.key)
	late, _ := inbox.Post(r.key, facts.Call{Pod: "new"})
	inbox.Close(r.key, seen)
	require(len(early) == 1 && len(late) == 0 && len(inbox.Calls(r.key)) == 1, "Close does not refuse just the call that was seen")
}

func unjudgedEntry(w *world) {
	r := w.stage(workStep)
	w.settle()
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) { spec.Steps[0].Run = "changed" })
	w.settle()
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) {
		spec.Steps[0].Run, spec.Resume = workStep.Run, []v1alpha1.Resume{{Pause: r.state.Pauses[0].ID}}
	})
	m := w.managers[0]
	m.deliver(&m.runNews)
	w.storeDown = true
	m.reconcile(r.key)
	w.settle()
	w.checkAtRest(r)
}

func lateCheckpoint(w *world) {
	r := w.stage(askStep)
	w.settle()
	m, paused := w.managers[0], r.object
	w.managers = nil
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) {
		spec.Resume = []v1alpha1.Resume{{Pause: r.state.Pauses[0].ID, Answer: "yes"}}
	})
	w.startManager()
	w.settle()
	// To the first manager it is as if the entry had come and gone, and the other had only written its checkpoint.
	w.managers, r.object = []*manager{m}, paused
	m.resync(r.key)
	w.settle()
	require(r.object.Status.Phase == v1alpha1.PhaseSucceeded, "the run stays %s", r.object.Status.Phase)
}

func stoppedStep(w *world) {
	r := w.stage(workStep, askStep)
	w.until(w.working)
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) {
		spec.Resume = []v1alpha1.Resume{{Pause: r.state.Pauses[0].ID, Abandon: true}}
	})
	m := w.managers[0]
	m.deliver(&m.runNews)
	m.reconcile(r.key)
	stopping := r.object
	require(stopping.Status.Phase.Finished() && stopping.Status.Steps[0].Phase == v1alpha1.StepRunning, "the step has stopped too soon")
	w.settle()
	m.die()
	w.store(r, new(*stopping))
	w.settle()
	w.checkAtRest(r)
}

func deletedClaimant(w *world) {
	r := w.stage(workStep)
	lagging := w.managers[0]
	lagging.deliver(&lagging.runNews)
	w.managers = nil
	w.store(r, nil)
	w.create(r, r.specs[0])
	w.startManager()
	w.settle()
	lagging.reconcile(r.key)
	w.checkAtRest(r)
}

func lateProbe(w *world) {
	step := workStep
	step.ForEach = &v1alpha1.ForEach{Items: asJSON([]string{"x"})}
	step.Set, step.Requires, step.Env = map[string]string{"image": "'image-' + string(item)"}, []string{"make"}, readsConfig()
	r := w.stage(step)
	w.settle()
	require(r.object.Status.Phase == v1alpha1.PhaseSucceeded, "the run is %s", r.object.Status.Phase)
}

func gapBeforeCompaction(w *world) {
	r := w.stage(workStep, askStep)
	w.settle()
	w.compacts = true
	w.tamper(r, 1)
	require(r.archived() == 0, "the run was compacted too soon")
	w.managers[0].die()
	w.settle()
	require(r.archived() == int64(r.head()), "%d of %d checkpoints are compacted", r.archived(), r.head())
}
