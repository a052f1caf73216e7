//go:build e2e

package chaos

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"
)

// pace is the planned time for each fault.
const pace = 1800 * time.Millisecond

var (
	// errMissed says that a fault found nothing to hit. It does not count, and is tried again.
	errMissed = errors.New("it hit nothing")
	errLate   = errors.New("the time is up")
)

type fault struct {
	name string
	// share is its number among 300.
	share  int
	inject func(*world, context.Context, *rand.Rand) error
}

// The faults of a lane follow one another, and overlap with those of the other lanes.
var lanes = [][]fault{
	{
		{"restart etcd", 10, restart("etcd")}, {"restart the API server", 8, restart("kube-apiserver")}, {"restore an older snapshot", 6, (*world).restoreEtcd},
		{"drain a node", 4, onBusyNode((*world).drainNode)}, {"cut a node off", 4, onBusyNode((*world).cutOffNode)}, {"delete a node", 4, onBusyNode((*world).deleteNode)},
	},
	{{"kill the manager", 24, (*world).killManager}},
	{{"fill the store", 18, (*world).fillStore}},
	{{"delete a pod", 40, deletePod(false)}, {"delete a pod by force", 24, deletePod(true)}},
	{{"evict a pod", 50, (*world).evictPod}},
	{{"cut a pod off", 27, (*world).cutOff}},
	{{"cut a pod off", 27, (*world).cutOff}},
	{{"cut a pod off", 27, (*world).cutOff}},
	{{"cut a pod off", 27, (*world).cutOff}},
}

// storm injects that many faults unless the time runs out, and returns those that hit.
func (w *world) storm(ctx context.Context, count int, seed uint64, end time.Time) *tally {
	hits, began := &tally{}, time.Now()
	var running sync.WaitGroup
	for i, deck := range deal(count) {
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		random.Shuffle(len(deck), func(a, b int) { deck[a], deck[b] = deck[b], deck[a] })
		running.Go(func() {
			for turn, f := range deck {
				// Each has a source of its own, so that a miss changes no later draw.
				own := rand.New(rand.NewPCG(random.Uint64(), 0))
				slot := time.Duration(count) * pace / time.Duration(len(deck))
				time.Sleep(time.Until(began.Add(time.Duration(turn)*slot + between(own, 0, slot))))
				err := errLate
				if time.Now().After(end) || !within(ctx, time.Until(end), func() bool { err = f.inject(w, ctx, own); return err == nil }) {
					w.Logf("could not %s: %v", f.name, err)
					return
				}
				hits.add(f.name)
				w.Logf("%s %3d %s", time.Now().Format(time.TimeOnly), hits.total(), f.name)
			}
		})
	}
	running.Wait()
	return hits
}

// deal shares a count out among the lanes, to the last one.
func deal(count int) [][]fault {
	whole := 0
	for _, lane := range lanes {
		for _, f := range lane {
			whole += f.share
		}
	}
	decks, shares, dealt := make([][]fault, len(lanes)), 0, 0
	for i, lane := range lanes {
		for _, f := range lane {
			for shares += f.share; dealt*whole < shares*count; dealt++ {
				decks[i] = append(decks[i], f)
			}
		}
	}
	return decks
}

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N(int64(most-least)))
}
