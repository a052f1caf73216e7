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

// timeOurs returns the mean seconds of a run that makeRun gives.
func (c cluster) timeOurs(makeRun func(namespace string) *v1alpha1.WorkflowRun) (seconds float64) {
	for c.b.Loop() {
		c.within(func(namespace string) {
			c.quiet(namespace)
			run := makeRun(namespace)
			run.Name = fmt.Sprint("run-", rand.Int()) // so that no run knows how long its steps take
			seconds += timed(func() { c.mustRun(run, v1alpha1.PhaseSucceeded) })
		})
	}
	return seconds / float64(c.b.N)
}

func (c cluster) barePod(namespace, image, script string) error {
	step := container("step", script)
	step.Image = image
	_, err := c.pod(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("pod-", rand.Int())}, Spec: corev1.PodSpec{Containers: []corev1.Container{step}}})
	return err
}

func reportShare(b *testing.B, ours, bare float64) {
	b.ReportMetric(ours, "s")
	b.ReportMetric(bare, "s-bare")
	b.ReportMetric(ours/bare, "of-bare")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkMixed times nine steps in a row, in three images by turns. Each writes outside its workspace and
// sleeps for three seconds. The figures are the time beyond those 27 seconds.
func BenchmarkMixed(b *testing.B) {
	const steps, sleep, script = 9, 3, "touch /bin/trace; sleep 3"
	forImages(b, func(b *testing.B, images []string) {
		c := local(b)
		var bare float64
		c.within(func(namespace string) {
			for i := range steps {
				bare += timed(func() { check(b, c.barePod(namespace, images[i%len(images)], script)) })
			}
		})
		ours := c.timeOurs(func(namespace string) *v1alpha1.WorkflowRun {
			run := row(namespace, "", steps, script)
			for i := range run.Spec.Steps {
				run.Spec.Steps[i].Image = images[i%len(images)]
			}
			return run
		})
		reportShare(b, ours-steps*sleep, bare-steps*sleep)
	})
}

// BenchmarkWide times 60 steps at once that sleep for five seconds.
func BenchmarkWide(b *testing.B) {
	const steps, script = 60, "sleep 5"
	forImages(b, func(b *testing.B, images []string) {
		c := local(b)
		var bare float64
		c.within(func(namespace string) {
			var pods errgroup.Group
			bare = timed(func() {
				for range steps {
					pods.Go(func() error { return c.barePod(namespace, images[0], script) })
				}
				check(b, pods.Wait())
			})
		})
		reportShare(b, c.timeOurs(func(namespace string) *v1alpha1.WorkflowRun {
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
	const steps = 6
	c, images := local(b), realImages(b)
	var gaps []float64
	var bare float64
	for b.Loop() {
		c.within(func(namespace string) {
			bare += timed(func() { check(b, c.barePod(namespace, images[0], "true")) })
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
	reportShare(b, gaps[len(gaps)/2], bare/float64(b.N))
}
