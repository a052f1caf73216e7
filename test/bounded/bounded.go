// Package bounded holds work to a cap on memory and time, for the tests of guards.
package bounded

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

const (
	// MaxMemory is half of the manager's default limit.
	MaxMemory = 512 << 20
	// MaxTime is far above what guarded work takes on a busy machine, and far below what it would take unguarded.
	MaxTime = 30 * time.Second
)

// Run calls work, and ends the process as soon as the heap or the time is past its cap: a goroutine
// cannot be stopped, and a failed guard must not take the machine with it.
func Run(t testing.TB, work func()) {
	// The cap counts garbage too, so it is collected as in the manager, whatever GOGC says.
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	runtime.GC()
	done, name, start := make(chan struct{}), t.Name(), time.Now()
	defer close(done)
	go func() {
		heap, ticker := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, time.NewTicker(time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			if metrics.Read(heap); heap[0].Value.Uint64() > MaxMemory || time.Since(start) > MaxTime {
				panic(fmt.Sprintf("%s holds %d MiB after %v", name, heap[0].Value.Uint64()>>20, time.Since(start)))
			}
		}
	}()
	work()
}
