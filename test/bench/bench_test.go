//go:build e2e

package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// work is some runs at once, each of some steps.
type work struct {
	name string
	shape
	// step sets the i-th step apart, if the steps differ.
	step func(i int, step *v1alpha1.Step)
}

// shape is all of some work that matters to bare pods.
type shape struct {
	runs, steps int
	parallel    bool
}

var works = []work{
	{name: "1 step", shape: shape{runs: 1, steps: 1}},
	{name: "20 in a row", shape: shape{runs: 1, steps: 20}},
	{name: "40 at once", shape: shape{runs: 1, steps: 40, parallel: true}},
	{name: "20 runs of 5", shape: shape{runs: 20, steps: 5}},
	{name: "20 on two images", shape: shape{runs: 1, steps: 20}, step: func(i int, step *v1alpha1.Step) {
		step.Run, step.Image = "echo $REPRISE_STEP >> file", []string{image, "library/" + image}[i%2]
	}},
	{name: "20 that dirty the pod", shape: shape{runs: 1, steps: 20}, step: func(_ int, step *v1alpha1.Step) { step.Run = "touch /bin/dirt" }},
}

// BenchmarkRuns reports the seconds of each kind of work, their share of what bare pods take, the API
// writes for a step, and the peak memory of a manager that started before the first.
func BenchmarkRuns(b *testing.B) {
	shell(b, "kubectl -n reprise-system rollout restart deployment/reprise-manager; kubectl -n reprise-system rollout status deployment/reprise-manager")
	for _, w := range works {
		b.Run(w.name, func(b *testing.B) {
			c := local(b)
			bare := c.timeBareOnce(w.shape)
			var seconds []float64
			var writes float64
			for b.Loop() {
				c.within(func(namespace string) {
					c.quiet(namespace)
					seconds = append(seconds, timed(func() { check(b, w.reprise(c, namespace)) }))
					c.awaitNoPods(namespace)
					writes += c.writes(namespace, ".")
				})
			}
			reportRounds(b, seconds, bare)
			b.ReportMetric(writes/float64(b.N*w.runs*w.steps), "writes/step")
			b.ReportMetric(c.peakMiB(`$(pgrep -nf '^/bin/manager ')`), "MiB")
		})
	}
}

// bareSeconds holds what bare pods have taken in this process.
var bareSeconds = map[shape]float64{}

func (c cluster) timeBareOnce(s shape) float64 {
	if bareSeconds[s] == 0 {
		bareSeconds[s] = c.timeBare(func(namespace string) { check(c.b, s.bare(c, namespace)) })
	}
	return bareSeconds[s]
}

func (w work) reprise(c cluster, namespace string) error {
	var runs errgroup.Group
	for i := range w.runs {
		run := row(namespace, fmt.Sprint("run-", i), w.steps, "true")
		for j := range run.Spec.Steps {
			if w.parallel {
				run.Spec.Steps[j].Needs = []string{}
			}
			if w.step != nil {
				w.step(j, &run.Spec.Steps[j])
			}
		}
		runs.Go(func() error {
			_, err := c.run(run, v1alpha1.PhaseSucceeded)
			return err
		})
	}
	return runs.Wait()
}

// bare makes a plain pod for each step, the next of a row as the last succeeds.
func (s shape) bare(c cluster, namespace string) error {
	rows, length := s.runs, s.steps
	if s.parallel {
		rows, length = s.runs*s.steps, 1
	}
	var all errgroup.Group
	for i := range rows {
		all.Go(func() (err error) {
			for j := 0; j < length && err == nil; j++ {
				_, err = c.pod(&corev1.Pod{
					ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("pod-%d-%d", i, j)},
					Spec:       corev1.PodSpec{Containers: []corev1.Container{container("step", "true")}},
				})
			}
			return err
		})
	}
	return all.Wait()
}

func container(name, script string) corev1.Container {
	return corev1.Container{Name: name, Image: image, Command: []string{"sh", "-c", script}}
}

// uptime prints a clock that pods share with this machine.
const uptime = "cut -d' ' -f1 /proc/uptime"

// BenchmarkResume times the way from a resume's patch to the step's command, against that from creating
// a pod with one init container to its command. The kubelet works in ticks, so each round takes several.
func BenchmarkResume(b *testing.B) {
	const each = 4
	c := local(b)
	var ours, bare float64
	for b.Loop() {
		c.within(func(namespace string) {
			for i := range each {
				name := fmt.Sprint("run-", i)
				run := c.mustRun(row(namespace, name, 1, "[ $REPRISE_ATTEMPT = 2 ]; "+uptime), v1alpha1.PhasePaused)
				c.quiet(namespace)
				ours -= c.number(uptime)
				check(b, c.Patch(b.Context(), run, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"resume":[{"pause":%q}]}}`, run.Status.Pauses[0].ID))))
				c.until(func() bool {
					return c.Get(b.Context(), client.ObjectKeyFromObject(run), run) == nil && run.Status.Phase.Finished()
				})
				ours += c.number("kubectl reprise logs " + name + " step-0 -n " + namespace)

				c.quiet(namespace)
				bare -= c.number(uptime)
				pod, err := c.pod(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: corev1.PodSpec{
					InitContainers: []corev1.Container{container("init", "true")}, Containers: []corev1.Container{container("step", uptime)},
				}})
				check(b, err)
				bare += c.number("kubectl logs -c step " + name + " -n " + namespace)
				check(b, c.Delete(b.Context(), pod))
			}
		})
	}
	b.ReportMetric(ours/float64(b.N*each), "s")
	b.ReportMetric(bare/float64(b.N*each), "s-bare")
	b.ReportMetric(ours/bare, "of-bare")
	b.ReportMetric(0, "ns/op")
}

// quiet returns at a random moment of the kubelet's one-second tick, with which a pod's end is in step.
func (c cluster) quiet(namespace string) {
	c.awaitNoPods(namespace)
	time.Sleep(rand.N(time.Second))
}

// BenchmarkLength sets the time and the bytes of a step in a run of 2,000 against those in one of 20.
// Time runs from the first step's command to the last's. Bytes are those of all objects written to etcd.
func BenchmarkLength(b *testing.B) {
	setValue(b, "compactAfter", "0") // so that every checkpoint is there to be counted
	c := local(b)
	var seconds, bytes [2]float64
	for b.Loop() {
		for i, steps := range []int{20, 2000} {
			c.within(func(namespace string) {
				run := row(namespace, "run", steps, "true")
				run.Spec.Steps[0].Run, run.Spec.Steps[steps-1].Run = uptime, uptime
				c.mustRun(run, v1alpha1.PhaseSucceeded)
				c.awaitNoPods(namespace)
				logs := "kubectl reprise logs run -n " + namespace + " step-"
				seconds[i] += (c.number(fmt.Sprint(logs, steps-1)) - c.number(logs+"0")) / float64(steps-1)
				size := func(path string) float64 {
					return c.number("kubectl get --raw /apis/reprise.dev/v1alpha1/namespaces/" + namespace + "/" + path + " | wc -c")
				}
				bytes[i] += (size("runcheckpoints") + c.writes(namespace, "workflowruns")*size("workflowruns/run")) / float64(steps)
			})
		}
	}
	b.ReportMetric(1000*seconds[1]/float64(b.N), "ms/step")
	b.ReportMetric(seconds[1]/seconds[0], "time-of-20")
	b.ReportMetric(bytes[1]/float64(b.N), "B/step")
	b.ReportMetric(bytes[1]/bytes[0], "bytes-of-20")
	b.ReportMetric(0, "ns/op")
}
