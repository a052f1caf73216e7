//go:build e2e

package bench

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

func memoizedRow(namespace, name string, steps int, script string) *v1alpha1.WorkflowRun {
	run := row(namespace, name, steps, script)
	for i := range run.Spec.Steps {
		run.Spec.Steps[i].Memoize = &v1alpha1.Memoize{}
	}
	return run
}

// mustHit runs a run, all of whose steps must be memoized, and returns its seconds.
func (c cluster) mustHit(run *v1alpha1.WorkflowRun) float64 {
	c.quiet(run.Namespace)
	seconds := timed(func() { run = c.mustRun(run, v1alpha1.PhaseSucceeded) })
	for _, step := range run.Status.Steps {
		if step.Result != v1alpha1.OriginMemoized {
			c.b.Fatalf("%s of %s is %s", step.Name, run.Name, step.Result)
		}
	}
	return seconds
}

// barePodAndImage returns the seconds of a plain pod, and the name of its image by digest.
func (c cluster) barePodAndImage(namespace string) (seconds float64, byDigest string) {
	c.quiet(namespace)
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "bare-"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{container("step", "true")}},
	}
	seconds = timed(func() {
		var err error
		pod, err = c.pod(pod)
		check(c.b, err)
	})
	check(c.b, c.Delete(c.b.Context(), pod))
	return seconds, pod.Status.ContainerStatuses[0].ImageID
}

// BenchmarkMemoized times 20 steps in a row that all hit, against one bare pod. Each step has written a file, and is
// given those before it. With a tag, a pod has to tell its digest first.
func BenchmarkMemoized(b *testing.B) {
	const steps, script = 20, "seq 1000 > $REPRISE_STEP"
	c := local(b)
	c.within(func(namespace string) {
		c.mustRun(memoizedRow(namespace, "first", steps, script), v1alpha1.PhaseSucceeded)
		var bare, byTag, byDigest float64
		for i := 0; b.Loop(); i++ {
			seconds, pinned := c.barePodAndImage(namespace)
			bare += seconds
			byTag += c.mustHit(memoizedRow(namespace, fmt.Sprint("tag-", i), steps, script))
			run := memoizedRow(namespace, fmt.Sprint("digest-", i), steps, script)
			run.Spec.Defaults.Image = pinned
			byDigest += c.mustHit(run)
		}
		b.ReportMetric(bare/float64(b.N), "s-bare")
		for name, seconds := range map[string]float64{"tag": byTag, "digest": byDigest} {
			b.ReportMetric(seconds/float64(b.N), "s-"+name)
			b.ReportMetric(seconds/bare, name+"-of-bare")
		}
	})
	b.ReportMetric(0, "ns/op")
}

// traffic returns the MiB that the manager reads and writes during some work, and by how many its volume grows.
func (c cluster) traffic(work func()) (passed, grown float64) {
	measure := func() (float64, float64) {
		return c.number(`awk '/^[rw]char/ {sum += $2} END {printf "%f", sum / 2^20}' /proc/$(pgrep -nf '^/bin/manager ')/io`),
			c.number(`du -sk "$(kubectl get pv -o jsonpath='{.items[?(@.spec.claimRef.namespace=="reprise-system")].spec.hostPath.path}')" | awk '{print $1 / 1024}'`)
	}
	passedBefore, sizeBefore := measure()
	work()
	passed, grown = measure()
	return passed - passedBefore, grown - sizeBefore
}

// cleanAll removes the runs of a namespace from the store.
func (c cluster) cleanAll(namespace string) {
	shell(c.b, "kubectl reprise clean --all -n $1", namespace)
}

// BenchmarkHeavyMemoized counts the bytes that a hit on a result of 1 GiB moves and stores.
func BenchmarkHeavyMemoized(b *testing.B) {
	const script = "head -c 1073741824 /dev/urandom > result"
	c := local(b)
	for b.Loop() {
		c.within(func(namespace string) {
			_, stored := c.traffic(func() { c.mustRun(memoizedRow(namespace, "miss", 1, script), v1alpha1.PhaseSucceeded) })
			var seconds float64
			passed, grown := c.traffic(func() { seconds = c.mustHit(memoizedRow(namespace, "hit", 1, script)) })
			shell(b, "kubectl reprise clean miss -n $1 && kubectl reprise cache rm --all -n $1 && kubectl reprise verify hit -n $1", namespace)
			c.cleanAll(namespace)
			b.ReportMetric(stored, "MiB-stored-by-miss")
			b.ReportMetric(grown, "MiB-stored-by-hit")
			b.ReportMetric(passed, "MiB-passed-by-hit")
			b.ReportMetric(seconds, "s-hit")
		})
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkHeavySelected counts the bytes that the manager moves for a step that is given one file of 1 MiB, among 5,120.
func BenchmarkHeavySelected(b *testing.B) {
	c := local(b)
	for b.Loop() {
		c.within(func(namespace string) {
			run := row(namespace, "run", 2, "for i in $(seq 5120); do head -c 1048576 /dev/urandom > $i.bin; done")
			run.Spec.Steps[1].Run, run.Spec.Steps[1].Files = "cat * | wc -c | grep 1048576 > size", []string{"/777.bin"}
			run.Spec.Stop = []string{run.Spec.Steps[1].Name}
			c.mustRun(run, v1alpha1.PhasePaused)
			c.quiet(namespace)
			passed, _ := c.traffic(func() {
				shell(b, `kubectl -n $1 patch wfr run --type merge -p '{"spec": {"stop": null}}'; kubectl -n $1 wait wfr run --for condition=Ready --timeout 2m`, namespace)
			})
			c.cleanAll(namespace)
			b.ReportMetric(passed, "MiB-passed")
		})
	}
	b.ReportMetric(0, "ns/op")
}
