package fair

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// crew is the workers of a queue. Each holds its request until the test ends it.
type crew struct {
	*Queue
	mu      sync.Mutex
	working map[string]chan struct{}
	begun   []string
}

func newCrew(t *testing.T, workers int) *crew {
	c := &crew{Queue: newQueue(priorityqueue.New[reconcile.Request](""), workers), working: map[string]chan struct{}{}}
	t.Cleanup(c.ShutDown)
	for range workers {
		go func() {
			for request, shutdown := c.Get(); !shutdown; request, shutdown = c.Get() {
				end := make(chan struct{})
				c.mu.Lock()
				c.working[request.String()], c.begun = end, append(c.begun, request.String())
				c.mu.Unlock()
				select {
				case <-end:
					c.Done(request)
				case <-t.Context().Done():
					return
				}
			}
		}()
	}
	return c
}

func (c *crew) add(namespace string, priority int, names ...int) {
	for _, name := range names {
		c.AddWithOpts(priorityqueue.AddOpts{Priority: &priority}, reconcile.Request{NamespacedName: types.NamespacedName{Namespace: namespace, Name: fmt.Sprint(name)}})
		synctest.Wait()
	}
}

func (c *crew) end(requests ...string) {
	for _, request := range requests {
		close(c.working[request])
		synctest.Wait()
	}
}

func TestNamespacesLeaveWorkersForEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := NewWithT(t), newCrew(t, 8)
		c.add("a", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
		c.add("b", 0, 1, 2, 3, 4)
		c.add("c", 0, 1, 2)
		c.add("d", 0, 1)
		g.Expect(strings.Join(c.begun, " ")).To(Equal("a/1 a/2 a/3 a/4 b/1 b/2 c/1 d/1"))

		// What comes free goes to the namespace that has least.
		c.begun = nil
		c.end("d/1", "a/1", "a/2", "a/3")
		g.Expect(strings.Join(c.begun, " ")).To(Equal("c/2 a/5"))
	})
}

func TestRequestsThatWereSetAsideComeOnceAndByPriority(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := NewWithT(t), newCrew(t, 2)
		c.add("a", -100, 1, 2, 3, 4)
		c.add("a", 0, 5, 4, 5)
		c.end("a/1", "a/5", "a/4", "a/2", "a/3")
		g.Expect(strings.Join(c.begun, " ")).To(Equal("a/1 a/5 a/4 a/2 a/3"))
		g.Expect(c.shares).To(BeEmpty())
		g.Expect(c.free).To(Equal(2))
	})
}

func TestLongComputationsTakeTurnsByNamespace(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		g, processors := NewWithT(t), &Processors{}
		compute := func(ctx context.Context, namespace string, length time.Duration) (took time.Duration, err error) {
			began := time.Now()
			processors.Compute(ctx, namespace, func(pace func() error) {
				for ; length > 0 && err == nil; length -= time.Millisecond {
					time.Sleep(time.Millisecond)
					err = pace()
				}
			})
			return time.Since(began), err
		}
		greedy, stop := context.WithCancelCause(t.Context())
		deleted := errors.New("deleted")
		var all sync.WaitGroup
		for range 32 {
			all.Go(func() {
				_, err := compute(greedy, "greedy", time.Hour)
				g.Expect(err).To(MatchError(deleted))
			})
		}
		time.Sleep(time.Second)

		g.Expect(compute(t.Context(), "greedy", slice/2)).To(Equal(slice/2), "a short one waits for nobody")
		g.Expect(compute(t.Context(), "other", time.Second)).To(BeNumerically("~", 2*time.Second, 3*slice))

		stop(deleted)
		all.Wait()
		g.Expect(processors.lines).To(BeEmpty())
		g.Expect(processors.turns).To(BeEmpty())
	})
}
