package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
)

// These tests play transcripts whose specs are too long to write out.

func playing(t *testing.T) (*world, func(command, input string)) {
	script := &transcript{world: newWorld(t), aliases: map[string]string{}}
	return script.world, func(command, input string) {
		words := strings.Fields(command)
		step := &datadriven.TestData{Cmd: words[0], Input: input}
		for _, word := range words[1:] {
			step.CmdArgs = append(step.CmdArgs, datadriven.CmdArg{Key: word})
		}
		script.play(step)
	}
}

// numbered repeats a line with the numbers from 0 to n-1.
func numbered(n int, format string) (lines string) {
	for i := range n {
		lines += fmt.Sprintf(format+"\n", i)
	}
	return lines
}

func TestARunningStepFarDownALongSpecIsListed(t *testing.T) {
	w, play := playing(t)
	play("new", "steps:\n- {name: gate, ask: {question: q}}\n"+numbered(250, "- {name: s%d, run: x}")+"- {name: far, run: x, needs: []}")
	if steps := w.object.Status.Steps; len(steps) != 200 || steps[199].Name != "far" || steps[199].Phase != v1alpha1.StepRunning {
		t.Errorf("status lists %d steps, and the last is %+v", len(steps), steps[len(steps)-1])
	}
	play("patch", "clean: true")
	play("resume gate", "abandon: true")
	if len(w.run.State().Running) == 0 {
		t.Fatal("the step has already ended")
	}
	if finish.Settled(w.object) || finish.Cleanable(w.object) {
		t.Error("the abandoned run counts as settled while a step is still stopping")
	}
}

func TestEveryStepThatIsBeingStoppedIsListed(t *testing.T) {
	w, play := playing(t)
	play("new", "steps:\n"+numbered(205, "- {name: s%d, run: x, needs: []}"))
	play("wait 10m", "")
	play("patch", "stop:\n"+numbered(203, "- s%d"))
	if running, listed := len(w.run.State().Running), len(w.object.Status.Steps); running != 205 || listed != 203 {
		t.Errorf("%d steps run, and status lists %d; want 205 and 203", running, listed)
	}
}

func TestEveryOpenReasonIsListed(t *testing.T) {
	w, play := playing(t)
	play("new", "steps:\n"+numbered(12, "- {name: q%d, ask: {question: q}, needs: []}"))
	play("patch", "suspend: true")
	status := w.object.Status
	if len(status.Pauses) != 11 || status.Pauses[10].Reason != v1alpha1.ReasonSuspended || status.UnlistedPauses != 2 {
		t.Errorf("status lists %d pauses and counts %d more; want 10 questions, the suspension, and 2 more", len(status.Pauses), status.UnlistedPauses)
	}
}

func TestEveryEntryInTheSpecHasItsVerdictListed(t *testing.T) {
	w, play := playing(t)
	play("new", "steps: [{name: q, ask: {question: q}}]")
	play("patch", "resume:\n"+numbered(15, "- {pause: p%d}"))
	if listed := len(w.object.Status.Resumes); listed != 15 {
		t.Errorf("status lists %d verdicts for 15 entries", listed)
	}
	play("patch", "resume: [{pause: p1}]")
	var pauses []string
	for _, verdict := range w.object.Status.Resumes {
		pauses = append(pauses, verdict.Pause)
	}
	if want := strings.Fields("p1 p5 p6 p7 p8 p9 p10 p11 p12 p13 p14"); !slices.Equal(pauses, want) {
		t.Errorf("status lists verdicts for %v, want %v", pauses, want)
	}
}
