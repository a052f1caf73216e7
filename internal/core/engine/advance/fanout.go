package advance

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// heldTask is a task that waits for a resume.
type heldTask struct {
	id   record.TaskID
	held *hold.Hold
}

// advanceTasks advances the tasks of a step that have begun, and as many others as there is room for.
func (p *pass) advanceTasks(l *expand.Layout) {
	var held []heldTask
	goesOn := false
	advance := func(t *expand.Task) (standing, error) {
		now, err := p.advanceTask(l, t)
		if now.held != nil {
			held = append(held, heldTask{t.ID, now.held})
		}
		goesOn = goesOn || now.busy || now.ready
		if err != nil {
			p.Queue.RemoveStep(l.Step.Name)
			p.pauseOrWait(t.ID, err)
		}
		return now, err
	}
	places := max(1, p.Queue.Room(l.Step))
	for _, t := range l.Backlog.Begun {
		if _, err := advance(t); err != nil {
			return
		}
	}
	for t := range l.Backlog.Untouched() {
		now, err := advance(t)
		if err != nil {
			return
		}
		// An item that gets its result without a pod takes no room, so the next one is offered in its place.
		if now.ready || now.held != nil || (now.busy && !now.fetching) {
			places--
		}
		if places == 0 {
			break
		}
	}
	p.concludeTasks(l, held, goesOn || l.Backlog.Waiting())
}

// concludeTasks pauses a step whose tasks are held, or gives a fan-out its result when its items have theirs.
func (p *pass) concludeTasks(l *expand.Layout, held []heldTask, othersGoOn bool) {
	p.pauseHeld(l, held, othersGoOn)
	switch {
	case p.State.StepPause(l.Step.Name) != nil:
		p.Queue.RemoveStep(l.Step.Name)
	case !othersGoOn && len(held) == 0 && l.Step.ForEach != nil:
		if err := p.gather(l); err != nil {
			p.pauseOrWait(record.TaskID{Step: l.Step.Name}, err)
		}
	}
}

// gather gives a fan-out whose items are done its own result, with their files merged.
func (p *pass) gather(l *expand.Layout) error {
	if held := checks.VanishedRefusals(p.State, l); held != nil {
		return held
	}
	key, _ := p.Expand.GatherKey(l)
	result := resolved(l, record.TaskID{Step: l.Step.Name}, v1alpha1.OriginRan, key)
	var err error
	if result.Files, err = p.Trees.MergeItems(l); err != nil {
		return err
	}
	for _, t := range l.Tasks {
		result.Items = append(result.Items, t.ID.Item)
	}
	p.Emit(result)
	return nil
}

// pauseHeld opens the one pause that a step's held tasks share, if it is time to: at once for a
// budget or damage, and otherwise when the rest have ended or too many have failed.
func (p *pass) pauseHeld(l *expand.Layout, held []heldTask, othersGoOn bool) {
	if i := slices.IndexFunc(held, func(t heldTask) bool { return t.held.Reason == v1alpha1.ReasonBudget || t.held.Damaged != "" }); i >= 0 {
		p.pauseOrWait(held[i].id, held[i].held)
		return
	}
	if each := l.Step.ForEach; len(held) == 0 || (othersGoOn && (each.MaxFailures == 0 || len(held) < each.MaxFailures)) {
		return
	}
	// A resume must settle an unknown outcome, so that is the one to show.
	first := held[max(0, slices.IndexFunc(held, func(t heldTask) bool { return t.held.Reason == v1alpha1.ReasonUnconfirmed }))]
	shared := *first.held
	if len(held) > 1 {
		items := make([]string, len(held))
		for i, t := range held {
			items[i] = t.id.Item
		}
		shared.Cause = fmt.Sprintf("%s In all, %d of %d items are held: %s", phrase.Sentence(shared.Cause), len(held), len(l.Tasks), phrase.Names(items))
	}
	p.pauseOrWait(first.id, &shared)
}
