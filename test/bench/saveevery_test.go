//go:build e2e

package bench

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// BenchmarkSaveEvery reports how long a command takes with periodic saves, as a multiple of its time without.
// It works in a copy of the Go toolchain, keeps every core busy, and edits files and its session all the while.
func BenchmarkSaveEvery(b *testing.B) {
	source := b.TempDir()
	edited := filesToolchains(1)(b, source)
	script := fmt.Sprintf(`
		mkdir -p ~/.agent
		for core in $(seq %d); do
			for edit in $(seq 100); do
				head -c 20000000 /dev/zero | sha256sum | tee -a %s "edit-$core-$edit" >> ~/.agent/session
			done &
		done
		wait`, runtime.NumCPU(), edited)
	// The order cancels out a machine that speeds up or slows down.
	intervals := []v1alpha1.Duration{"0s", "5s", "1s", "1s", "5s", "0s"}
	steps := []v1alpha1.Step{{Name: "fill", Run: "cp -a /source/. .; sync"}}
	for i, interval := range intervals {
		step := v1alpha1.Step{Name: fmt.Sprint("edit", i), Run: script}
		step.KeepHome, step.SaveEvery = []string{".agent"}, interval
		steps = append(steps, step)
	}
	figures := filesFigures{}
	for b.Loop() {
		run, seconds := filesRun(b, image, source, steps...), map[v1alpha1.Duration]float64{}
		for i, interval := range intervals {
			attempt := run.attempt(steps[i+1].Name)
			if saved := attempt.Snapshot.Files != nil; saved != (interval != "0s") {
				b.Fatalf("with saveEvery: %s, saved is %v", interval, saved)
			}
			seconds[interval] += attempt.End.Duration.Seconds() / 2
			b.Logf("saveEvery %s: %v", interval, attempt.End.Duration)
		}
		figures.add("s-without", seconds["0s"])
		figures.add("x-every-5s", seconds["5s"]/seconds["0s"])
		figures.add("x-every-1s", seconds["1s"]/seconds["0s"])
	}
	figures.report(b)
}
