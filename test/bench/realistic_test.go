//go:build e2e

package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// buildImage defines a shell function that puts the image real-NAME:1 on the node, unless it is there.
const buildImage = `
		build() { # NAME PROGRAMS FOLDERS
			! hack/cluster exec ctr -n k8s.io images ls -q | grep -q "/real-$1:1$" || return 0
			root=$(mktemp -d); chmod 755 "$root"; mkdir -p "$root"/{bin,etc,opt,root,usr/bin}; install -d -m 1777 "$root"/{tmp,var/tmp}
			cp "$(command -v busybox)" "$root/bin"; "$root/bin/busybox" --install "$root/bin"
			echo root:x:0:0::/root:/bin/sh > "$root/etc/passwd"; cp /etc/skel/.profile "$root/root"
			cp -rL --parents -t "$root" $3; cp -L $2 "$root/usr/bin"
			{ ldd $2 || :; } | { grep -o '/[^ ]* (' || :; } | tr -d ' (' | sort -u | xargs -r cp -L --parents -t "$root"
			hack/cluster image "real-$1:1" "$root"; rm -r "$root"
		}
`

// realImages puts three images with this machine's programs on the node, and returns their names. Each has a
// home with files, a shell, and one of git, Perl and Go.
func realImages(b *testing.B) []string {
	shell(b, buildImage+`
		build git "$(command -v git)" /usr/share/git-core
		build perl "$(command -v perl)" /usr/share/perl5
		build go "$(go env GOROOT)/bin/gofmt" "$(go env GOROOT)"`)
	return []string{"real-git:1", "real-perl:1", "real-go:1"}
}

// busyboxImages are three names of one image, which Reprise takes for three images.
var busyboxImages = []string{image, "library/" + image, "docker.io/library/" + image}

// forImages runs a benchmark with busybox, and with real images.
func forImages(b *testing.B, run func(b *testing.B, images []string)) {
	b.Run("busybox", func(b *testing.B) { run(b, busyboxImages) })
	b.Run("real", func(b *testing.B) { run(b, realImages(b)) })
}

// timeOurs returns the seconds of each round's run, less those that its commands sleep. It also reports how long the
// pods that a run has started ahead were there without work.
func (c cluster) timeOurs(asleep float64, makeRun func(namespace string) *v1alpha1.WorkflowRun) (seconds []float64) {
	before := c.aheadSeconds()
	for c.b.Loop() {
		c.within(func(namespace string) { seconds = append(seconds, c.timeNew(makeRun(namespace))-asleep) })
	}
	c.b.ReportMetric((c.aheadSeconds()-before)/float64(c.b.N), "pod-s-ahead")
	return seconds
}

// timeNew times a run under a new name, so that the manager does not know how long its steps take.
func (c cluster) timeNew(run *v1alpha1.WorkflowRun) float64 {
	c.quiet(run.Namespace)
	run.Name = fmt.Sprint("run-", rand.Int())
	return timed(func() { c.mustRun(run, v1alpha1.PhaseSucceeded) })
}

func (c cluster) aheadSeconds() float64 {
	return c.number(`pod=$(kubectl -n reprise-system get pods --sort-by .metadata.creationTimestamp -o name | tail -n 1)
		kubectl get --raw "/api/v1/namespaces/reprise-system/pods/${pod#pod/}:8080/proxy/metrics" |
		awk '/^reprise_ahead_pod_seconds_total/ {sum += $2} END {print sum + 0}'`)
}

func (c cluster) barePod(namespace, image, script string) error {
	step := container("step", script)
	step.Image = image
	_, err := c.pod(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("pod-", rand.Int())}, Spec: corev1.PodSpec{Containers: []corev1.Container{step}}})
	return err
}

// BenchmarkMixed times nine steps in a row, in three images by turns. Each writes outside its workspace and
// sleeps for three seconds. The figures are the time beyond those 27 seconds.
func BenchmarkMixed(b *testing.B) {
	const steps, sleep, script = 9, 3, "touch /bin/trace; sleep 3"
	forImages(b, func(b *testing.B, images []string) {
		c := local(b)
		bare := c.timeBare(func(namespace string) {
			for i := range steps {
				check(b, c.barePod(namespace, images[i%len(images)], script))
			}
		})
		ours := c.timeOurs(steps*sleep, func(namespace string) *v1alpha1.WorkflowRun {
			run := row(namespace, "", steps, script)
			for i := range run.Spec.Steps {
				run.Spec.Steps[i].Image = images[i%len(images)]
			}
			return run
		})
		reportRounds(b, ours, bare-steps*sleep)
	})
}

// BenchmarkWide times 60 steps at once that sleep for five seconds.
func BenchmarkWide(b *testing.B) {
	const steps, script = 60, "sleep 5"
	forImages(b, func(b *testing.B, images []string) {
		c := local(b)
		bare := c.timeBare(func(namespace string) {
			var pods errgroup.Group
			for range steps {
				pods.Go(func() error { return c.barePod(namespace, images[0], script) })
			}
			check(b, pods.Wait())
		})
		reportRounds(b, c.timeOurs(0, func(namespace string) *v1alpha1.WorkflowRun {
			run := row(namespace, "", steps, script)
			for i := range run.Spec.Steps {
				run.Spec.Steps[i].Image, run.Spec.Steps[i].Needs = images[0], []string{}
			}
			return run
		}), bare)
	})
}

// BenchmarkGap times the way from the end of a three-second command to the start of the next in another
// image, with the Go toolchain as the workspace. It takes the median of a run's gaps, against one bare pod.
func BenchmarkGap(b *testing.B) {
	const steps, barePods = 6, 3
	c, images := local(b), realImages(b)
	var gaps []float64
	// One bare pod takes anything up to a second more than another, by where it falls in the kubelet's tick.
	bare := c.timeBare(func(namespace string) {
		for range barePods {
			check(b, c.barePod(namespace, images[0], "true"))
		}
	})
	for b.Loop() {
		c.within(func(namespace string) {
			run := row(namespace, fmt.Sprint("run-", time.Now().UnixNano()), steps, uptime+"; echo $REPRISE_STEP >> VERSION; sleep 3; "+uptime)
			for i := range run.Spec.Steps {
				run.Spec.Steps[i].Image = images[(i+2)%len(images)]
			}
			run.Spec.Steps[0].Run = "cp -r " + shell(b, "go env GOROOT") + "/. ."
			c.mustRun(run, v1alpha1.PhaseSucceeded)
			log := func(step int) string {
				return fmt.Sprintf("kubectl reprise logs %s step-%d -n %s", run.Name, step, namespace)
			}
			for i := 2; i < steps; i++ {
				gaps = append(gaps, c.number(log(i)+" | sed -n 1p")-c.number(log(i-1)+" | sed -n 2p"))
			}
		})
	}
	slices.Sort(gaps)
	b.Logf("%.2f", gaps)
	reportShare(b, gaps[len(gaps)/2], bare/barePods)
}

// BenchmarkOwnWork times what a probe, an anchor that is read three times and a required hook add to two steps of two
// seconds, the second an effect. The anchor and the hook have another image, and no pod can be reused.
func BenchmarkOwnWork(b *testing.B) {
	for name, ahead := range map[string]bool{"ahead": true, "not ahead": false} {
		b.Run(name, func(b *testing.B) {
			c, images := local(b), realImages(b)
			var added []float64
			for b.Loop() {
				c.within(func(namespace string) {
					run := row(namespace, "", 2, "sleep 2")
					run.Spec.Defaults = &v1alpha1.Settings{Image: images[0], Pod: &v1alpha1.Pod{Reuse: new(false), StartAhead: &ahead}}
					run.Spec.Steps[1].Effect = true
					plain := c.timeNew(run.DeepCopy())
					check(b, yaml.Unmarshal(fmt.Appendf(nil, `
anchors: [{name: schema, read: echo 1, image: %q}]
hooks: [{name: tell, events: [succeeded], required: true, run: "true", image: %q}]`, images[1], images[1]), &run.Spec))
					run.Spec.Defaults.Requires = []string{"git"}
					added = append(added, c.timeNew(run)-plain)
				})
			}
			reportRounds(b, added, c.timeBareOnce(works[0].shape))
		})
	}
}
