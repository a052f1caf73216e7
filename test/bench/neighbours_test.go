//go:build e2e

package bench

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// BenchmarkNeighbours times a run of two steps beside each kind of greedy namespace, against its time alone.
func BenchmarkNeighbours(b *testing.B) {
	// This is the default limit on a volume of 300 MB.
	setValue(b, "storage.namespaceLimit", "150M")
	var alone float64
	for _, neighbour := range []struct {
		name string
		// beside loads a namespace, and calls measure once meanwhile.
		beside func(c cluster, namespace string, measure func(before func()))
	}{
		{"alone", func(_ cluster, _ string, measure func(func())) { measure(func() {}) }},
		{"costly expressions", besideExpressions},
		{"large workspaces", besideWorkspaces},
		{"a full quota", besideQuota},
	} {
		b.Run(neighbour.name, func(b *testing.B) {
			c := local(b)
			var seconds float64
			var runs int
			c.within(func(greedy string) {
				c.within(func(namespace string) {
					neighbour.beside(c, greedy, func(before func()) {
						for b.Loop() {
							for range 2 {
								c.quiet(namespace)
								before()
								runs++
								seconds += timed(func() {
									c.mustRun(row(namespace, fmt.Sprint("run-", runs), 2, "seq 9999 >> file"), v1alpha1.PhaseSucceeded)
								})
							}
						}
					})
				})
			})
			if seconds /= float64(runs); alone == 0 {
				alone = seconds
			}
			b.ReportMetric(seconds, "s")
			b.ReportMetric(seconds/alone, "of-alone")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// besideExpressions has 32 runs of 100 conditions that are each just within the cost limit. It also reports the
// manager's load once those are deleted.
func besideExpressions(c cluster, namespace string, measure func(func())) {
	costly := &apiextensionsv1.JSON{Raw: []byte(`"lists.range(400).exists(i, lists.range(1000).exists(j, i + j < 0))"`)}
	for i := range 32 {
		run := row(namespace, fmt.Sprint("run-", i), 100, "true")
		for j := range run.Spec.Steps {
			run.Spec.Steps[j].Needs, run.Spec.Steps[j].When = []string{}, costly
		}
		check(c.b, c.Create(c.b.Context(), run))
	}
	measure(func() {})
	var runs v1alpha1.WorkflowRunList
	check(c.b, c.List(c.b.Context(), &runs, client.InNamespace(namespace)))
	for i := range runs.Items {
		if phase := runs.Items[i].Status.Phase; phase == v1alpha1.PhasePaused || phase.Finished() {
			c.b.Fatalf("a costly run is %s, and so was no load: %v", phase, runs.Items[i].Status.Conditions)
		}
	}
	c.b.ReportMetric(c.managerCores(), "cores")
	check(c.b, c.DeleteAllOf(c.b.Context(), &v1alpha1.WorkflowRun{}, client.InNamespace(namespace)))
	c.b.ReportMetric(c.managerCores(), "cores-deleted")
}

// managerCores returns the manager's load over the next second.
func (c cluster) managerCores() float64 {
	began, ticks := time.Now(), c.number(managerTicks)
	time.Sleep(time.Second)
	return (c.number(managerTicks) - ticks) / 100 / time.Since(began).Seconds()
}

// besideWorkspaces starts each small run just as another workspace of 500 MB begins to be saved.
func besideWorkspaces(c cluster, namespace string, measure func(func())) {
	var last *v1alpha1.WorkflowRun
	await := func(reached func(*v1alpha1.WorkflowRunStatus) bool) {
		c.until(func() bool {
			return last == nil || (c.Get(c.b.Context(), client.ObjectKeyFromObject(last), last) == nil && reached(&last.Status))
		})
	}
	paused := func(status *v1alpha1.WorkflowRunStatus) bool { return status.Reason == v1alpha1.ReasonStoreLimit }
	started := 0
	measure(func() {
		await(paused)
		c.awaitNoPods(namespace)
		started++
		last = row(namespace, fmt.Sprint("run-", started), 1, "head -c 500000000 /dev/urandom > file; reprise note written")
		check(c.b, c.Create(c.b.Context(), last))
		c.until(func() bool {
			return shell(c.b, "kubectl get rcp -n "+namespace+" -o yaml | grep -c '\"notes\":..written' || :") == fmt.Sprint(started)
		})
	})
	await(paused)
	c.awaitNoPods(namespace)
	c.until(func() bool { return c.number("kubectl reprise du -o json -n "+namespace+" | jq '.[0].bytes'") < 1e6 })
}

// besideQuota has 150 runs that wait for room, and reports how many of their pods were refused.
func besideQuota(c cluster, namespace string, measure func(func())) {
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "none"}}
	quota.Spec.Hard = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("0")}
	check(c.b, c.Create(c.b.Context(), quota))
	c.until(func() bool {
		return c.Get(c.b.Context(), client.ObjectKeyFromObject(quota), quota) == nil && len(quota.Status.Hard) > 0
	})
	seconds := timed(func() {
		for i := range 150 {
			check(c.b, c.Create(c.b.Context(), row(namespace, fmt.Sprint("run-", i), 1, "true")))
		}
		measure(func() {})
	})
	c.b.ReportMetric(c.writes(namespace, "^pods$"), "refused")
	c.b.ReportMetric(seconds, "s-full")
}
