package simulation

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// backup is a snapshot of etcd. The store and the outside world are not in it.
type backup struct {
	runs map[*run]savedRun
	pods []*pod
}

type savedRun struct {
	object         *v1alpha1.WorkflowRun
	checkpoints    []*v1alpha1.RunCheckpoint
	replaced       map[string]*v1alpha1.RunCheckpoint
	specs          []*v1alpha1.WorkflowRunSpec
	invalid        bool
	judged, pauses map[string]bool
}

// backUpOrRestore takes a snapshot of etcd, or puts the last one back.
func (w *world) backUpOrRestore() {
	if w.backup != nil {
		if w.chance(0.3) {
			w.restore()
		}
		return
	}
	w.tell("etcd is backed up")
	w.backup = &backup{runs: map[*run]savedRun{}, pods: slices.Clone(w.pods)}
	for _, p := range w.pods {
		p.backedUp = p.object
	}
	for _, r := range w.runs {
		w.backup.runs[r] = savedRun{r.object, slices.Clone(r.checkpoints), maps.Clone(r.replaced), slices.Clone(r.specs), r.invalid, maps.Clone(r.judged), maps.Clone(r.pauses)}
	}
}

// restore turns etcd back. The managers restart, and runners go on with whatever they were doing.
func (w *world) restore() {
	w.count("etcd restored", "")
	for len(w.managers) > 0 {
		w.managers[0].die()
	}
	w.late = nil
	for _, r := range w.runs {
		w.countIf(map[string]bool{"compaction undone by a restore": len(r.replaced) > len(w.backup.runs[r].replaced)})
		r.turnBack(w.backup.runs[r])
	}
	for _, p := range w.pods {
		p.hangUp()
		p.restored = true
		p.returnToPool()
		if !slices.Contains(w.backup.pods, p) {
			p.delete() // the kubelet ends a pod that the API server does not know
			p.vanish()
		}
	}
	w.backup = nil
}

// turnBack makes the witness forget what the journal has forgotten, but not which effects have begun.
func (r *run) turnBack(saved savedRun) {
	r.object, r.checkpoints, r.replaced, r.state = saved.object, saved.checkpoints, saved.replaced, record.NewState()
	if saved.specs != nil {
		r.specs, r.invalid = saved.specs, saved.invalid
	}
	clear(r.keptAfter)
	for _, checkpoint := range r.checkpoints {
		var commit record.Commit
		must(0, json.Unmarshal([]byte(checkpoint.Spec.Events), &commit))
		for _, event := range commit.Events {
			r.noteKeptFiles(event)
			must(0, r.state.Apply(event, commit.Time))
		}
	}
	maps.DeleteFunc(r.starts, func(id protocol.AttemptID, _ *start) bool { return int64(id) > r.state.Position })
	for _, s := range r.starts {
		s.tries = new(0)
	}
	for _, all := range []map[string]bool{r.judged, r.pauses} {
		clear(all)
	}
	maps.Copy(r.judged, saved.judged)
	maps.Copy(r.pauses, saved.pauses)
	clear(r.tries)
	clear(r.previews)
}

// head returns the sequence number of the run's last checkpoint.
func (r *run) head() int {
	if len(r.checkpoints) == 0 {
		return 0
	}
	return int(r.checkpoints[len(r.checkpoints)-1].Spec.Sequence)
}

// chainBroken reports whether the run shows the quarantine that is in no journal, because its chain is damaged.
func (r *run) chainBroken() bool {
	return r.object != nil && slices.ContainsFunc(r.object.Status.Pauses, func(pause v1alpha1.Pause) bool {
		return strings.HasPrefix(pause.ID, "quarantine-") && r.state.Pause(pause.ID) == nil
	})
}
