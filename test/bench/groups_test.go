//go:build e2e

package bench

import (
	"encoding/json"
	"fmt"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// groupSteps is a fan-out over a group of three steps, between two steps that read the clock. Its parallelism keeps
// the number of pods the same at both sizes, and the first fan-out has them running before the clock is read.
const groupSteps = `
- {name: warm, forEach: {items: lists.range(4)}, run: sleep 3}
- {name: first, run: %[2]q}
- name: sample
  forEach: {items: lists.range(%[1]d), parallelism: 4}
  steps:
  - {name: trim, with: {ID: item}, run: 'echo $ID > out-$ID'}
  - {name: align, with: {ID: item}, run: 'echo aligned >> out-$ID'}
  - {name: score, with: {ID: item}, run: 'wc -c < out-$ID > $REPRISE_OUTPUTS/score'}
  outputs: [{name: score, value: steps.score.outputs.score}]
- {name: last, run: %[2]q}`

// managerTicks prints the CPU time that the manager has used, which other work on the machine disturbs less than the clock.
const managerTicks = `awk '{print $14 + $15}' /proc/$(pgrep -nf '^/bin/manager ')/stat`

// BenchmarkHeavyGroups sets the time and the bytes of a step in 5,000 items of a three-step group against those in 500.
// Bytes are those of the checkpoints, and of the run at its largest for each write of status.
func BenchmarkHeavyGroups(b *testing.B) {
	setValue(b, "compactAfter", "0") // so that every checkpoint is there to be counted
	c := local(b)
	var seconds, cpu, bytes, status [2]float64
	for b.Loop() {
		for i, items := range []int{500, 5000} {
			c.within(func(namespace string) {
				run, steps := row(namespace, "run", 0, ""), float64(3*items)
				check(b, yaml.Unmarshal(fmt.Appendf(nil, groupSteps, items, uptime), &run.Spec.Steps))
				largest, ticks := 0, c.number(managerTicks)
				_, err := createAndAwait(c, run, &v1alpha1.WorkflowRunList{}, func(run *v1alpha1.WorkflowRun) bool {
					largest, status[i] = max(largest, jsonSize(b, run)), max(status[i], float64(jsonSize(b, run.Status)))
					return run.Status.Phase == v1alpha1.PhaseSucceeded
				})
				check(b, err)
				cpu[i] += (c.number(managerTicks) - ticks) / steps
				c.awaitNoPods(namespace)
				logs := "kubectl reprise logs run -n " + namespace
				seconds[i] += (c.number(logs+" last") - c.number(logs+" first")) / steps
				checkpoints := c.number("kubectl get --raw /apis/reprise.dev/v1alpha1/namespaces/" + namespace + "/runcheckpoints | wc -c")
				bytes[i] += (checkpoints + c.writes(namespace, "workflowruns")*float64(largest)) / steps
			})
		}
	}
	b.ReportMetric(1000*seconds[1]/float64(b.N), "ms/step")
	b.ReportMetric(seconds[1]/seconds[0], "time-of-500")
	b.ReportMetric(cpu[1]/cpu[0], "cpu-of-500")
	b.ReportMetric(bytes[1]/float64(b.N), "B/step")
	b.ReportMetric(bytes[1]/bytes[0], "bytes-of-500")
	b.ReportMetric(status[1], "B-status")
	b.ReportMetric(status[1]/status[0], "status-of-500")
	b.ReportMetric(0, "ns/op")
}

func jsonSize(b *testing.B, value any) int {
	encoded, err := json.Marshal(value)
	check(b, err)
	return len(encoded)
}
