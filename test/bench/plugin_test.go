//go:build e2e

package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// BenchmarkPlugin reports the seconds of each command, on a run of some steps that each write a file, in
// a namespace with five times as many runs. Those that start a run include its pod.
func BenchmarkPlugin(b *testing.B) {
	for _, steps := range []int{20, 200} {
		b.Run(fmt.Sprint(steps, " steps"), func(b *testing.B) {
			c, seconds, dir := local(b), map[string]float64{}, b.TempDir()
			for b.Loop() {
				c.within(func(namespace string) {
					for i := range 5 * steps {
						idle := row(namespace, fmt.Sprint("idle-", i), 1, "")
						idle.Spec.Steps[0].Ask = &v1alpha1.Ask{Question: "Go on?"}
						check(b, c.Create(b.Context(), idle))
					}
					c.mustRun(row(namespace, "first", 1, "true"), v1alpha1.PhaseSucceeded)
					run := row(namespace, "run", steps, "seq 2000 | tee $REPRISE_STEP")
					run.APIVersion, run.Kind = v1alpha1.GroupVersion.String(), "WorkflowRun"
					run.Spec.Steps = append(run.Spec.Steps, v1alpha1.Step{Name: "approve", Ask: &v1alpha1.Ask{Question: "Go on?"}})
					manifest, err := json.Marshal(run)
					check(b, cmp.Or(err, os.WriteFile(filepath.Join(dir, "run.json"), manifest, 0o600)))
					for _, command := range []string{
						"lint -f run.json", "run -f run.json", "ls", "status run", "history run", "logs run step-7", "cp run step-19 files", "suspend idle-0",
						"resume run --answer go", "verify run", "fork run --name fork", "reproduce run --name again", "compare run again", "clean run",
					} {
						name, _, _ := strings.Cut(command, " ")
						seconds[name] += timed(func() {
							shell(c.b, fmt.Sprintf("cd %s; kubectl reprise %s -n %s || [ %s$? = run75 ]", dir, command, namespace, name))
						})
					}
				})
			}
			for name, total := range seconds {
				b.ReportMetric(total/float64(b.N), "s-"+name)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkFixRounds times a run whose check passes only after some rounds.
func BenchmarkFixRounds(b *testing.B) {
	for _, rounds := range []int32{3, 30} {
		b.Run(fmt.Sprint(rounds), func(b *testing.B) {
			c, seconds := local(b), 0.0
			for b.Loop() {
				c.within(func(namespace string) {
					run := row(namespace, "run", 2, "echo more >> work")
					judge := &run.Spec.Steps[1]
					judge.Run, judge.Check = fmt.Sprintf("wc -l work; [ $(wc -l < work) -gt %d ]", rounds), &v1alpha1.Check{Fix: []string{"step-0"}, Rounds: &rounds}
					seconds += timed(func() { c.mustRun(run, v1alpha1.PhaseSucceeded) })
				})
			}
			b.ReportMetric(seconds/float64(b.N), "s")
			b.ReportMetric(0, "ns/op")
		})
	}
}
