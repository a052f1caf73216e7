package simulation

import (
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/outline"
)

// An agent is a step with keepHome. Each of its saves writes one mark, which names the task and the
// save, to both its session and a file of its own.
const (
	sessionPath = ".session"
	editFile    = "edited by "
	agentBudget = 3
)

// makeAgent turns some steps into agents.
func (w *world) makeAgent(step *v1alpha1.Step) {
	if step.Check != nil || step.Effect || !w.chance(0.2) {
		return
	}
	step.KeepHome, step.Retry = []string{sessionPath}, &v1alpha1.Retry{Attempts: pick[int32](w, 1, 2), Interruptions: new(pick[int32](w, 0, 2))}
	if w.chance(0.4) {
		step.Budget = map[string]apiextensionsv1.JSON{meter: asJSON(agentBudget)}
	}
}

func (c *command) isAgent() bool { return c.task.Role == record.RoleStep && len(c.KeepHome) > 0 }

// edit returns a save of the agent, whose files are those of a tree with the mark added.
func (c *command) edit(files content.Ref) protocol.Snapshot {
	mark := fmt.Sprint(c.task, " ", c.Attempt, " ", c.progress.Serial)
	return protocol.Snapshot{
		Files: new(must(treetest.Extend(quiet, c.blobs, files, map[string]string{fileOf(editFile, c.task): mark}))),
		Home:  protocol.Home{sessionPath: must(treetest.Build(quiet, c.blobs, map[string]string{sessionPath: mark}))},
	}
}

func (p *pod) savePeriodically() {
	c := p.command
	c.progress.Serial++
	c.progress.Usage, c.progress.Periodic = map[string]float64{meter: float64(c.progress.Serial)}, new(c.edit(c.Files))
	p.say(facts.Call{Progress: new(c.progress)})
}

// finishAgent adds the last save to an agent's report, and stops one that has spent its allowance.
func (c *command) finishAgent(report *protocol.Report) {
	files := c.Files
	if limit, limited := c.Allowance[meter]; limited && report.Outcome == protocol.Failed && c.progress.Usage[meter] >= limit {
		report.Outcome = protocol.OverBudget
	} else if report.Outcome != protocol.Interrupted && report.Files != nil {
		files = *report.Files
	}
	c.progress.Serial++
	last := c.edit(files)
	report.Files, report.Home = last.Files, last.Home
}

// missingSession returns a blob that an assignment's session needs and the store lacks, if there is one.
func (p *pod) missingSession(assignment *protocol.Assignment) content.Digest {
	return p.missingBlob(p.of, assignment.Home[sessionPath])
}

// checkAgent checks the files, the session and the allowance that an agent begins with.
func (w *world) checkAgent(r *run, s *start, assignment *protocol.Assignment) {
	if len(s.step.KeepHome) == 0 {
		require(len(assignment.Home) == 0, "wrong session: %s is given one, and lists none", assignment.Title)
		return
	}
	blobs, attempt := w.blobsOf(r), r.state.Attempts[assignment.Attempt]
	session, edit := blobs.files(assignment.Home[sessionPath])[sessionPath], blobs.files(assignment.Files)[fileOf(editFile, s.task)]
	if saved := r.continuesFrom(attempt.Previous); saved != nil {
		require(assignment.Files == *saved, "lost edit: %s does not continue from its last save", assignment.Title)
		w.count("agent continued", assignment.Title)
	}
	// A shell can change the files that the agent started from, which then still go with the session that it inherited.
	if edit != blobs.files(attempt.Input)[fileOf(editFile, s.task)] {
		require(session == edit, "wrong session: %s has the session %q and the edit %q", assignment.Title, session, edit)
	} else if !r.mixed {
		w.checkInheritedSession(s, session)
	}
	spent := 0.0
	for before := attempt.Previous; before != nil && before.Resume == attempt.Resume; before = before.Previous {
		spent += before.Usage[meter]
	}
	if left, limited := assignment.Allowance[meter]; s.step.Budget != nil {
		require(limited && left > 0 && left <= agentBudget-spent, "overspent: %s may spend %v after %v", assignment.Title, left, spent)
	}
}

// continuesFrom returns the files that must follow an agent's attempt, which may be nil: those that a shell has kept, or
// else its last save before an interruption. It returns nil if there are none, or a person may have dropped them for drift.
func (r *run) continuesFrom(attempt *record.Attempt) *content.Ref {
	switch {
	case attempt == nil || r.driftAcceptedAt > int64(attempt.ID):
		return nil
	case r.keptAfter[attempt.ID] != nil:
		return r.keptAfter[attempt.ID]
	case attempt.End.Reason == v1alpha1.ReasonInterrupted:
		return attempt.Left().Files
	default:
		return nil
	}
}

// checkInheritedSession checks that a session comes from an agent before the task, and is there if one of the run's own steps has left one.
func (w *world) checkInheritedSession(s *start, session string) {
	agents := slices.DeleteFunc(slices.Clone(s.step.Before), func(task *outline.Task) bool { return len(task.KeepHome) == 0 })
	if session == "" {
		require(!slices.ContainsFunc(agents, func(task *outline.Task) bool {
			return len(task.Around) == 0 && task.ID.Item == "" && s.sees[fileOf(tokenFile, task.ID)] != ""
		}), "lost session: %s has none of the agents before it", s.task)
		return
	}
	require(slices.ContainsFunc(agents, func(task *outline.Task) bool { return strings.HasPrefix(session, task.ID.String()+" ") }),
		"wrong session: %s has that of %s", s.task, session)
	w.count("session inherited", session)
}
