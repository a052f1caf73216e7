package finish_test

import (
	"testing"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
)

func TestCleaningWaitsForHooks(t *testing.T) {
	for _, phase := range []v1alpha1.Phase{v1alpha1.PhasePaused, v1alpha1.PhaseSucceeded} {
		for hook, want := range map[v1alpha1.HookStatus]bool{{Delivered: 1}: true, {Pending: 1}: false, {Pending: 1, Failed: true}: true} {
			run := &v1alpha1.WorkflowRun{}
			run.Spec.Clean, run.Status.Phase, run.Status.Hooks = true, phase, []v1alpha1.HookStatus{hook}
			if got := finish.Cleanable(run); got != want {
				t.Errorf("%s with hook %+v: Cleanable is %t", phase, hook, got)
			}
		}
	}
}

func TestCleaningARunWithoutAJournalWaitsForNoHook(t *testing.T) {
	for _, reason := range []v1alpha1.Reason{v1alpha1.ReasonCheckpointExists, v1alpha1.ReasonQuarantined} {
		run := &v1alpha1.WorkflowRun{}
		run.Spec.Clean, run.Status.Phase = true, v1alpha1.PhasePaused
		run.Status.Pauses, run.Status.Hooks = []v1alpha1.Pause{{Reason: reason}}, []v1alpha1.HookStatus{{Pending: 1}}
		if !finish.Cleanable(run) {
			t.Errorf("a run that is paused for %s is not cleaned", reason)
		}
	}
}

func TestAnOpenShellPutsOffExpiryButNotCleaning(t *testing.T) {
	run := &v1alpha1.WorkflowRun{}
	run.Spec.Clean, run.Status.Phase, run.Status.Debug = true, v1alpha1.PhaseSucceeded, []v1alpha1.DebugStatus{{Phase: v1alpha1.DebugOpen}}
	if finish.Settled(run) || !finish.Cleanable(run) {
		t.Errorf("Settled is %t, and Cleanable %t", finish.Settled(run), finish.Cleanable(run))
	}
}
