package simulation

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// calm ends all trouble, and sees each run through with nothing but the commands that it prints.
func (w *world) calm() {
	w.stormy, w.storeDown = false, false
	for len(w.managers) > 1 {
		w.managers[0].die()
	}
	w.tell("the storm is over")
	// No resume gets a fork past its parent's damage, or gives a hook the files of an old event.
	if len(w.runs) > 1 || w.runs[0].valid[0].Hooks != nil || w.chance(0.5) {
		w.restoreBlobs()
	}
	w.restoreTemplates()
	for _, r := range w.runs {
		if r.object == nil {
			w.create(r, r.specs[len(r.specs)-1])
		}
		if r.invalid {
			w.editRun(r)
		}
	}
	w.settle()
	for _, r := range w.runs {
		if !r.object.Status.Phase.Finished() && sequenceOf(r.object.Status.Head) < r.head() {
			w.count("checkpoint unseen until a resync", r.key.Name)
		}
		w.managers[0].resync(r.key)
	}
	w.settle()
	w.awaitConfigPoll()
	first := w.runs[0]
	if len(w.runs) == 1 && first.object.Status.Phase == v1alpha1.PhasePaused && !first.polls() && first.state.HasWork() && len(w.lost) == 0 && w.chance(0.1) {
		w.tamper(first, w.random.IntN(len(first.checkpoints)))
	}
	if len(w.runs) == 1 && w.chance(0.06) {
		w.clean(first)
		w.restoreTemplates()
		w.settle()
	}
	for _, r := range w.runs {
		w.seeThrough(r)
	}
	if len(w.runs) == 1 && first.state.Succeeded() && len(w.lost) == 0 && w.chance(0.15) {
		w.fork(first)
		w.settle()
		w.seeThrough(w.runs[1])
	}
	if len(w.runs) == 1 && w.memoizes && len(w.lost) == 0 {
		again := w.runAgain()
		w.settle()
		w.seeThrough(again)
	}
}

// awaitConfigPoll lets the previews catch up with the ConfigMap.
func (w *world) awaitConfigPoll() {
	if slices.ContainsFunc(w.runs, w.watches) {
		w.awaitPoll()
	}
	for _, r := range w.runs {
		r.configChanged = false
	}
}

// polls reports whether a run waits for something that it has to look for again and again.
func (r *run) polls() bool {
	return r.object != nil && r.object.Status.ObservedGeneration == r.object.Generation && r.object.Status.Phase == v1alpha1.PhasePaused &&
		(r.object.Status.Reason == v1alpha1.ReasonQuarantined || (r.object.Status.Reason == v1alpha1.ReasonInvalidSpec && r.object.Spec.Parent != nil))
}

// expires reports whether a question would have expired by then. In the calm the user is quicker, unless
// less is left than the second that progress may take to show.
func (r *run) expires(by time.Time) bool {
	return r.object != nil && r.object.Status.Phase == v1alpha1.PhasePaused && slices.ContainsFunc(r.object.Status.Pauses, func(pause v1alpha1.Pause) bool {
		return pause.Reason == v1alpha1.ReasonDecisionRequired && pause.Until != nil && !by.Before(pause.Until.Time) && time.Until(pause.Until.Time) > time.Second
	})
}

func (w *world) awaitPoll() {
	time.Sleep(time.Minute)
	w.settle()
}

func (w *world) seeThrough(r *run) {
	for range 80 {
		// What happens during one poll may show in status only a second later.
		for head := -1; r.polls() && head != r.head(); {
			head = r.head()
			w.awaitPoll()
		}
		status := r.object.Status
		if !r.chainBroken() {
			w.checkAtRest(r)
		}
		if status.Phase.Finished() {
			w.count("end "+string(status.Phase), r.key.Name)
			w.checkCompacted(r)
			return
		}
		if r.polls() && r.state.Fork == nil && r.object.Spec.Parent != nil && r.object.Spec.Parent.Mode == v1alpha1.ModeReproduce && !w.runs[0].state.Succeeded() {
			w.count("end waiting for an abandoned parent", r.key.Name)
			return
		}
		if r.polls() && r.state.Fork == nil && r.object.Spec.Parent != nil && w.counts["etcd restored"] > 0 && strings.HasPrefix(status.Pauses[0].Message, "The parent run") &&
			(status.Reason == v1alpha1.ReasonQuarantined || w.runs[0].state.Workflow == nil) {
			w.count("end waiting for a parent that a restore has lost", r.key.Name)
			return
		}
		if strings.Contains(status.Pauses[0].Message, "Restore the store") && len(w.lost) > 0 {
			w.restoreBlobs()
			continue
		}
		i := slices.IndexFunc(status.Pauses, func(pause v1alpha1.Pause) bool { return len(waysOn(pause)) > 0 })
		require(i >= 0, "wedged: %s prints no way on from %+v", r.key.Name, status.Pauses)
		command, judged := waysOn(status.Pauses[i])[0], len(r.state.Verdicts)
		// A damaged journal takes no reports. One that comes in with the resume is work that the command knew nothing of.
		unseenWork := r.chainBroken() && len(r.state.Running) > 0
		entries := w.follow(r, status.Pauses[i], command)
		w.settle()
		// Only the resume itself reads the anchors and the stored data, so no command can know of new drift or damage.
		for _, verdict := range r.state.Verdicts[judged:] {
			unseenDamage := verdict.Reason == v1alpha1.ReasonQuarantined && len(w.lost) > 0 && status.Pauses[i].Reason != v1alpha1.ReasonQuarantined
			unseen := unseenDamage || verdict.Reason == v1alpha1.ReasonDrifted || (unseenWork && verdict.Reason == v1alpha1.ReasonSpecChanged)
			require(verdict.Accepted() || unseen, "wedged: %s\nwas refused: %s", command.Run, verdict.Message)
		}
		// A damaged journal takes no cancel either, so one that has waited ends the run in place of the resume.
		answered := len(r.state.Verdicts)-judged == len(entries) || (r.object.Spec.Cancel != "" && r.state.Abandoned())
		require(answered && r.state.Pause(status.Pauses[i].ID) == nil, "wedged: %s\ndid nothing", command.Run)
	}
	require(false, "wedged: %s pauses again and again: %s", r.key.Name, r.object.Status.Pauses[0].Message)
}

// checkAtRest checks what must hold when nothing more would happen without the user.
func (w *world) checkAtRest(r *run) {
	status, name := r.object.Status, r.key.Name
	require(status.Phase.Finished() || status.Phase == v1alpha1.PhasePaused, "wedged: %s stays %s: %+v", name, status.Phase, status.Conditions)
	require(status.Phase.Finished() || r.state.Succeeded() || r.object.Spec.Cancel == "", "wedged: %s is cancelled and stays %s: %s", name, status.Phase, status.Reason)
	require(status.ObservedGeneration == r.object.Generation, "wedged: %s shows generation %d of %d", name, status.ObservedGeneration, r.object.Generation)
	// A finished run is not loaded again for a checkpoint that changes nothing of what it shows.
	require(status.Phase.Finished() || sequenceOf(status.Head) == r.head(), "wedged: %s shows checkpoint %d of %d", name, sequenceOf(status.Head), r.head())
	require(status.Phase != v1alpha1.PhaseSucceeded || r.state.Succeeded(), "false Ready: the journal of %s has not ended in success", name)
	require(r.state.Owner == r.object.UID, "wedged: the journal of %s belongs to a deleted object", name)
	require(status.Phase == v1alpha1.PhaseAbandoned || len(r.state.Running) == 0, "wedged: %s is at rest with an attempt open", name)
	for _, step := range status.Steps {
		require(step.Phase != v1alpha1.StepRunning, "wedged: %s is at rest and shows %s as running", name, step.Name)
	}
	require(!slices.ContainsFunc(w.pods, func(p *pod) bool { return p.of == r }), "%s is at rest and a pod is left", name)
	if status.Phase == v1alpha1.PhasePaused && r.state.Workflow != nil && bytes.Equal(asJSON(r.state.Workflow).Raw, asJSON(r.object.Spec.Workflow).Raw) {
		if held := r.tasks().Held(r.state); held != nil {
			require(false, "held: %s waits for a pause that is not before it: %s", held.ID, status.Pauses[0].Message)
		}
	}
	for _, shell := range status.Debug {
		require(shell.Phase.Over(), "wedged: %s is at rest and shows the shell %s as %s", name, shell.ID, shell.Phase)
	}
	for _, hook := range status.Hooks {
		require(hook.Pending == 0 || hook.Failed, "wedged: %s does not deliver its hook", name)
	}
	for _, entry := range r.object.Spec.Resume {
		require(r.state.Judged(entry) || status.Phase == v1alpha1.PhaseAbandoned, "resume: %+v has no verdict", entry)
	}
}

// tamper removes or alters the checkpoint at an index while no manager runs. The run must stop until it is back.
func (w *world) tamper(r *run, i int) {
	w.count("chain damaged", r.key.Name)
	w.managers[0].die()
	intact := r.checkpoints
	r.damaged, r.intact, r.checkpoints = true, intact, slices.Clone(intact)
	switch {
	case intact[i].Spec.Sequence <= r.archived():
		w.loseArchive(r)
	case w.chance(0.5):
		r.checkpoints = slices.Delete(r.checkpoints, i, i+1)
	default:
		r.checkpoints[i] = intact[i].DeepCopy()
		r.checkpoints[i].Spec.Events += " "
	}
	w.settle()
	require(r.object.Status.Reason == v1alpha1.ReasonQuarantined, "doubt: with %s damaged the run is %s", intact[i].Name, r.object.Status.Reason)
	r.damaged, r.checkpoints = false, intact
	w.restoreBlobs()
	w.awaitPoll()
	require(r.object.Status.Reason != v1alpha1.ReasonQuarantined, "wedged: the quarantine outlasts the damage")
}
