package cli

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) findPause(run *v1alpha1.WorkflowRun, all []v1alpha1.Pause, o *resumeOptions) (string, error) {
	choices := operate.Choices(run, all)
	if len(choices) == 0 && run.Status.Phase.Finished() {
		return "", operate.StalePause("Run %s is %s, and has no open pause. To go on from its work, or to run a step again, see kubectl reprise fork --help.", run.Name, run.Status.Phase)
	} else if len(choices) == 0 {
		return "", operate.StalePause("Run %s is %s, and has no open pause.", run.Name, run.Status.Phase)
	}
	if pauses := o.meant(run, all); len(pauses) > 0 {
		return p.choose(pauses)
	}
	return "", operate.StalePause("No open pause matches %q. Open now:\n%s", o.entry.Pause+o.step, pauseMenu(choices))
}

// meant returns those of a run's open pauses that the options may mean.
func (o *resumeOptions) meant(run *v1alpha1.WorkflowRun, open []v1alpha1.Pause) []v1alpha1.Pause {
	where := func(matches func(v1alpha1.Pause) bool) []v1alpha1.Pause {
		return slices.DeleteFunc(slices.Clone(open), func(pause v1alpha1.Pause) bool { return !matches(pause) })
	}
	pauses := operate.Choices(run, open)
	if o.entry.Pause != "" {
		return where(func(pause v1alpha1.Pause) bool { return pause.ID == o.entry.Pause })
	} else if o.step != "" {
		// The items of a step that is no group share its pause.
		if pauses = where(func(pause v1alpha1.Pause) bool { return pause.Step == o.step }); len(pauses) == 0 {
			pauses = where(func(pause v1alpha1.Pause) bool {
				return taskpath.Covers(o.step, pause.Step) || pause.Step == view.TaskNamed(o.step).Step
			})
		}
	}
	if o.entry.AllItems {
		return oneOfEachKind(pauses)
	}
	return pauses
}

// oneOfEachKind keeps the first of the pauses that one step has for one reason in several items.
func oneOfEachKind(pauses []v1alpha1.Pause) []v1alpha1.Pause {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(pauses, func(pause v1alpha1.Pause) bool {
		path, _ := taskpath.Parse(pause.Step) // a pause of the whole run has none
		kind := [2]string{path.Definition().String(), string(pause.Reason)}
		repeated := seen[kind]
		seen[kind] = true
		return repeated
	})
}

// choose returns the id of the only pause, or asks which is meant.
func (p *plugin) choose(pauses []v1alpha1.Pause) (string, error) {
	if len(pauses) == 1 {
		return pauses[0].ID, nil
	}
	if !printers.IsTerminal(p.streams.In) {
		return "", view.BadRequest("several pauses are open; say which with resume --pause or --step, or answer like ones with --all-items:\n%s", pauseMenu(pauses))
	}
	fmt.Fprintf(p.errOut, "%s\nWhich pause? ", pauseMenu(pauses))
	line, _ := bufio.NewReader(p.streams.In).ReadString('\n') // a failed read is reported below, as an invalid answer
	line = strings.TrimSpace(line)
	for i, pause := range pauses {
		if line == strconv.Itoa(i+1) || line == pause.ID {
			return pause.ID, nil
		}
	}
	return "", view.BadRequest("%q is none of the pauses", line)
}

func pauseMenu(pauses []v1alpha1.Pause) string {
	var rows [][]string
	for i, pause := range pauses {
		rows = append(rows, []string{strconv.Itoa(i + 1), pause.ID, string(pause.Reason), pause.Cause})
	}
	var menu strings.Builder
	printTable(&menu, rows)
	return indent("  ", menu.String())
}
