package simulation

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// triggerFeatures must each turn up in a thousand histories.
var triggerFeatures = []string{
	"crash", "second leader", "write that timed out and landed", "write that landed late", "run pruned", "stale deletion refused", "run deleted by its user",
	"tick Created", "tick Repeated", "tick Skipped", "tick Missed", "delivery Created", "delivery Repeated", "delivery Skipped", "delivery Ignored",
	"repeat of a deleted run",
}

// TestTriggerHistories plays ticks and deliveries under faults. It checks these promises:
//
//   - An event has one run, also if that has been deleted. A sender is told of a run only once it has been created.
//   - A second leader's or a late write may create a deleted run again, under the name whose checkpoints then stop it.
//   - No tick comes early, and none is lost unless status says so.
//   - With overlap: Skip, one leader starts no run beside an unfinished one.
//   - The trigger deletes only finished runs, and at rest has no more of them than it may keep.
func TestTriggerHistories(t *testing.T) {
	totals, failures := map[string]int{}, int64(0)
	for seed := *firstSeed; seed < *firstSeed+*histories && failures < *patience; seed++ {
		w, err := play(t, seed, *histories == 1, func(base *world) { newTriggerWorld(base).stormAndCalm() })
		if err != nil {
			failures++
			t.Errorf("seed %d: %v\nTo replay it: go test ./test/simulation -run TestTriggerHistories -seed %[1]d -histories 1 -v", seed, err)
		}
		for what, count := range w.counts {
			totals[what] += count
		}
	}
	t.Log(totals)
	for _, feature := range triggerFeatures {
		if *histories >= 1000 && failures == 0 && totals[feature] == 0 {
			t.Errorf("no history had this: %s", feature)
		}
	}
}

func (w *triggerWorld) stormAndCalm() {
	w.stormy = true
	w.startLeader()
	for range 20 + w.random.IntN(100) {
		w.move()
	}
	w.stormy = false
	if w.trigger.Spec.Suspend {
		w.edit(false)
	}
	w.settle()
	w.finishRuns()
	time.Sleep(10 * time.Second) // the longest backoff
	w.settle()
	w.finishRuns()
	w.checkNextEvent()
	w.finishRuns()
	time.Sleep(10 * time.Second)
	w.settle()
	w.checkAtRest()
}

func (w *triggerWorld) finishRuns() {
	for _, name := range slices.Sorted(maps.Keys(w.stored)) {
		for !w.stored[name].Status.Phase.Finished() {
			w.moveRun(w.stored[name])
		}
	}
}

// checkNextEvent checks that the trigger still works, with nothing but its own timer to wake it.
func (w *triggerWorld) checkNextEvent() {
	var name string
	if w.trigger.Spec.Webhook != nil {
		name = runOfDelivery(w.send(false))
	} else {
		tick := time.Now().Truncate(time.Minute).Add(time.Minute)
		name = runOfTick(tick)
		time.Sleep(time.Until(tick))
	}
	w.settle()
	require(w.created[name], "in calm weather %s was not created", name)
}

func (w *triggerWorld) checkAtRest() {
	phases, keep := map[v1alpha1.Phase]int32{}, w.trigger.Spec.Keep
	for _, run := range w.stored {
		phases[run.Status.Phase]++
	}
	require(phases[v1alpha1.PhaseSucceeded] <= *keep.Succeeded && phases[v1alpha1.PhaseAbandoned] <= *keep.Abandoned, "the trigger has kept %v", phases)
	require(w.trigger.Status.Active == phases[""], "status counts %d unfinished runs among %v", w.trigger.Status.Active, phases)
	if w.trigger.Spec.Schedule == nil || w.everSuspended {
		return
	}
	// A record of missed ticks names only the first of them.
	missing := false
	for tick := w.trigger.CreationTimestamp.Truncate(time.Minute).Add(time.Minute); !tick.After(time.Now()); tick = tick.Add(time.Minute) {
		outcome := w.told[tick.Unix()]
		require(outcome != "" || missing, "status never said what became of the tick of %v", tick)
		require(outcome != v1alpha1.OutcomeCreated && outcome != v1alpha1.OutcomeRepeated || w.created[runOfTick(tick)], "the tick of %v is %s, and had no run", tick, outcome)
		missing = outcome == "" || outcome == v1alpha1.OutcomeMissed
	}
}

func runOfTick(tick time.Time) string { return "trigger-" + tick.UTC().Format(tickLayout) }

func runOfDelivery(delivery protocol.Delivery) string { return "trigger-" + string(delivery.ID[:12]) }

const tickLayout = "20060102-1504"

// triggerWitness is what has really happened, as only the simulation knows.
type triggerWitness struct {
	created map[string]bool
	// told holds what status has said of each tick.
	told          map[int64]v1alpha1.TriggerOutcome
	everSuspended bool
}

func newTriggerWitness() triggerWitness {
	return triggerWitness{created: map[string]bool{}, told: map[int64]v1alpha1.TriggerOutcome{}}
}

// witnessCreation checks a creation. It is undisturbed if no other leader, late write or edit can have come since the manager looked.
func (w *triggerWorld) witnessCreation(name string, undisturbed bool) {
	w.tell("%s is created", name)
	if tick, err := time.Parse("trigger-"+tickLayout, name); err == nil {
		require(!tick.After(time.Now()), "%s was created before its time", name)
	}
	if undisturbed {
		require(!w.created[name], "second run: %s was created again", name)
		for _, other := range w.stored {
			require(w.trigger.Spec.Overlap != v1alpha1.OverlapSkip || other.Status.Phase.Finished(), "overlap: %s was created while %s is %q", name, other.Name, other.Status.Phase)
		}
	}
	w.created[name] = true
}

// witnessStart gives a run its journal. One that finds the checkpoints of an earlier run does no work, and pauses.
func (w *triggerWorld) witnessStart(name string) {
	if w.journals[name] {
		w.count("late creation that meets its checkpoints", name)
	}
	w.journals[name] = true
}

func (w *triggerWorld) witnessReceipt(delivery protocol.Delivery, receipt protocol.Receipt) {
	name, outcome := runOfDelivery(delivery), v1alpha1.TriggerOutcome(receipt.Outcome)
	w.count("delivery "+receipt.Outcome, name)
	switch outcome {
	case v1alpha1.OutcomeCreated, v1alpha1.OutcomeRepeated:
		require(receipt.Run == name && w.created[name], "the sender was told of %s, which was never created", receipt.Run)
		if outcome == v1alpha1.OutcomeRepeated && w.stored[name] == nil {
			w.count("repeat of a deleted run", name)
		}
	case v1alpha1.OutcomeSkipped:
		require(w.trigger.Spec.Overlap == v1alpha1.OverlapSkip, "%s was skipped", name)
	default:
		require(outcome == v1alpha1.OutcomeIgnored && w.everSuspended, "%s: %s", name, receipt.Message)
	}
}

func (w *triggerWorld) witnessStatus() {
	for _, event := range w.trigger.Status.Events {
		if w.trigger.Spec.Schedule != nil && w.told[event.Time.Unix()] == "" {
			w.told[event.Time.Unix()] = event.Outcome
			w.count("tick "+string(event.Outcome), event.Message)
		}
	}
}
