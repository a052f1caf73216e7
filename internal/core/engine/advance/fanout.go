package advance

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/graph"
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
		// An item that is held, or gets its result without a pod, takes no room, so the next one is offered in its place.
		if now.ready || (now.busy && !now.fetching) {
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
	case !othersGoOn && len(held) == 0 && l.Step.ForEach != nil && !l.Step.Chained():
		p.gatherOrPause(l)
	}
}

// gatherOrPause gives a step whose items are done its own result, and reports whether that needs no resume.
func (p *pass) gatherOrPause(l *expand.Layout) bool {
	if err := p.gather(l); err != nil {
		p.pauseOrWait(record.TaskID{Step: l.Step.Name}, err)
	}
	return p.State.StepPause(l.Step.Name) == nil
}

func (p *pass) gather(l *expand.Layout) (err error) {
	if held := checks.VanishedRefusals(p.State, l); held != nil {
		return held
	}
	key, _ := p.Expand.GatherKey(l)
	result, last := resolved(*l.Input, record.TaskID{Step: l.Step.Name}, p.Expand.GatherOrigin(l), key), (*record.Result)(nil)
	for _, t := range l.Tasks {
		last = p.State.Task(t.ID).Result
		if result.Steps += last.Steps; last.Origin != v1alpha1.OriginOmitted {
			result.Items = append(result.Items, t.ID.Item)
		}
		if last.Memo != nil {
			result.MemoizedItems++
		}
	}
	switch {
	case !l.Step.Chained() || last == nil:
		result.Files, err = p.Trees.MergeItems(l)
	case l.Step.Group == nil:
		result.Files, result.Home = last.Files, p.lastWithHome(l, l.Tasks[len(l.Tasks)-1]).Home
	default:
		// The steps inside have made the changes, and a merge after the group finds them by way of this basis.
		result.Basis, result.Input, result.Files = graph.Basis{last.ID}, last.Files, last.Files
	}
	if l.Step.ForEach == nil {
		result.Outputs = last.Outputs
	}
	if err == nil {
		p.Emit(result)
	}
	return err
}

// pauseHeld opens the one pause that a step's held tasks share, if it is time to: at once for a
// shared budget or damage, and otherwise when the rest have ended or too many have failed.
func (p *pass) pauseHeld(l *expand.Layout, held []heldTask, othersGoOn bool) {
	holdsAll := func(t heldTask) bool {
		return (t.held.Reason == v1alpha1.ReasonBudget && !t.held.OwnBudget) || t.held.Damaged != ""
	}
	if i := slices.IndexFunc(held, holdsAll); i >= 0 {
		p.pauseOrWait(held[i].id, held[i].held)
		return
	}
	// The other items may be waiting for the very locks that a held one keeps.
	if p.State.Locks.Waiting(l.Step.Name) > 0 && slices.ContainsFunc(held, func(t heldTask) bool { return p.Locks.Unsettled(t.id) }) {
		othersGoOn = false
	}
	if len(held) == 0 || (othersGoOn && len(held) < p.maxFailures(l.Step.ForEach)) {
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

// maxFailures returns how many items of a fan-out may be held before it starts no more.
func (p *pass) maxFailures(each *graph.ForEach) int {
	if p.Object.Spec.FailFast && p.failure == nil {
		return 1
	}
	return cmp.Or(each.MaxFailures, math.MaxInt)
}
