package engine

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// descend starts a run from the parent that its spec names. It reports whether that is behind it, and
// whether it had the facts to tell.
func (d *decision) descend() (done, decided bool) {
	parent, fork := d.object.Spec.Parent, d.state.Fork
	inheritance := d.facts.Inheritance
	switch {
	case !d.awaitsParent():
		return true, true
	case parent == nil:
		inheritance = &Inheritance{Reason: v1alpha1.ReasonInvalidSpec,
			Message: "The earlier run of this name was a reproduction, which runs no effect. Choose another name, or clean this run and create it again."}
	case fork != nil || len(d.state.Attempts) > 0 || d.state.HasWork():
		inheritance = NoInheritance(v1alpha1.ReasonInvalidSpec, parent.Name,
			"is not where the earlier run of this name came from. Choose another name, or clean this run and create it again")
	case inheritance == nil:
		d.Wants.Inheritance = true
		return false, false
	case inheritance.Forked != nil:
		for _, pause := range slices.Clone(d.state.Pauses) {
			d.unpause(pause)
		}
		d.emit(inheritance.Forked)
		d.carryOut(&plan{})
		return true, true
	case inheritance.Reason == "":
		d.poll(d.facts.Now)
		return false, false
	}
	for _, pause := range slices.Clone(d.state.Pauses) {
		if pause.Reason != inheritance.Reason && pause.Reason != v1alpha1.ReasonSuspended {
			d.unpause(pause)
		}
	}
	d.pauseRun(inheritance.Reason, inheritance.Message)
	d.poll(d.state.RunPause(inheritance.Reason).Since)
	return false, true
}

// awaitsParent reports whether the run has yet to take anything from the parent that its spec names, or
// names none and has come upon a reproduction's journal.
func (d *decision) awaitsParent() bool {
	parent, fork := d.object.Spec.Parent, d.state.Fork
	if parent == nil {
		return d.state.Reproducing()
	}
	return fork == nil || fork.Parent != parent.Name || fork.Mode != modeOf(parent)
}

func modeOf(parent *v1alpha1.Parent) v1alpha1.ParentMode {
	return cmp.Or(parent.Mode, v1alpha1.ModeContinue)
}

func (d *decision) lineageStatus() *v1alpha1.Lineage {
	fork := d.state.Fork
	if fork == nil {
		return nil
	}
	lineage := &v1alpha1.Lineage{Parent: fork.Parent, Mode: fork.Mode, Depth: fork.Depth}
	if compared := d.state.Comparison; compared != nil && d.state.Succeeded() {
		lineage.Identical, lineage.Differences = new(len(compared.Differences) == 0), first(compared.Differences, maxDifferences)
	}
	return lineage
}
