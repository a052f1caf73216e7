package simulation

import (
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/test/outline"
)

func (w *world) countIf(happened map[string]bool) {
	for what, has := range happened {
		if has {
			w.counts[what]++
		}
	}
}

func (w *world) countNesting(s *start) {
	for _, group := range s.step.Around {
		w.countIf(map[string]bool{
			"start in a group in a group": len(group.Around) > 0, "start in a loop": group.Loop != nil, "start in a template": group.Uses != "",
			"start in a parallel item": group.ForEach != nil && !group.Chained(), "start in a sequential item": group.ForEach != nil && group.Chained(),
			"start with set": s.step.Image != outline.BaseImage, "effect in a group": s.step.Effect, "recheck in a group": s.task.Role == record.RoleRecheck,
		})
	}
}

func (w *world) countRound(r *run, round *record.SentBack) {
	fixer, judge := round.Fixers[0].Step, round.By[0].Step
	w.countIf(map[string]bool{
		"fix round": true, "fix round in a group": strings.Contains(fixer, "/"), "fix round to an outer step": strings.Count(fixer, "/") < strings.Count(judge, "/"),
		"fix round to a group": !slices.ContainsFunc(r.tasks(), func(task *outline.Task) bool { return task.ID.Step == fixer }),
	})
}

func (w *world) countOptions(entry v1alpha1.Resume) {
	w.countIf(map[string]bool{"resume from a path": strings.ContainsAny(entry.From, "/["), "resume with allItems": entry.AllItems, "resume with refresh": entry.Refresh})
}
