package engine_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// checkConditions holds every status to the table of phases and conditions, and to kstatus.
func (w *world) checkConditions() {
	status := w.object.Status
	type row struct {
		Ready                        string
		Reconciling, Paused, Stalled bool
		Health                       kstatus.Status
	}
	var want row
	switch status.Phase {
	case v1alpha1.PhasePending, v1alpha1.PhaseRunning:
		want = row{Ready: "Unknown", Reconciling: true, Health: kstatus.InProgressStatus}
	case v1alpha1.PhasePaused:
		want = row{Ready: "False", Paused: true, Stalled: true, Health: kstatus.FailedStatus}
		reason := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionPaused).Reason
		if v1alpha1.Reason(reason).ByDesign() {
			want.Stalled, want.Health = false, kstatus.InProgressStatus
		}
		if reason != string(status.Pauses[0].Reason) {
			w.t.Fatalf("the Paused condition says %s, and the pause %s", reason, status.Pauses[0].Reason)
		}
	case v1alpha1.PhaseSucceeded:
		want = row{Ready: "True", Health: kstatus.CurrentStatus}
		if w.object.Spec.DryRun {
			want = row{Ready: "False", Health: kstatus.InProgressStatus}
		}
	case v1alpha1.PhaseAbandoned:
		want = row{Ready: "False", Stalled: true, Health: kstatus.FailedStatus}
	}
	bare := &v1alpha1.WorkflowRun{ObjectMeta: w.object.ObjectMeta, Status: v1alpha1.WorkflowRunStatus{
		ObservedGeneration: status.ObservedGeneration, Conditions: status.Conditions,
	}}
	got := row{
		Ready:       string(meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady).Status),
		Reconciling: meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReconciling),
		Paused:      meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionPaused),
		Stalled:     meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionStalled),
		Health:      must(kstatus.Compute(&unstructured.Unstructured{Object: must(runtime.DefaultUnstructuredConverter.ToUnstructured(bare))})).Status,
	}
	if got != want {
		w.t.Fatalf("conditions of phase %s (-want +got):\n%s", status.Phase, cmp.Diff(want, got))
	}
}

// checkSettled checks what must hold whenever nothing is happening.
func (w *world) checkSettled() {
	w.checkRestart()
	w.checkCommands()
	for _, p := range w.pods {
		if w.object.Status.Phase == v1alpha1.PhasePaused && p.Deadline.IsZero() && len(w.object.Spec.Hooks) == 0 && w.broken == nil && !w.object.Spec.Purge &&
			len(w.run.State().OpenShells) == 0 {
			w.t.Fatalf("the paused run holds %s", p.Name)
		}
	}
}

// checkRestart checks that a manager which knows only the journal does nothing new and shows the same.
func (w *world) checkRestart() {
	if w.storeFault != "" {
		return // it could not fetch what the running manager has already read
	}
	decision := w.decide(w.reload(), w.object, maps.Clone(w.marks))
	if len(decision.Events) > 0 {
		w.t.Fatalf("after a restart the engine journals %s", must(json.Marshal(decision.Events)))
	}
	if !decision.WakeAt.IsZero() && (w.wakeAt.IsZero() || decision.WakeAt.Before(w.wakeAt)) {
		w.t.Fatalf("the engine sleeps until %v, and after a restart only until %v", w.wakeAt, decision.WakeAt)
	}
	// The time of a running step shows only as of the last decision.
	ticking := cmpopts.IgnoreMapEntries(func(meter, _ string) bool { return meter == "time" })
	if diff := cmp.Diff(w.object.Status, decision.Status, ticking); diff != "" {
		w.t.Fatalf("status differs after a restart (-before +after):\n%s", diff)
	}
}

var patchLine = regexp.MustCompile(`^kubectl patch wfr run -n ns --type (?:merge|json) -p '((?:[^']|'\\'')*)'$`)

// checkCommands tries every command that status prints, each on a copy of the run.
func (w *world) checkCommands() {
	for _, pause := range w.object.Status.Pauses {
		for _, command := range pause.Commands {
			if pause.Approvers != nil && command.Answers() {
				command.Run = signed(command, pause.Approvers).Kubectl(w.object)
			}
			line := patchLine.FindStringSubmatch(command.Run)
			if line == nil {
				w.t.Fatalf("not a command: %s", command.Run)
			}
			patched := &v1alpha1.WorkflowRun{}
			apply, patch := jsonpatch.MergePatch, []byte(strings.ReplaceAll(line[1], `'\''`, "'"))
			if strings.Contains(command.Run, "--type json") {
				apply = func(object, patch []byte) ([]byte, error) { return must(jsonpatch.DecodePatch(patch)).Apply(object) }
			}
			merged := must(apply(must(json.Marshal(w.object)), patch))
			if err := json.Unmarshal(merged, patched); err != nil {
				w.t.Fatalf("%s: %v", command.Run, err)
			}
			patched.Generation++
			run := w.reload()
			for _, event := range w.decide(run, patched, maps.Clone(w.marks)).Events {
				// Damage that nothing has looked for yet is found by the resume.
				unseen := w.intact != nil && w.object.Status.Pauses[0].Reason != v1alpha1.ReasonQuarantined
				if event.Judged != nil && !event.Judged.Accepted() && (!unseen || event.Judged.Reason != v1alpha1.ReasonQuarantined) {
					w.t.Fatalf("%s\nwas refused: %s", command.Run, event.Judged.Message)
				}
			}
			// With anchors, the verdict waits until they have been read.
			if run.State().Pause(pause.ID) != nil && w.storeFault == "" && len(run.State().Anchors) == 0 {
				w.t.Fatalf("%s\nleaves the pause open", command.Run)
			}
		}
	}
}

// signed returns an answer as the plugin would write it for one of the approvers.
func signed(command v1alpha1.Command, approvers *v1alpha1.Approvers) *v1alpha1.Command {
	entry := *command.Resume
	if len(approvers.Groups) > 0 {
		entry.By, entry.Group = "member", approvers.Groups[0]
	} else {
		entry.By = approvers.Users[0]
	}
	return &v1alpha1.Command{Resume: &entry}
}
