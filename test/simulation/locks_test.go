package simulation

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/test/outline"
)

var contests = flag.Uint64("contests", 150, "how many histories of runs that contend for locks to play, from -seed on; a single one is told in full")

// contestFeatures must each turn up in the default number of contests.
var contestFeatures = []string{
	"crash", "second leader", "write that landed late", "lost race for the lock table", "pod force-deleted", "re-creation", "cancel",
	"grant after a wait", "grant beside other holders", "grant under a smaller limit", "start under a run's lock", "start under a group's lock",
	"start under a step's lock", "pause Deadlock", "lock unconfirmed", "lock released by a person", "deleted run left its locks", "run superseded",
}

// TestContests plays several runs that contend for a few locks.
func TestContests(t *testing.T) {
	totals, failures := map[string]int{}, int64(0)
	for seed := *firstSeed; seed < *firstSeed+*contests && failures < *patience; seed++ {
		w, err := play(t, seed, *contests == 1, contend)
		if err != nil {
			failures++
			t.Errorf("seed %d: %v\nTo replay it: go test ./test/simulation -run TestContests -seed %[1]d -contests 1", seed, err)
		}
		for what, count := range w.counts {
			totals[what] += count
		}
	}
	for _, feature := range contestFeatures {
		if t.Logf("%9d  %s", totals[feature], feature); *contests >= 150 && failures == 0 && totals[feature] == 0 {
			t.Errorf("no contest had this: %s", feature)
		}
	}
}

func contend(w *world) {
	// Processes that began after a backup are unknown to the table that is restored, so no limit is promised then.
	w.climate.restore, w.climate.loss = 0, 0
	w.stormy, w.nests = true, w.chance(0.5)
	w.startManager()
	limits, supersede := map[string]int32{"a": pick[int32](w, 1, 1, 2), "b": pick[int32](w, 1, 2, 3)}, w.chance(0.15)
	for i := range 3 + w.random.IntN(2) {
		spec := w.newSpec()
		if w.addLocks(&spec.Workflow, limits); supersede && w.chance(0.7) {
			spec.Supersede = "'same'"
		}
		w.createRun(fmt.Sprint("run", i), spec)
	}
	for range 60 + w.random.IntN(200) {
		if !w.tick() && (w.chance(0.5) || !w.awaitTimer()) {
			w.useRun()
		}
		if w.mishap(0.004) {
			w.store(pick(w, w.runs...), nil)
		}
		if working := slices.IndexFunc(w.pods, func(p *pod) bool { return p.command != nil }); working >= 0 && w.mishap(0.04) {
			w.pods[working].suffer()
		}
		if w.mishap(0.05) {
			w.releaseUnconfirmed()
		}
	}
	w.endContest()
}

// addLocks gives locks to a workflow, and to some of its steps and groups.
func (w *world) addLocks(workflow *v1alpha1.Workflow, limits map[string]int32) {
	// Most workflows give their groups and their steps different locks, since the same one makes a deadlock of their own.
	some := func(odds float64, usual string) (locks []v1alpha1.Lock) {
		if w.chance(odds) {
			for _, name := range pick(w, []string{usual}, []string{usual}, []string{usual}, []string{"a"}, []string{"b", "a"}) {
				locks = append(locks, v1alpha1.Lock{Name: name, Limit: limits[name] + pick[int32](w, 0, 0, 0, 1)})
			}
		}
		return locks
	}
	inner, outer := "a", "b"
	if w.chance(0.4) {
		inner, outer = outer, inner
	}
	root := outline.Read(workflow, w.templates)
	for _, place := range root.Places() {
		if place.IsGroup() {
			place.Locks = some(0.5, outer)
		} else if place.Ask == nil {
			place.Locks = some(0.45, inner)
		}
	}
	w.storeTemplates(root.Write(workflow))
	workflow.Locks = some(0.2, outer)
}

// endContest ends all trouble. Every run must then finish by the commands that it prints, and leave no lock taken.
func (w *world) endContest() {
	w.stormy, w.storeDown = false, false
	for len(w.managers) > 1 {
		w.managers[0].die()
	}
	w.tell("the storm is over")
	w.restoreTemplates()
	for _, r := range w.runs {
		if r.object != nil && r.invalid {
			w.editRun(r)
		}
	}
	w.settleContest()
	for _, r := range w.runs {
		w.managers[0].resync(r.key)
	}
	w.settleContest()
	time.Sleep(time.Minute) // so that previews catch up with the ConfigMap
	for range 300 {
		w.settleContest()
		live := slices.DeleteFunc(slices.Clone(w.runs), func(r *run) bool { return r.object == nil || r.object.Status.Phase.Finished() })
		if w.checkContestAtRest(live); len(live) == 0 {
			return
		}
		paused := slices.DeleteFunc(slices.Clone(live), func(r *run) bool { return len(r.object.Status.Pauses) == 0 })
		require(len(paused) > 0, "wedged: all runs wait, and none reports a deadlock: %s", describeRequests(w.lockRequests()))
		w.moveOn(pick(w, paused...))
	}
	require(false, "wedged: the runs pause again and again")
}

// moveOn follows the first way on that a run prints. It gives up a run that has none, or is in a deadlock.
func (w *world) moveOn(r *run) {
	pause := r.object.Status.Pauses[0]
	if ways := waysOn(pause); len(ways) > 0 && pause.Reason != v1alpha1.ReasonDeadlock {
		w.follow(r, pause, ways[0])
	} else {
		w.follow(r, pause, pause.Commands[len(pause.Commands)-1])
	}
}

func (w *world) settleContest() {
	for ticks := 0; w.tick() || w.releaseUnconfirmed() || w.awaitTimer(); ticks++ {
		require(ticks < 10_000, "wedged: the runs never come to rest")
	}
}

// releaseUnconfirmed has a person vouch for the unconfirmed requests, whether or not that is true, and reports whether there were any.
func (w *world) releaseUnconfirmed() (released bool) {
	table := w.lockTable.DeepCopy()
	for _, request := range w.lockRequests() {
		if request.State == v1alpha1.LockUnconfirmed && !slices.Contains(table.Spec.Release, request.ID()) {
			w.count("lock released by a person", request.Run)
			table.Spec.Release, released = append(table.Spec.Release, request.ID()), true
			for _, pod := range request.Pods {
				w.vouched = append(w.vouched, pod.UID)
			}
		}
	}
	if released {
		w.storeLockTable(table)
	}
	return released
}

// checkContestAtRest checks what must hold when nothing more would happen without the user. live holds the unfinished runs.
func (w *world) checkContestAtRest(live []*run) {
	for _, request := range w.lockRequests() {
		require(slices.Contains(live, w.run(request.Run)), "wedged: %s has ended, and keeps %v", request.Run, request.Locks)
	}
	for _, r := range w.runs {
		if r.object == nil && r.state.Locks.ChangedAt > 0 {
			w.counts["deleted run left its locks"]++
		} else if r.object != nil {
			w.checkSuperseded(r)
		}
	}
	for _, r := range live {
		require(r.object.Status.Phase == v1alpha1.PhasePaused || w.awaitsLock(r), "wedged: %s stays %s: %+v", r.key.Name, r.object.Status.Phase, r.object.Status.Conditions)
		require(!slices.ContainsFunc(w.pods, func(p *pod) bool { return p.of == r }), "%s only waits, and has a pod", r.key.Name)
	}
}

// witnessGrants checks a write of the lock table: no lock is past a holder's limit, and nobody has jumped its queue.
func (w *world) witnessGrants(before []v1alpha1.LockRequest) {
	requests, taken := w.lockRequests(), holders{}
	for i, request := range requests {
		was := slices.IndexFunc(before, func(old v1alpha1.LockRequest) bool { return old.ID() == request.ID() })
		if request.State == v1alpha1.LockWaiting {
			require(was < 0 || before[was].State == v1alpha1.LockWaiting, "past a lock: the grant of %s is taken back", request.ID())
			continue
		}
		for _, claim := range request.Locks {
			taken.add(claim.Name, request.ID(), claim.Limit)
		}
		if was >= 0 && before[was].State != v1alpha1.LockWaiting {
			w.countIf(map[string]bool{"lock unconfirmed": request.State != before[was].State})
			continue
		}
		w.countIf(map[string]bool{"grant after a wait": was >= 0})
		// A request inside a holder may go ahead, and so may one whose limit leaves a place for each before it.
		for _, earlier := range requests[:i] {
			require(earlier.State != v1alpha1.LockWaiting || len(request.Within) > 0 || !slices.Equal(earlier.Locks, request.Locks),
				"out of order: %s goes ahead of %s: %s", request.ID(), earlier.ID(), describeRequests(requests))
		}
	}
	taken.check("the table")
	for _, limits := range taken {
		all := slices.Collect(maps.Values(limits))
		w.countIf(map[string]bool{"grant beside other holders": len(all) > 1, "grant under a smaller limit": slices.Min(all) != slices.Max(all)})
	}
}

// holders holds, for each lock, the limit that each of its holders gives.
type holders map[string]map[string]int32

func (h holders) add(lock, holder string, limit int32) {
	if h[lock] == nil {
		h[lock] = map[string]int32{}
	}
	h[lock][holder] = limit
}

func (h holders) check(by string) {
	for lock, limits := range h {
		require(len(limits) <= int(slices.Min(slices.Collect(maps.Values(limits)))), "past a lock: by %s, %s has these holders: %v", by, lock, limits)
	}
}

// checkLocks checks, as a command begins, that no lock is past its limit. It goes once by the processes that really
// run and the locks in their specs, and once by what the journals believe that they hold.
func (w *world) checkLocks(begun *pod) {
	if w.lockTable == nil && begun.of.valid[0].Locks == nil && (begun.command.step == nil || begun.command.step.Locks == nil) {
		return
	}
	running, believed := holders{}, holders{}
	for _, p := range w.pods {
		c := p.command
		if c == nil || c.step == nil || c.task.Role == record.RoleProbe || c.task.Role == record.RoleImage || p.declaredDead() {
			continue
		}
		hold := func(kind, path string, locks []v1alpha1.Lock) {
			for _, lock := range locks {
				running.add(lock.Name, p.of.key.Name+"/"+path, lock.Limit)
				w.countIf(map[string]bool{"start under a " + kind + "'s lock": p == begun})
			}
		}
		hold("run", "", p.of.valid[0].Locks)
		hold("step", c.task.As(record.RoleStep).String(), c.step.Locks)
		for _, group := range c.step.Around {
			if group.Loop != nil {
				hold("group", group.ID.Step, group.Locks)
			} else {
				hold("group", group.ID.String(), group.Locks)
			}
		}
	}
	running.check("the processes that run")
	for _, r := range w.runs {
		for _, request := range r.state.Locks.Open {
			for _, claim := range request.Locks {
				if request.Acquired {
					believed.add(claim.Name, fmt.Sprint(r.key.Name, "/", request.ID), claim.Limit)
				}
			}
		}
	}
	believed.check("the journals")
}

// declaredDead reports whether a person has vouched that a lost pod's command is over: by a release, or by a
// resume of its step's pause.
func (p *pod) declaredDead() bool {
	attempt, verdicts := p.of.state.Attempts[p.command.Attempt], p.of.state.Verdicts
	if slices.Contains(p.vouched, p.object.UID) {
		return true
	}
	if attempt.Resume != nil {
		verdicts = verdicts[1+slices.IndexFunc(verdicts, func(v *record.Judged) bool { return v.Accepted() && v.Entry.Pause == attempt.Resume.Pause }):]
	}
	return attempt.End != nil && attempt.End.MayLive && slices.ContainsFunc(verdicts, func(v *record.Judged) bool {
		return v.Accepted() && !v.Entry.Abandon && strings.HasPrefix(v.Entry.Pause, strings.ToLower(p.command.step.Name)+"-")
	})
}
