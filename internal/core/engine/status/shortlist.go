package status

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Status has room for only some of a large run's steps, pauses and verdicts. The functions here
// choose them so that the questions that programs ask of status get the same answer as they would
// from the whole list. For any other question, a reader must use the journal.

// listedSteps returns the steps that status shows, in their order. It holds a running step if any
// runs, and every running step that stop names. The remaining room goes to the other running steps,
// then to the paused ones, and then to those around firstOpen, the first step without a result.
func listedSteps(steps []*graph.Step, phases Phases, stop []string, firstOpen int) []*graph.Step {
	if len(steps) <= maxSteps {
		return steps
	}
	listed := make(map[string]bool, maxSteps)
	for _, name := range stop {
		if phases.of(name) == v1alpha1.StepRunning {
			listed[name] = true
		}
	}
	fill := func(candidates []*graph.Step, wanted func(name string) bool) {
		for _, step := range candidates {
			if len(listed) < maxSteps && wanted(step.Name) {
				listed[step.Name] = true
			}
		}
	}
	fill(steps, func(name string) bool { return phases.of(name) == v1alpha1.StepRunning })
	fill(steps, func(name string) bool { return phases.paused[name] })
	fill(steps[max(0, min(firstOpen-maxSteps/4, len(steps)-maxSteps)):], func(string) bool { return true })
	return slices.DeleteFunc(slices.Clone(steps), func(step *graph.Step) bool { return !listed[step.Name] })
}

// ByUrgency returns the pauses that stall the whole run first, and those that wait by design last.
// Among equals, the oldest comes first.
func ByUrgency(pauses []*record.Pause) []*record.Pause {
	rank := func(pause *record.Pause) int {
		switch {
		case pause.Reason == v1alpha1.ReasonQuarantined:
			return -1
		case pause.Reason.ByDesign():
			return 2
		case pause.Step != "":
			return 1
		default:
			return 0
		}
	}
	ranked := map[int][]*record.Pause{}
	for _, pause := range pauses {
		place := rank(pause)
		ranked[place] = append(ranked[place], pause)
	}
	return slices.Concat(ranked[-1], ranked[0], ranked[1], ranked[2])
}

// ListedPauses returns the pauses that status shows: the most urgent ones, and the oldest of every
// kind. So status tells which reasons are open, since when, and whether any needs a person.
func ListedPauses(open []*record.Pause) []*record.Pause {
	type kind struct {
		reason               v1alpha1.Reason
		wholeRun, endsItself bool
	}
	var listed []*record.Pause
	seen := map[kind]bool{}
	for i, pause := range ByUrgency(open) {
		if k := (kind{pause.Reason, pause.Step == "", !pause.Until.IsZero()}); i < maxPauses || !seen[k] {
			listed, seen[k] = append(listed, pause), true
		}
	}
	return listed
}

// listedVerdicts returns the verdicts that status shows, oldest first: the latest ones, and the last
// verdict for each entry that is still in the spec, since its author may be waiting for it.
func listedVerdicts[V any](all []V, entries []v1alpha1.Resume, pauseOf func(V) string) []V {
	awaited := make(map[string]bool, len(entries))
	for _, entry := range entries {
		awaited[entry.Pause] = true
	}
	var listed []V
	for _, verdict := range slices.Backward(all) {
		if len(listed) < maxVerdicts || awaited[pauseOf(verdict)] {
			listed = append(listed, verdict)
			delete(awaited, pauseOf(verdict))
		} else if len(awaited) == 0 {
			break
		}
	}
	slices.Reverse(listed)
	return listed
}
