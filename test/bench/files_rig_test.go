//go:build e2e

package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/test/rig"
	"github.com/reprise-dev/reprise/test/seaweed"
)

func filesTimed(b *testing.B, script string, args ...string) time.Duration {
	began := time.Now()
	shell(b, script, args...)
	return time.Since(began)
}

// filesFigures holds the measurements of each unit, and reports their median.
type filesFigures map[string][]float64

func (f filesFigures) add(unit string, value float64) { f[unit] = append(f[unit], value) }

func (f filesFigures) against(what string, ours, baseline time.Duration) {
	f.add("s-"+what, ours.Seconds())
	f.add("x-"+what, ours.Seconds()/baseline.Seconds())
}

func (f filesFigures) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for unit, values := range f {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}

// filesResult is a run that has succeeded. Its steps have left files in marks, a folder of this
// machine, whose times are on the same clock as the journal's.
type filesResult struct {
	b     *testing.B
	marks string
	state *record.State
}

// filesRun runs steps in a row, with the folder source at /source, and deletes all that they stored.
func filesRun(b *testing.B, image, source string, steps ...v1alpha1.Step) filesResult {
	api := local(b)
	result := filesResult{b: b, marks: b.TempDir()}
	run := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: "default", GenerateName: "files-"}}
	defaults := &v1alpha1.Settings{Image: image, Pod: &v1alpha1.Pod{}}
	for _, volume := range [][2]string{{"marks", result.marks}, {"source", source}} {
		name, path := volume[0], volume[1]
		defaults.VolumeMounts = append(defaults.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: "/" + name})
		defaults.Pod.Volumes = append(defaults.Pod.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: path}}})
	}
	run.Spec.Defaults = defaults
	for _, step := range steps {
		step.Run = fmt.Sprintf(": > /marks/%[1]s.began\n%[2]s\ngrep VmHWM /proc/1/status > /marks/%[1]s.ended", step.Name, step.Run)
		run.Spec.Steps = append(run.Spec.Steps, step)
	}
	check(b, api.Create(b.Context(), run))
	defer shell(b, `kubectl -n default patch wfr "$1" --type merge -p '{"spec": {"clean": true}}'; kubectl -n default wait wfr "$1" --for delete --timeout 2m`, run.Name)
	check(b, wait.PollUntilContextTimeout(b.Context(), 500*time.Millisecond, 10*time.Minute, false, func(ctx context.Context) (bool, error) {
		err := api.Get(ctx, client.ObjectKeyFromObject(run), run)
		if run.Status.Phase == v1alpha1.PhasePaused {
			err = errors.New(rig.Message(run.Status))
		}
		return run.Status.Phase == v1alpha1.PhaseSucceeded, err
	}))

	// A journal of so few steps needs nothing of the store.
	journals := journal.Source{API: api, Blobs: func(string) content.Reader { return &content.Memory{} }}
	_, state, err := journals.Load(b.Context(), client.ObjectKeyFromObject(run), nil)
	check(b, err)
	result.state = state
	return result
}

func (r filesResult) attempt(step string) *record.Attempt {
	attempts := r.state.Step(step).Attempts
	if len(attempts) != 1 {
		r.b.Fatalf("%s took %d attempts", step, len(attempts))
	}
	return attempts[0]
}

func (r filesResult) moment(mark string) time.Time {
	info, err := os.Stat(filepath.Join(r.marks, mark))
	check(r.b, err)
	return info.ModTime()
}

const filesRepeats = 4

func filesRepeat(name, script string) (steps []v1alpha1.Step) {
	for i := range filesRepeats {
		steps = append(steps, v1alpha1.Step{Name: fmt.Sprint(name, i), Run: script})
	}
	return steps
}

// handOver returns the median time from one command's end to the next one's start, among repeated steps.
func (r filesResult) handOver(name string) time.Duration {
	var gaps []time.Duration
	for i := 1; i < filesRepeats; i++ {
		gaps = append(gaps, r.moment(fmt.Sprint(name, i, ".began")).Sub(r.moment(fmt.Sprint(name, i-1, ".ended"))))
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2]
}

// runnerPeak returns the most memory, in MiB, that a runner had held by the end of a command.
func (r filesResult) runnerPeak() float64 {
	return filesMiB(r.b, shell(r.b, `sort -nk2 "$1"/*.ended | tail -n 1`, r.marks))
}

// filesWatchManager returns a function that gives the manager's peak memory from now on, in MiB.
func filesWatchManager(b *testing.B) func() float64 {
	process := "/proc/" + shell(b, `hack/cluster exec pgrep -n '^manager(-buckets)?$'`)
	shell(b, `echo 5 | hack/cluster exec tee "$1/clear_refs"`, process)
	return func() float64 { return filesMiB(b, shell(b, `hack/cluster exec grep VmHWM "$1/status"`, process)) }
}

func filesMiB(b *testing.B, line string) float64 {
	var kiB float64
	_, err := fmt.Sscanf(line, "VmHWM: %f kB", &kiB)
	check(b, err)
	return kiB / 1024
}

// filesUseS3 moves the manager to an S3 server on the node until the benchmark ends.
func filesUseS3(b *testing.B) {
	b.Setenv("WEED", shell(b, "hack/seaweed"))
	server, err := seaweed.Start(b.Context(), "10.244.0.1", b.TempDir(), shell(b, `echo "$PWD/hack/cluster"`), "exec")
	check(b, err)
	b.Cleanup(server.Stop)
	const upgrade = `helm upgrade reprise charts/reprise -n reprise-system --reuse-values --force-conflicts --wait --timeout 3m "$@"`
	b.Cleanup(func() { shell(b, upgrade, "--set", "storage.url=", "--set-json", "env=[]") })
	var env []string
	for name, value := range seaweed.Env {
		env = append(env, fmt.Sprintf(`{"name": %q, "value": %q}`, name, value))
	}
	shell(b, upgrade, "--set-literal", "storage.url="+server.URL("tests/bench"), "--set-json", "env=["+strings.Join(env, ",")+"]")
	// A new server takes some seconds to accept its first large object.
	filesRun(b, image, b.TempDir(), v1alpha1.Step{Name: "first", Run: "head -c 16000000 /dev/urandom > file"})
}

// filesLoadImage makes an image of busybox and the files in root, until the benchmark ends.
func filesLoadImage(b *testing.B, name, root string) {
	shell(b, `install -D "$(command -v busybox)" "$2/bin/busybox"; "$2/bin/busybox" --install "$2/bin"; hack/cluster image "$1" "$2"`, name, root)
	b.Cleanup(func() {
		// The runtime gives an image a second name, and keeps its files while either is left.
		shell(b, `
			images() { hack/cluster exec ctr -n k8s.io images "$@"; }
			digest=$(images ls "name==docker.io/$1" | awk 'NR == 2 {print $3}')
			images rm --sync $(images ls -q "target.digest==$digest")`, name)
	})
}
