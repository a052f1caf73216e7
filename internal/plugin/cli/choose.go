package cli

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) findPause(run *v1alpha1.WorkflowRun, all []v1alpha1.Pause, o *resumeOptions) (string, error) {
	pauses := operate.Choices(run, all)
	if len(pauses) == 0 {
		return "", operate.StalePause("Run %s is %s, and has no open pause.", run.Name, run.Status.Phase)
	}
	if o.entry.Pause == "" && o.step == "" {
		return p.choose(pauses)
	}
	if i := slices.IndexFunc(all, func(pause v1alpha1.Pause) bool {
		return pause.ID == o.entry.Pause || o.step != "" && pause.Step == o.step
	}); i >= 0 {
		return all[i].ID, nil
	}
	return "", operate.StalePause("No open pause matches %q. Open now:\n%s", o.entry.Pause+o.step, pauseMenu(pauses))
}

// choose returns the id of the only pause, or asks which is meant.
func (p *plugin) choose(pauses []v1alpha1.Pause) (string, error) {
	if len(pauses) == 1 {
		return pauses[0].ID, nil
	}
	if !printers.IsTerminal(p.streams.In) {
		return "", view.BadRequest("several pauses are open; say which with resume --pause or --step:\n%s", pauseMenu(pauses))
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
