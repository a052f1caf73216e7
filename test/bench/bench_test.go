//go:build e2e

// Package bench times runs on the real cluster against bare pods that do the same work.
package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

const image = "busybox:1.35"

// work is some runs at once, each of some steps.
type work struct {
	name        string
	runs, steps int
	parallel    bool
	// step sets the i-th step apart, if the steps differ.
	step func(i int, step *v1alpha1.Step)
}

var works = []work{
	{name: "1 step", runs: 1, steps: 1},
	{name: "20 in a row", runs: 1, steps: 20},
	{name: "40 at once", runs: 1, steps: 40, parallel: true},
	{name: "20 runs of 5", runs: 20, steps: 5},
	{name: "20 on two images", runs: 1, steps: 20, step: func(i int, step *v1alpha1.Step) {
		step.Run, step.Image = "echo $REPRISE_STEP >> file", []string{image, "library/" + image}[i%2]
	}},
	{name: "20 that dirty the pod", runs: 1, steps: 20, step: func(_ int, step *v1alpha1.Step) { step.Run = "touch /bin/dirt" }},
}

// BenchmarkRuns reports the seconds of each kind of work, and their share of what bare pods take.
func BenchmarkRuns(b *testing.B) {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	check(b, err)
	config.QPS = -1
	scheme := runtime.NewScheme()
	check(b, errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)))
	api, err := client.NewWithWatch(config, client.Options{Scheme: scheme})
	check(b, err)
	for _, w := range works {
		b.Run(w.name, func(b *testing.B) {
			bare := timed(b, api, w.bare)
			var total time.Duration
			for b.Loop() {
				total += timed(b, api, w.reprise)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total.Seconds()/float64(b.N), "s")
			b.ReportMetric(bare.Seconds(), "s-bare")
			b.ReportMetric(total.Seconds()/float64(b.N)/bare.Seconds(), "of-bare")
		})
	}
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// timed does some work in a new namespace, and returns once the node is rid of its pods.
func timed(b *testing.B, api client.WithWatch, work func(context.Context, client.WithWatch, string) error) time.Duration {
	ctx, cancel := context.WithTimeout(b.Context(), 5*time.Minute)
	defer cancel()
	until := func(done func() bool) {
		check(b, wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(context.Context) (bool, error) { return done(), nil }))
	}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "bench-"}}
	check(b, api.Create(ctx, namespace))
	until(func() bool {
		return api.Get(ctx, client.ObjectKey{Namespace: namespace.Name, Name: "default"}, &corev1.ServiceAccount{}) == nil
	})
	began := time.Now()
	check(b, work(ctx, api, namespace.Name))
	took := time.Since(began)

	check(b, errors.Join(api.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(namespace.Name)), api.Delete(ctx, namespace)))
	until(func() bool { return api.Get(ctx, client.ObjectKeyFromObject(namespace), &corev1.Namespace{}) != nil })
	return took
}

func (w work) reprise(ctx context.Context, api client.WithWatch, namespace string) error {
	var runs errgroup.Group
	for i := range w.runs {
		run := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("run-", i)}}
		for j := range w.steps {
			step := v1alpha1.Step{Name: fmt.Sprint("step-", j), Run: "true", Settings: v1alpha1.Settings{Image: image}}
			if w.parallel {
				step.Needs = []string{}
			}
			if w.step != nil {
				w.step(j, &step)
			}
			run.Spec.Steps = append(run.Spec.Steps, step)
		}
		runs.Go(func() error {
			return createAndAwait(ctx, api, run, &v1alpha1.WorkflowRunList{}, func(run *v1alpha1.WorkflowRun) bool {
				return run.Status.Phase == v1alpha1.PhaseSucceeded
			})
		})
	}
	return runs.Wait()
}

// bare makes a plain pod for each step, the next of a row as the last succeeds.
func (w work) bare(ctx context.Context, api client.WithWatch, namespace string) error {
	rows, length := w.runs, w.steps
	if w.parallel {
		rows, length = w.runs*w.steps, 1
	}
	var all errgroup.Group
	for i := range rows {
		all.Go(func() (err error) {
			for j := 0; j < length && err == nil; j++ {
				pod := &corev1.Pod{
					ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("pod-%d-%d", i, j)},
					Spec: corev1.PodSpec{
						RestartPolicy: corev1.RestartPolicyNever,
						Containers:    []corev1.Container{{Name: "step", Image: image, Command: []string{"sh", "-c", "true"}}},
					},
				}
				err = createAndAwait(ctx, api, pod, &corev1.PodList{}, func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodSucceeded })
			}
			return err
		})
	}
	return all.Wait()
}

func createAndAwait[T client.Object](ctx context.Context, api client.WithWatch, object T, list client.ObjectList, done func(T) bool) error {
	if err := api.Create(ctx, object); err != nil {
		return err
	}
	watcher, err := api.Watch(ctx, list, client.InNamespace(object.GetNamespace()), client.MatchingFields{"metadata.name": object.GetName()},
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: object.GetResourceVersion()}})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		if current, ok := event.Object.(T); ok && done(current) {
			return nil
		}
	}
	return fmt.Errorf("%s did not succeed: %w", object.GetName(), ctx.Err())
}
