package simulation

import (
	"fmt"
	"hash"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/test/outline"
)

// world is one history. One thing happens at a time, chosen by the seed among all that could.
type world struct {
	seed    uint64
	random  *rand.Rand
	verbose bool
	began   time.Time
	ticks   uint64
	// mu guards the world against the requests that one reconcile makes side by side.
	mu sync.Mutex

	// stormy says that things go wrong, each as often as climate has it.
	stormy  bool
	climate climate

	runs     []*run
	pods     []*pod
	pool     *v1alpha1.RunnerPool
	managers []*manager
	// serial numbers resource versions and all that needs a new name.
	serial int
	// late holds the writes that have timed out and are still on their way.
	late []func()
	// erasures counts how often spec.clean has had a run's checkpoints deleted.
	erasures  int
	objects   map[string][]byte
	storeDown bool
	// lost holds the blobs that have gone from the store.
	lost map[string][]byte
	// config is the value in the ConfigMap.
	config int
	// debugs says that the user opens shells and leaves notes.
	debugs bool
	// compacts says that managers compact journals, and stalled that one of them stands still.
	compacts, stalled bool
	// nests says that runs have groups. templates holds the stored ones, of which the API server lacks those in missing.
	nests     bool
	templates outline.Templates
	missing   map[string]bool
	// versions holds all that each template has ever been.
	versions map[string][]string
	backup   *backup
	// reconciling counts the reconciles that are under way.
	reconciling int
	anchor      int
	// passes holds the files of each pass of each check.
	passes       map[record.TaskID][]map[string]string
	deletedNodes map[string]bool
	cacheEntries map[content.Digest]cacheContent
	lockWorld

	memos

	counts     map[string]int
	journalled hash.Hash64
}

// climate holds the odds of each kind of trouble. A history has only some kinds, which gets it further into those.
type climate struct {
	request, crash, leader, overtake, lag, message, pod, store, command, user, restore, loss float64
}

func newWorld(seed uint64, verbose bool) *world {
	w := &world{
		seed: seed, random: rand.New(rand.NewPCG(seed, 0)), verbose: verbose, began: time.Now(),
		objects: map[string][]byte{}, deletedNodes: map[string]bool{}, cacheEntries: map[content.Digest]cacheContent{}, counts: map[string]int{}, passes: map[record.TaskID][]map[string]string{},
		journalled: fnv.New64(), lost: map[string][]byte{}, templates: outline.Templates{}, missing: map[string]bool{}, versions: map[string][]string{},
	}
	w.memos = memos{memoizes: seed%4 == 2, work: map[string][]memoWork{}}
	w.compacts = seed%5 == 1
	some := func(most float64) float64 { return max(0, most*(1.5*w.random.Float64()-0.5)) }
	w.climate = climate{
		request: some(0.12), crash: some(0.04), leader: some(0.04), overtake: some(0.25), lag: some(0.9),
		message: some(0.15), pod: some(0.05), store: some(0.03), command: some(0.7), user: 0.01 + some(0.12),
		restore: pick(w, 0, 0, 0, 0.1), loss: pick(w, 0, 0, 0, 0.05),
	}
	return w
}

func (w *world) chance(odds float64) bool { return w.random.Float64() < odds }

func (w *world) mishap(odds float64) bool { return w.stormy && w.chance(odds) }

// mishapOf is mishap for requests that come in no fixed order, and so must not draw in turn.
func (w *world) mishapOf(request string, odds float64) bool {
	sum := fnv.New64()
	sum.Write([]byte(request))
	return w.stormy && rand.New(rand.NewPCG(w.seed<<20+w.ticks, sum.Sum64())).Float64() < odds
}

func pick[T any](w *world, all ...T) T { return all[w.random.IntN(len(all))] }

func (w *world) next() int {
	w.serial++
	return w.serial
}

func (w *world) tell(format string, args ...any) {
	if w.verbose {
		fmt.Printf("%9.3f  %s\n", time.Since(w.began).Seconds(), fmt.Sprintf(format, args...))
	}
}

// count takes note of something that the simulation is meant to cover.
func (w *world) count(what, of string) {
	w.counts[what]++
	w.tell("%s %s", what, of)
}

func require(holds bool, format string, args ...any) {
	if !holds {
		panic(violation(fmt.Sprintf(format, args...)))
	}
}

// storm plays a run while things go wrong.
func (w *world) storm() {
	w.stormy, w.nests = true, w.chance(*nestedShare)
	w.debugs = w.seed%3 == 0
	w.startManager()
	w.createRun("run", w.newSpec())
	for range 15 + w.random.IntN(80) {
		if !w.tick() && (w.chance(0.5) || !w.awaitTimer()) {
			w.useRun()
		}
	}
}

// tick lets one thing happen, and reports whether anything could.
func (w *world) tick() bool {
	w.ticks++
	w.disturb()
	var moves []func()
	for _, m := range w.managers {
		moves = m.moves(moves)
	}
	for _, p := range w.pods {
		moves = p.moves(moves)
	}
	if len(w.late) > 0 && (len(moves) == 0 || w.chance(0.5)) {
		moves = append(moves, w.landLate)
	}
	if len(w.managers) == 0 {
		moves = append(moves, w.startManager)
	}
	if len(moves) > 0 {
		pick(w, moves...)()
	} else if len(w.managers) == 1 && w.reconciling == 0 {
		w.managers[0].checkAwake()
	}
	return len(moves) > 0
}

func (w *world) landLate() {
	land := w.late[0]
	w.late = w.late[1:]
	land()
}

func (w *world) disturb() {
	if w.mishap(0.1) {
		time.Sleep(pick(w, time.Millisecond, 20*time.Millisecond, 300*time.Millisecond, 300*time.Millisecond, 4*time.Second))
	}
	if w.mishap(w.climate.user) {
		w.useRun()
	}
	if w.mishap(w.climate.pod) && len(w.pods) > 0 {
		pick(w, w.pods...).suffer()
	}
	if w.mishap(w.climate.leader) && len(w.managers) == 1 {
		w.count("second leader", "")
		w.startManager()
	} else if len(w.managers) > 1 && w.chance(0.03) {
		w.managers[0].die()
	}
	if w.storeDown {
		w.storeDown = w.chance(0.85)
	} else if w.storeDown = w.mishap(w.climate.store); w.storeDown {
		w.count("store outage", "")
	}
	if w.pool != nil && w.mishap(0.01) {
		w.usePool()
	}
	if w.mishap(0.01) {
		w.anchor++
	}
	w.disturbMemos()
	if w.mishap(0.02) {
		w.changeConfig()
	}
	if len(w.templates) > 0 && w.mishap(0.04) {
		w.disturbTemplate()
	}
	if w.mishap(w.climate.restore) && w.reconciling == 0 {
		w.backUpOrRestore()
	}
	if w.debugs && w.mishap(0.08) {
		w.debug()
	}
	if w.mishap(w.climate.loss) {
		w.loseBlob()
	}
}

// awaitTimer lets time pass until something is due, and reports whether anything was.
func (w *world) awaitTimer() bool {
	var due []time.Time
	for _, m := range w.managers {
		for _, r := range w.runs {
			if at := m.compaction.due[r.key]; w.stormy || !r.expires(at) {
				due = append(due, at)
			}
			if !r.polls() && !m.watchesConfig[r.key] && (w.stormy || !r.expires(m.due[r.key])) {
				due = append(due, m.due[r.key])
			}
		}
	}
	for _, p := range w.pods {
		due = append(due, p.timers()...)
	}
	if due = slices.DeleteFunc(due, time.Time.IsZero); len(due) > 0 {
		time.Sleep(time.Until(slices.MinFunc(due, time.Time.Compare)))
	}
	return len(due) > 0
}

// settle lets things happen until none is left to.
func (w *world) settle() {
	for ticks := 0; w.tick() || w.awaitTimer(); ticks++ {
		require(ticks < 3000, "wedged: the runs never come to rest")
	}
}

func reached(at time.Time) bool { return !at.IsZero() && !time.Now().Before(at) }
