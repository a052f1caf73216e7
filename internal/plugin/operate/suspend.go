package operate

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// Suspend holds new starts, and returns once the manager does. Running steps go on to their end.
func (r Runs) Suspend(ctx context.Context, run *v1alpha1.WorkflowRun) (*v1alpha1.WorkflowRun, error) {
	return r.hold(ctx, run, func(controls *v1alpha1.Controls) { controls.Suspend = true })
}

// SuspendNow holds new starts, stops the steps that run, and returns once they have ended.
func (r Runs) SuspendNow(ctx context.Context, run *v1alpha1.WorkflowRun) (*v1alpha1.WorkflowRun, error) {
	// Only once nothing more can start is it known what runs.
	run, err := r.Suspend(ctx, run)
	if err != nil {
		return nil, err
	}
	journal, err := r.Journal(ctx, client.ObjectKeyFromObject(run))
	if err != nil {
		return nil, err
	}
	var running []string
	for _, attempt := range journal.State.Running {
		if hasStep(run, attempt.Task.Step) {
			running = append(running, attempt.Task.Step)
		}
	}
	if run, err = r.hold(ctx, run, stopping(running...)); err != nil {
		return nil, err
	}
	return r.watch(ctx, run, func(run *v1alpha1.WorkflowRun) bool { return isPausedOrFinished(run) || !run.Spec.Suspend })
}

// Stop stops and holds one step, and returns once it no longer runs. Other branches go on.
func (r Runs) Stop(ctx context.Context, run *v1alpha1.WorkflowRun, step string) (*v1alpha1.WorkflowRun, error) {
	if !hasStep(run, step) {
		return nil, view.BadRequest("run %s has no step %q", run.Name, step)
	}
	if finished, err := r.hasResult(ctx, run, step); err != nil {
		return nil, err
	} else if finished {
		return nil, view.BadRequest("step %s has finished", step)
	}
	run, err := r.hold(ctx, run, stopping(step))
	if err != nil {
		return nil, err
	}
	// However long the spec is, status lists a step that spec.stop names for as long as it runs.
	return r.watch(ctx, run, func(run *v1alpha1.WorkflowRun) bool {
		listed := listedStep(run, step)
		return listed == nil || listed.Phase != v1alpha1.StepRunning || !isSuspended(&run.Spec.Controls, step)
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
	return journal.State.Result(step) != nil, nil
}

func (r Runs) hold(ctx context.Context, run *v1alpha1.WorkflowRun, set func(*v1alpha1.Controls)) (*v1alpha1.WorkflowRun, error) {
	run, err := r.patchSpec(ctx, run, func(run *v1alpha1.WorkflowRun) (specChange, error) {
		if run.Status.Phase.Finished() {
			return nil, view.BadRequest("run %s has finished", run.Name)
		}
		fields, controls := specChange{}, run.Spec.Controls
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
	return step == "" && controls.Suspend || slices.Contains(controls.Stop, step)
}

// unsuspend lets a step go on, or the run and all its steps if the name is empty.
func unsuspend(controls *v1alpha1.Controls, step string) {
	if step == "" {
		controls.Suspend, controls.Stop = false, nil
	}
	controls.Stop = slices.DeleteFunc(slices.Clone(controls.Stop), func(held string) bool { return held == step })
}

func (c specChange) setSuspension(controls *v1alpha1.Controls) {
	c["suspend"], c["stop"] = nil, nilIfEmpty(controls.Stop)
	if controls.Suspend {
		c["suspend"] = true
	}
}

func hasStep(run *v1alpha1.WorkflowRun, name string) bool {
	return slices.ContainsFunc(run.Spec.Steps, func(step v1alpha1.Step) bool { return step.Name == name })
}

func listedStep(run *v1alpha1.WorkflowRun, name string) *v1alpha1.StepStatus {
	if i := slices.IndexFunc(run.Status.Steps, func(step v1alpha1.StepStatus) bool { return step.Name == name }); i >= 0 {
		return &run.Status.Steps[i]
	}
	return nil
}
