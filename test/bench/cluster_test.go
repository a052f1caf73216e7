//go:build e2e

// Package bench times Reprise against baselines that are timed in the same run. docs/performance.md has the method.
package bench

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

const image = "busybox:1.35"

// usedLabel marks the namespaces of benchmarks.
const usedLabel = "reprise.dev/benchmark"

// TestMain deletes the namespaces only at the end, since each deletion keeps the API server busy some seconds later.
func TestMain(m *testing.M) {
	m.Run()
	if output, err := exec.Command("kubectl", "delete", "namespaces", "--wait=false", "-l", usedLabel).CombinedOutput(); err != nil {
		fmt.Printf("The namespaces are left: %v: %s", err, output)
	}
}

// cluster is one with Reprise installed.
type cluster struct {
	client.WithWatch
	b *testing.B
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func connect(b *testing.B, kubeconfig string) cluster {
	ctrllog.SetLogger(logr.Discard())
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	check(b, err)
	config.QPS = -1
	scheme := runtime.NewScheme()
	check(b, errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)))
	api, err := client.NewWithWatch(config, client.Options{Scheme: scheme})
	check(b, err)
	b.ReportMetric(0, "ns/op")
	return cluster{api, b}
}

// local returns the cluster of hack/cluster.
func local(b *testing.B) cluster { return connect(b, os.Getenv("KUBECONFIG")) }

func (c cluster) until(done func() bool) {
	c.b.Helper()
	check(c.b, wait.PollUntilContextTimeout(c.b.Context(), 50*time.Millisecond, 10*time.Minute, true, func(context.Context) (bool, error) { return done(), nil }))
}

// within does some work in a new namespace, and returns once the node is rid of its pods.
func (c cluster) within(work func(namespace string)) {
	ctx, namespace := c.b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "bench-", Labels: map[string]string{usedLabel: ""}}}
	check(c.b, c.Create(ctx, namespace))
	c.until(func() bool {
		return c.Get(ctx, client.ObjectKey{Namespace: namespace.Name, Name: "default"}, &corev1.ServiceAccount{}) == nil
	})
	work(namespace.Name)
	check(c.b, c.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(namespace.Name)))
	c.awaitNoPods(namespace.Name)
	for _, kind := range []client.Object{&v1alpha1.WorkflowRun{}, &v1alpha1.RunCheckpoint{}} {
		check(c.b, c.DeleteAllOf(ctx, kind, client.InNamespace(namespace.Name)))
	}
}

func (c cluster) awaitNoPods(namespace string) {
	c.until(func() bool {
		var pods corev1.PodList
		return c.List(c.b.Context(), &pods, client.InNamespace(namespace)) == nil && len(pods.Items) == 0
	})
}

func timed(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}

var skipBare = flag.Bool("skip-bare", false, "time no bare pods, which spares most of the time while tuning")

// timeBare times some work with bare pods, or returns zero if they are skipped.
func (c cluster) timeBare(work func(namespace string)) (seconds float64) {
	if !*skipBare {
		c.within(func(namespace string) { seconds = timed(func() { work(namespace) }) })
	}
	return seconds
}

func reportShare(b *testing.B, ours, bare float64) {
	b.ReportMetric(0, "ns/op")
	if b.ReportMetric(ours, "s"); !*skipBare {
		b.ReportMetric(bare, "s-bare")
		b.ReportMetric(ours/bare, "of-bare")
	}
}

// reportRounds reports the mean of some rounds, and the slowest.
func reportRounds(b *testing.B, seconds []float64, bare float64) {
	var sum float64
	for _, round := range seconds {
		sum += round
	}
	b.Logf("%.2f", seconds)
	if reportShare(b, sum/float64(len(seconds)), bare); !*skipBare {
		b.ReportMetric(slices.Max(seconds)/bare, "worst-of-bare")
	}
}

// shell runs a script at the root of the repository, and returns its output.
func shell(b *testing.B, script string, args ...string) string {
	b.Helper()
	command := exec.Command("bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...)
	command.Dir = rig.Root()
	output, err := command.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v: %s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (c cluster) number(script string) float64 {
	c.b.Helper()
	value, err := strconv.ParseFloat(shell(c.b, script), 64)
	check(c.b, err)
	return value
}

// peakMiB returns the most memory that a process has had resident, its program's pages included.
func (c cluster) peakMiB(pid string) float64 {
	return c.number(`awk '/^VmHWM/ {print $2 / 1024}' /proc/` + pid + `/status`)
}

// writes counts the API server's writes in a namespace, to resources that match a pattern, by its audit log.
func (c cluster) writes(namespace, resource string) float64 {
	return c.number(fmt.Sprintf(`grep -hF '"namespace":"%s"' "$(dirname "$KUBECONFIG")"/log/audit*.jsonl |
		jq -s 'map(select(.objectRef.resource | test(%q))) | length'`, namespace, resource))
}

// row returns a run of steps that each run a script.
func row(namespace, name string, steps int, script string) *v1alpha1.WorkflowRun {
	run := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	run.Spec.Defaults = &v1alpha1.Settings{Image: image}
	for i := range steps {
		run.Spec.Steps = append(run.Spec.Steps, v1alpha1.Step{Name: fmt.Sprint("step-", i), Run: script})
	}
	return run
}

// run creates a run, and returns it as it was when it reached a phase.
func (c cluster) run(run *v1alpha1.WorkflowRun, phase v1alpha1.Phase) (*v1alpha1.WorkflowRun, error) {
	return createAndAwait(c, run, &v1alpha1.WorkflowRunList{}, func(run *v1alpha1.WorkflowRun) bool { return run.Status.Phase == phase })
}

func (c cluster) mustRun(run *v1alpha1.WorkflowRun, phase v1alpha1.Phase) *v1alpha1.WorkflowRun {
	c.b.Helper()
	run, err := c.run(run, phase)
	check(c.b, err)
	return run
}

func (c cluster) pod(pod *corev1.Pod) (*corev1.Pod, error) {
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	return createAndAwait(c, pod, &corev1.PodList{}, func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodSucceeded })
}

func createAndAwait[T client.Object](c cluster, object T, list client.ObjectList, done func(T) bool) (T, error) {
	ctx, cancel := context.WithTimeout(c.b.Context(), 10*time.Minute)
	defer cancel()
	if err := c.Create(ctx, object); err != nil {
		return object, err
	}
	watcher, err := c.Watch(ctx, list, client.InNamespace(object.GetNamespace()), client.MatchingFields{"metadata.name": object.GetName()},
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: object.GetResourceVersion()}})
	if err != nil {
		return object, err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		if current, ok := event.Object.(T); ok && done(current) {
			return current, nil
		}
	}
	return object, fmt.Errorf("%s never got there: %w", object.GetName(), ctx.Err())
}

// setValue sets a value of the chart for the rest of a benchmark.
func setValue(b *testing.B, name, value string) {
	shell(b, `helm upgrade reprise charts/reprise -n reprise-system --reuse-values --force-conflicts --wait --set-string "$1=$2"`, name, value)
	b.Cleanup(func() { shell(b, "helm rollback reprise -n reprise-system --force-conflicts --wait") })
}
