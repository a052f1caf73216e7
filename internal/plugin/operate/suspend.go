package operate

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// Suspension says why a run or its steps are held, and for how long. It replaces what an earlier one said.
type Suspension struct {
	Reason string
	// Until is nil if only a resume ends it.
	Until *metav1.Time
}

// Suspend holds new starts, and returns once the manager does. Running steps go on to their end.
func (r Runs) Suspend(ctx context.Context, run *v1alpha1.WorkflowRun, terms Suspension) (*v1alpha1.WorkflowRun, error) {
	return r.hold(ctx, run, terms, func(controls *v1alpha1.Controls) { controls.Suspend = true })
}

// SuspendNow holds new starts, stops the steps that run, and returns once they have ended.
func (r Runs) SuspendNow(ctx context.Context, run *v1alpha1.WorkflowRun, terms Suspension) (*v1alpha1.WorkflowRun, error) {
	// Only once nothing more can start is it known what runs.
	run, err := r.Suspend(ctx, run, terms)
	if err != nil {
		return nil, err
	}
	journal, err := r.Journal(ctx, client.ObjectKeyFromObject(run))
	if err != nil {
		return nil, err
	}
	steps, err := r.graphOf(ctx, run)
	if err != nil {
		return nil, err
	}
	// Stopping a group stops all in it, and spec.stop has no room for every item's steps.
	var running []string
	for _, attempt := range journal.State.Running {
		if path, err := taskpath.Parse(attempt.Task.Step); err == nil && steps.Step(path[0].Name) != nil && path[0].Name != graph.CheckoutName {
			running = append(running, path[0].Name)
		}
	}
	if run, err = r.hold(ctx, run, terms, stopping(running...)); err != nil {
		return nil, err
	}
	return r.watch(ctx, run, func(run *v1alpha1.WorkflowRun) bool {
		return isPausedOrFinished(run) || !run.Spec.Suspend || run.Spec.SuspensionOver(time.Now())
	})
}

// Stop stops and holds the step, group or item at a path, and returns once it no longer runs. Other branches go on.
func (r Runs) Stop(ctx context.Context, run *v1alpha1.WorkflowRun, step string, terms Suspension) (*v1alpha1.WorkflowRun, error) {
	switch steps, err := r.graphOf(ctx, run); {
	case err != nil:
		return nil, err
	case steps == nil || !steps.Has(step):
		return nil, view.BadRequest("run %s has no step %q", run.Name, step)
	case steps.Step(step) == nil:
		return nil, view.BadRequest("only a group's items can be stopped one by one; stop all of %s", view.TaskNamed(step).Step)
	}
	if finished, err := r.hasResult(ctx, run, step); err != nil {
		return nil, err
	} else if finished {
		return nil, view.BadRequest("step %s has finished", step)
	}
	run, err := r.hold(ctx, run, terms, stopping(step))
	if err != nil {
		return nil, err
	}
	// However long the spec is, status lists a step that spec.stop names for as long as it runs.
	return r.watch(ctx, run, func(run *v1alpha1.WorkflowRun) bool {
		return !slices.Contains(run.Spec.Stop, step) || run.Spec.SuspensionOver(time.Now()) || !slices.ContainsFunc(run.Status.Steps, func(listed v1alpha1.StepStatus) bool {
			return listed.Phase == v1alpha1.StepRunning && taskpath.Covers(step, listed.Name)
		})
	})
}

// hasResult reports whether a step has finished. It reads the journal if status has no room for the step.
func (r Runs) hasResult(ctx context.Context, run *v1alpha1.WorkflowRun, step string) (bool, error) {
	if listed := listedStep(run, step); listed != nil {
		return listed.Result != "", nil
	}
	journal, err := r.Journal(ctx, client.ObjectKeyFromObject(run))
	if err != nil {
		return false, err
	}
	return journal.State.Task(view.TaskNamed(step)).Result != nil, nil
}

func (r Runs) hold(ctx context.Context, run *v1alpha1.WorkflowRun, terms Suspension, set func(*v1alpha1.Controls)) (*v1alpha1.WorkflowRun, error) {
	run, err := r.patchSpec(ctx, run, func(run *v1alpha1.WorkflowRun) (specChange, error) {
		if run.Status.Phase.Finished() {
			return nil, view.BadRequest("run %s has finished", run.Name)
		}
		fields, controls := specChange{}, run.Spec.Controls
		if controls.SuspensionOver(time.Now()) {
			unsuspend(&controls, "") // a new end would otherwise bring the old holds back
		}
		controls.SuspendReason, controls.SuspendUntil = terms.Reason, terms.Until
		set(&controls)
		fields.setSuspension(&controls)
		return fields, nil
	})
	if err != nil {
		return nil, err
	}
	return r.await(ctx, run, statusIsCurrent)
}

func stopping(steps ...string) func(*v1alpha1.Controls) {
	return func(controls *v1alpha1.Controls) {
		controls.Stop = slices.Compact(slices.Sorted(slices.Values(slices.Concat(controls.Stop, steps))))
	}
}

// isSuspended reports whether the controls hold a step, or the whole run if the name is empty.
func isSuspended(controls *v1alpha1.Controls, step string) bool {
	return step == "" && controls.Suspend || slices.ContainsFunc(controls.Stop, func(held string) bool { return taskpath.Covers(held, step) })
}

// unsuspend lets a step go on, with any stopped group around it, or the run and all its steps if the name is empty.
func unsuspend(controls *v1alpha1.Controls, step string) {
	if step == "" {
		controls.Suspend, controls.Stop = false, nil
	}
	controls.Stop = slices.DeleteFunc(slices.Clone(controls.Stop), func(held string) bool { return taskpath.Covers(held, step) })
}

func (c specChange) setSuspension(controls *v1alpha1.Controls) {
	c["suspend"], c["stop"] = nil, nilIfEmpty(controls.Stop)
	if controls.Suspend {
		c["suspend"] = true
	}
	c["suspendReason"], c["suspendUntil"] = nil, nil
	if controls.Suspend || len(controls.Stop) > 0 {
		if c["suspendUntil"] = controls.SuspendUntil; controls.SuspendReason != "" {
			c["suspendReason"] = controls.SuspendReason
		}
	}
}

// graphOf returns the graph against which the manager would check spec.stop: that of the run's spec or, if
// that cannot be compiled here, the accepted one. It may be nil.
func (r Runs) graphOf(ctx context.Context, run *v1alpha1.WorkflowRun) (*graph.Graph, error) {
	cluster, err := r.ForEdit(ctx, run, false)
	if err != nil {
		return nil, err
	}
	template := func(name string) (*v1alpha1.TemplateSpec, error) { return cluster.Template(run.Namespace, name) }
	if compiled, problems := graph.Compile(&run.Spec.Workflow, graph.Environment{Template: template, Run: *cluster.Run}); problems == nil {
		return compiled, nil
	}
	journal, err := r.Journal(ctx, client.ObjectKeyFromObject(run))
	if err != nil {
		return nil, err
	}
	return journal.Graph(), nil
}

func listedStep(run *v1alpha1.WorkflowRun, name string) *v1alpha1.StepStatus {
	if i := slices.IndexFunc(run.Status.Steps, func(step v1alpha1.StepStatus) bool { return step.Name == name }); i >= 0 {
		return &run.Status.Steps[i]
	}
	return nil
}
