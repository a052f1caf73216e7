//go:build e2e

package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/hack/embedded"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
	runnerclient "github.com/reprise-dev/reprise/internal/runner/client"
)

// fleet is the built manager on the embedded control plane, whose pods never start.
type fleet struct {
	cluster
	plane     *embedded.Cluster
	namespace string
	dir       string
	manager   *exec.Cmd
}

func newFleet(b *testing.B) *fleet {
	ctrllog.SetLogger(logr.Discard())
	plane, err := embedded.Start(b.Context(), embedded.Options{})
	check(b, err)
	b.Cleanup(func() { check(b, plane.Stop()) })
	f := &fleet{cluster: connect(b, plane.Kubeconfig), plane: plane, dir: b.TempDir()}
	f.namespace, err = plane.NewNamespace(b.Context())
	check(b, err)
	plane.Hold(f.namespace)
	f.start()
	b.Cleanup(f.stop)
	return f
}

func (f *fleet) start() {
	f.manager = exec.Command("manager", "--kubeconfig", f.plane.Kubeconfig, "--store", f.dir, "--runner-image=reprise", "--namespace=default",
		"--gateway-service=", "--gateway-bind-address=127.0.0.1:0", "--health-probe-bind-address=", "--metrics-bind-address=",
		"--pprof-bind-address="+os.Getenv("PPROF"))
	check(f.b, f.manager.Start())
}

func (f *fleet) stop() {
	check(f.b, f.manager.Process.Kill())
	_ = f.manager.Wait() // it was killed
}

func (f *fleet) peak() float64 { return f.peakMiB(strconv.Itoa(f.manager.Process.Pid)) }

// awaitIdle returns the manager's seconds of CPU once they stop growing, when it has been through every run.
func (f *fleet) awaitIdle() float64 {
	used := func() float64 {
		return f.number(fmt.Sprintf("awk '{print ($14 + $15) / 100}' /proc/%d/stat", f.manager.Process.Pid))
	}
	for before := -1.0; used()-before > 0.05; time.Sleep(2 * time.Second) {
		before = used()
	}
	return used()
}

// complete creates runs, and waits for each to be paused or finished.
func (f *fleet) complete(count int, run func(i int) *v1alpha1.WorkflowRun) {
	var before v1alpha1.WorkflowRunList
	check(f.b, f.List(f.b.Context(), &before))
	var creations errgroup.Group
	for worker := range 4 {
		creations.Go(func() (err error) {
			for i := worker; i < count && err == nil; i += 4 {
				err = f.Create(f.b.Context(), run(i))
			}
			return err
		})
	}
	rested := map[string]bool{}
	_, err := watchtools.Until(f.b.Context(), before.ResourceVersion, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return f.Watch(ctx, &v1alpha1.WorkflowRunList{}, &client.ListOptions{Raw: &options})
		},
	}, func(event watch.Event) (bool, error) {
		if run, ok := event.Object.(*v1alpha1.WorkflowRun); ok && (run.Status.Phase.Finished() || run.Status.Phase == v1alpha1.PhasePaused) {
			rested[run.Name] = true
		}
		return len(rested) == count, nil
	})
	check(f.b, errors.Join(err, creations.Wait()))
}

// BenchmarkHeavyBacklog restarts a manager that has 10,000 finished and 1,000 paused runs of the sample
// ticket, with their commands skipped. It times the way to the end of a run that was created at the restart.
func BenchmarkHeavyBacklog(b *testing.B) {
	sample, err := os.ReadFile("../../config/samples/ticket.yaml")
	check(b, err)
	for b.Loop() {
		f := newFleet(b)
		run := func(i int) *v1alpha1.WorkflowRun {
			run := &v1alpha1.WorkflowRun{}
			check(b, yaml.Unmarshal(sample, run))
			run.Namespace, run.Name = f.namespace, fmt.Sprint("run-", i)
			// As after kubectl apply.
			run.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: string(sample)}
			for j := range run.Spec.Steps {
				run.Spec.Steps[j].When = &apiextensionsv1.JSON{Raw: []byte("false")}
			}
			if i%11 == 10 {
				run.Spec.Steps = append(run.Spec.Steps, v1alpha1.Step{Name: "wait", Ask: &v1alpha1.Ask{Question: "Go on?"}})
			}
			return run
		}
		f.complete(11_000, run)
		b.ReportMetric(f.peak(), "MiB-before")
		f.stop()
		b.ReportMetric(timed(func() {
			f.start()
			f.mustRun(run(11_000), v1alpha1.PhaseSucceeded)
		}), "s-to-serve")
		b.ReportMetric(f.awaitIdle(), "s-cpu")
		b.ReportMetric(f.peak(), "MiB-after")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkHeavyThroughput runs 500 runs of 40 steps at once. Their runners are simulated: they speak
// the protocol with real tokens, and report success at once.
func BenchmarkHeavyThroughput(b *testing.B) {
	const runs, steps = 500, 40
	for b.Loop() {
		f := newFleet(b)
		stop := f.simulateRunners()
		cpu := func(pid string) float64 { return f.number("awk '{print ($14 + $15) / 100}' /proc/" + pid + "/stat") }
		child := func(name string) string { return fmt.Sprintf("$(pgrep -n -P %d %s)", os.Getpid(), name) }
		parts := map[string]float64{"manager": 0, "kube-apiserver": 0, "etcd": 0}
		for name := range parts {
			parts[name] = cpu(child(name))
		}
		seconds := timed(func() {
			f.complete(runs, func(i int) *v1alpha1.WorkflowRun { return row(f.namespace, fmt.Sprint("run-", i), steps, "true") })
		})
		for name, before := range parts {
			b.ReportMetric(1000*(cpu(child(name))-before)/(runs*steps), "ms-cpu/step-"+name)
		}
		b.ReportMetric(runs*steps/seconds, "steps/s")
		b.ReportMetric(f.peak(), "MiB")
		stop()
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkHeavyHistory counts the bytes that finished runs of 300 steps leave in etcd, before and after compaction.
// Their runners are simulated. Bytes are those of the objects as JSON, which is how etcd holds them.
func BenchmarkHeavyHistory(b *testing.B) {
	const runs, steps = 34, 300
	for b.Loop() {
		f := newFleet(b)
		stop := f.simulateRunners()
		f.complete(runs, func(i int) *v1alpha1.WorkflowRun { return row(f.namespace, fmt.Sprint("run-", i), steps, "true") })
		var objects v1alpha1.WorkflowRunList
		var checkpoints v1alpha1.RunCheckpointList
		report := func(when string) {
			check(b, errors.Join(f.List(b.Context(), &objects), f.List(b.Context(), &checkpoints)))
			b.ReportMetric(float64(jsonSize(b, objects)+jsonSize(b, checkpoints))/(runs*steps)/10, "MB/100k-steps-"+when)
		}
		report("before")
		b.ReportMetric(timed(func() {
			f.until(func() bool {
				return f.List(b.Context(), &checkpoints, client.Limit(runs+1)) == nil && len(checkpoints.Items) <= runs
			})
		}), "s-to-compact")
		report("after")
		b.ReportMetric(float64(jsonSize(b, checkpoints))/(runs*steps)/10, "MB/100k-steps-checkpoints")
		stop()
	}
	b.ReportMetric(0, "ns/op")
}

// simulateRunners plays the runner of each new pod, until the function that it returns is called.
func (f *fleet) simulateRunners() func() {
	ctx, stop := context.WithCancel(f.b.Context())
	var runners sync.WaitGroup
	pods := informers.NewSharedInformerFactory(kubernetes.NewForConfigOrDie(f.plane.Config), 0).Core().V1().Pods().Informer()
	_, err := pods.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: func(pod any) { runners.Go(func() { f.simulate(ctx, pod.(*corev1.Pod)) }) }})
	check(f.b, err)
	runners.Go(func() { pods.RunWithContext(ctx) })
	return func() {
		stop()
		runners.Wait()
	}
}

func (f *fleet) simulate(ctx context.Context, pod *corev1.Pod) {
	var config protocol.Config
	env := pod.Spec.Containers[0].Env
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		Audiences: []string{protocol.Audience}, BoundObjectRef: &authenticationv1.BoundObjectReference{Kind: "Pod", APIVersion: "v1", Name: pod.Name, UID: pod.UID},
	}}
	err := errors.Join(json.Unmarshal([]byte(env[len(env)-1].Value), &config),
		f.SubResource("token").Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: "default"}}, request))
	config.TokenFile = filepath.Join(f.dir, pod.Name)
	gateway, dialErr := runnerclient.New(config, func(string, ...any) {}, func() {})
	err = errors.Join(err, dialErr, os.WriteFile(config.TokenFile, []byte(request.Status.Token), 0o600))
	for message := (protocol.Sync{}); err == nil; {
		var assignment *protocol.Assignment
		if assignment, err = gateway.Sync(ctx, message, func(content.Ref) {}); err == nil {
			message.Report = &protocol.Report{Progress: protocol.Progress{Attempt: assignment.Attempt}, Outcome: protocol.Succeeded}
		}
	}
	if !errors.Is(err, runnerclient.ErrDismissed) && ctx.Err() == nil {
		f.b.Error(err)
	}
}
