// Package simulation drives the real reconciler through random histories of runs, users and faults.
// The cluster, the store, the runners and the clock are models, and a seed decides all that they do.
package simulation

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
)

var (
	firstSeed   = flag.Uint64("seed", 1, "the seed of the first history")
	histories   = flag.Uint64("histories", 1000, "how many histories to play; a single one is told in full")
	nestedShare = flag.Float64("nested", 0.3, "the share of histories whose runs may have groups, loops and templates")
	patience    = flag.Int64("failures", 1, "how many failures to report before giving up")
)

// features must each turn up in a thousand histories, or the simulation has stopped covering them.
var features = []string{
	"crash", "second leader", "write that timed out and landed", "write that landed late", "store outage", "lost reply", "repeated call",
	"impostor", "container failed to start", "pod evicted", "pod crashed", "pod force-deleted", "node deleted", "edit", "re-creation", "fix round", "confirm denied",
	"effect repeated", "drift accepted", "hook delivered", "fork Continue", "fork Reproduce", "preview checked", "chain damaged",
	"result Imported", "result Skipped", "result Failed", "result Answered", "result Confirmed", "result Deferred",
	"pause Budget", "pause Interrupted", "pause Unconfirmed", "pause StepFailed", "pause CheckRefused", "pause DecisionRequired",
	"pause WorkspaceConflict", "pause SpecChanged", "pause InvalidSpec", "pause CheckpointExists", "pause Suspended",
	"etcd restored", "chain salvaged", "blob lost", "blob restored", "pause Quarantined", "ConfigMap read", "preview of a choice checked", "clean",
	"start in a pod from a pool", "pool pod contested", "pool pod outdated",
	"start in a pod made ahead", "files fetched ahead",
	"answer of two approvers", "answer of no approver", "approval edited", "drift accepted by onDrift", "dry run",
	"agent continued", "session inherited",
	"shell compared with its attempt", "shell joined", "shell in a finished run", "shell's files kept", "Ready with kept files",
	"cache from an ancestor", "cache from parallel ancestors", "cache saved before its report", "cache save lost",
	"result Memoized", "hit from another run", "hit in a group", "tag moved",
	"pause StoreLimit", "stray upload released",
	"compaction of a finished run", "compaction of an unfinished run", "compaction left half done", "commit to a freed name", "compaction undone by a restore",
	"end Succeeded", "end Abandoned", "cancel",
	"start in a group in a group", "start in a loop", "start in a parallel item", "start in a sequential item", "start in a template", "start with set",
	"effect in a group", "recheck in a group", "fix round in a group", "fix round to a group", "fix round to an outer step",
	"resume from a path", "resume with allItems", "resume with refresh", "template changed", "template deleted",
	"edit: wrap", "edit: unwrap", "edit: move", "edit: lengthen", "edit: shorten", "edit: reorder",
}

func TestMain(m *testing.M) {
	// The compressors are shared and hold channels, which must not belong to one history's bubble.
	blobs := &content.Memory{}
	files := must(treetest.Build(context.Background(), blobs, map[string]string{"file": strings.Repeat("text", 1000)}))
	must(treetest.Files(context.Background(), blobs, files))
	// Little stays alive, so at the default the collector would take most of the time. A higher ratio
	// will not do: the store's finalizers keep each history for one more cycle, and the heap would run away.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(256 << 20)
	os.Exit(m.Run())
}

func TestHistories(t *testing.T) {
	var next, failures atomic.Int64
	var mu sync.Mutex
	var workers sync.WaitGroup
	totals := map[string]int{}
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n := uint64(next.Add(1)); n <= *histories && failures.Load() < *patience; n = uint64(next.Add(1)) {
				seed := *firstSeed + n - 1
				w, err := play(t, seed, *histories == 1, stormAndCalm)
				if err != nil {
					failures.Add(1)
					t.Errorf("seed %d: %v\nTo replay it: make simulate SEED=%[1]d HISTORIES=1", seed, err)
				}
				mu.Lock()
				for what, count := range w.counts {
					totals[what] += count
				}
				if totals["history"]++; totals["history"]%5000 == 0 {
					t.Logf("%d histories, %d failed", totals["history"], failures.Load())
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	for _, what := range slices.Sorted(maps.Keys(totals)) {
		if testing.Verbose() && *histories > 1 {
			t.Logf("%9d  %s", totals[what], what)
		}
	}
	for _, feature := range features {
		if totals["history"] >= 1000 && totals[feature] == 0 {
			t.Errorf("no history had this: %s", feature)
		}
	}
}

func TestASeedGivesOneHistory(t *testing.T) {
	for seed := range uint64(50) {
		first, _ := play(t, seed, false, stormAndCalm)
		second, _ := play(t, seed, false, stormAndCalm)
		if first.journalled.Sum64() != second.journalled.Sum64() {
			t.Errorf("seed %d gave two different journals", seed)
		}
	}
}

func stormAndCalm(w *world) {
	switch w.seed % 16 {
	case 3:
		w.crowd()
	case 7, 11:
		w.openPool(plainDefaults())
		w.storm()
	default:
		w.storm()
	}
	w.calm()
	// The longer ago the backup was, the more there is for the journal to forget.
	if w.backup != nil && w.counts["clean"] == 0 {
		w.restore()
		w.calm()
	}
	if w.pool != nil {
		w.awaitFullPool()
	}
}

// violation is the panic with which a history ends at a broken promise.
type violation string

// play plays one history on a clock of its own.
func play(t *testing.T, seed uint64, verbose bool, story func(*world)) (w *world, err error) {
	synctest.Test(t, func(*testing.T) {
		defer func() {
			switch cause := recover().(type) {
			case nil:
			case violation:
				err = fmt.Errorf("%s", cause)
			default:
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		w = newWorld(seed, verbose)
		story(w)
	})
	return w, err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
