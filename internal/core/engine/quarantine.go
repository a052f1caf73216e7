package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// The chain and the stored data that a run rests on are looked at before each resume, before Ready,
// and whenever a read fails. Damage quarantines the run until it is mended or its work is discarded.

// fault is an artifact that the store does not hold whole.
type fault struct {
	record.Artifact
	damage error
}

// examine sets d.faults. The blob d.suspect is read whole, and the others need only their sizes.
func (d *decision) examine() error {
	var failure error
	if !d.facts.ChainVerified && d.facts.Break == nil {
		d.Wants.ChainVerified, failure = true, errWanted
	}
	d.faults = nil
	for _, step := range cmp.Or(d.accepted, &graph.Graph{}).Steps {
		for _, artifact := range d.state.Step(step.Name).Artifacts() {
			damage, err := d.audit(artifact.Subject())
			if failure = cmp.Or(failure, err); damage != nil {
				d.faults = append(d.faults, fault{artifact, damage})
			}
		}
	}
	return failure
}

func (d *decision) audit(subject audit.Subject) (damage, err error) {
	if subject.Ref.IsZero() {
		return nil, nil
	}
	stored, err := lookUp(d.facts.Audits, &d.Wants.Audits, Audit{subject, d.suspect}, true)
	return stored.Damage, err
}

// quarantine makes the Quarantined pause follow the faults, and reports whether the data is known to be whole.
func (d *decision) quarantine() bool {
	if d.examine() != nil {
		return false
	}
	if len(d.faults) == 0 {
		if open := d.blobQuarantine(); open != nil {
			d.lapse(open)
			d.releaseDamaged()
		}
		return true
	}
	d.suspect = content.DamagedBlob(d.faults[0].damage)
	d.keepPause(record.Paused{Reason: v1alpha1.ReasonQuarantined, Damaged: d.suspect, Message: d.tellQuarantine(d.tellFaults())})
	_ = d.examine() // by the blob that the pause names, as the next decision will; what it lacks, it has asked for
	return false
}

// blobQuarantine returns the open quarantine if it is about a blob of this journal, and otherwise nil.
func (d *decision) blobQuarantine() *record.Pause {
	if open := d.state.RunPause(v1alpha1.ReasonQuarantined); open != nil && open.Damaged != "" {
		return open
	}
	return nil
}

// watchQuarantine looks again at the data of a run that is quarantined for it.
func (d *decision) watchQuarantine() {
	if open := d.blobQuarantine(); open != nil && !d.awaitsVerdict(open) {
		d.quarantine()
	}
}

// poll asks for another look at something that is not watched: soon at first, and then once a minute.
func (d *decision) poll(since time.Time) {
	d.wakeAt(d.facts.Now.Add(min(max(d.facts.Now.Sub(since)/4, time.Second), time.Minute)))
}

// releaseDamaged lets the attempts start again that damage kept from beginning.
func (d *decision) releaseDamaged() {
	for _, name := range slices.Sorted(maps.Keys(d.state.Steps)) {
		held := d.tasksOf(name, func(task *record.Task) bool { return task.Unanswered() && task.Last.End.Damaged != "" })
		if len(held) > 0 && !record.IsHelper(name) {
			d.emit(&record.Released{Step: name, Tasks: held})
		}
	}
}

// damaged returns the hold of a step whose read of the store has failed. It becomes a quarantine if an audit agrees.
func damaged(err error) *hold {
	return &hold{reason: v1alpha1.ReasonEnvironmentFault, damaged: content.DamagedBlob(err), cause: fmt.Sprintf(
		"needs what an earlier step left, and cannot have it: %v. Restore the store, or resume with from", err)}
}

// quarantines reports whether a blob that failed as it was read holds the whole run, or may yet.
func (d *decision) quarantines(blob content.Digest) bool {
	if blob == "" || d.state.RunPause(v1alpha1.ReasonQuarantined) != nil {
		return blob != ""
	}
	d.suspect = blob
	if d.examine() != nil {
		d.waitFor(v1alpha1.ReasonWaitingForStore, "Stored data that could not be read is being verified")
		return true
	}
	return !d.quarantine()
}

func (d *decision) tellFaults() string {
	var steps []string
	for _, fault := range d.faults {
		steps = append(steps, fault.Task.Step)
	}
	first := d.faults[0]
	return fmt.Sprintf("The %s cannot be used: %s The damage affects %s.", first, sentence(clip(first.damage.Error(), maxCause)), list(slices.Compact(steps)))
}

func (d *decision) tellQuarantine(cause string) string {
	intact := "No finished step is intact."
	for _, step := range cmp.Or(d.accepted, &graph.Graph{}).Steps {
		if !d.whole(step.Name) {
			break
		}
		intact = "The last intact step is " + step.Name + "."
	}
	return cause + " " + intact + " Nothing starts. Restore the data and the run goes on by itself."
}

// whole reports whether a step has a result, and nothing of it is damaged.
func (d *decision) whole(step string) bool { return d.state.Result(step) != nil && !d.faulty(step) }

func (d *decision) faulty(step string) bool {
	return slices.ContainsFunc(d.faults, func(f fault) bool { return f.Task.Step == step })
}

// checkIntact refuses an entry that would go on from damage.
func (d *decision) checkIntact(entry v1alpha1.Resume, pause *record.Pause) *refusal {
	lostChain := pause.Reason == v1alpha1.ReasonQuarantined && pause.Damaged == ""
	if entry.Fresh || (len(d.faults) == 0 && !lostChain) {
		return nil
	}
	refuse := func(cause string) *refusal {
		return &refusal{v1alpha1.ReasonQuarantined, cause + " Restore the data, or resume with from, fresh or abandon."}
	}
	from := d.desired.Step(entry.From)
	if from == nil && lostChain {
		return refuse("The run has lost checkpoints.")
	} else if from == nil {
		return refuse(d.tellFaults())
	}
	discards := lostChain
	for _, step := range d.desired.Steps {
		if from.After(step) && (d.faulty(step.Name) || (lostChain && !d.whole(step.Name))) {
			return refuse(fmt.Sprintf("Step %s comes after %s, whose result is not intact.", from.Name, step.Name))
		}
		discards = discards || ((step == from || step.After(from)) && d.faulty(step.Name))
	}
	if !discards {
		return refuse("Running again from " + from.Name + " would leave all the damage. " + d.tellFaults())
	}
	return nil
}

// waysOutOfQuarantine returns the resumes that keep the most work.
func (d *decision) waysOutOfQuarantine() []wayOn {
	ways := []wayOn{{"start over", v1alpha1.Resume{Fresh: true}}, {purposeAbandon, v1alpha1.Resume{Abandon: true}}}
	if d.desired == nil {
		return ways
	}
	steps := d.desired.Steps
	i := slices.IndexFunc(steps, func(step *graph.Step) bool { return d.faulty(step.Name) })
	if i < 0 {
		i = slices.IndexFunc(steps, func(step *graph.Step) bool { return !d.whole(step.Name) })
	}
	if i < 0 {
		i = len(steps) - 1
	}
	return slices.Insert(ways, 0, wayOn{"run again from " + steps[i].Name, v1alpha1.Resume{From: steps[i].Name}})
}
