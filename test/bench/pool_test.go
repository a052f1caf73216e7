//go:build e2e

package bench

import (
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// BenchmarkPool times the four kinds of trivial work with a full pool, which has a pod for each that the work asks for.
// Bare pods are timed once, with busybox. The real image is that of the Go toolchain.
func BenchmarkPool(b *testing.B) {
	forImages(b, func(b *testing.B, images []string) {
		for _, w := range works[:4] {
			w.step = func(_ int, step *v1alpha1.Step) { step.Image = images[len(images)-1] }
			b.Run(w.name, func(b *testing.B) {
				c := local(b)
				bare := c.timeBareOnce(w.shape)
				seconds := c.timeWithPool(w, images[len(images)-1])
				slices.Sort(seconds)
				b.Log(seconds)
				reportShare(b, seconds[len(seconds)/2], bare)
			})
		}
	})
}

func (c cluster) timeWithPool(w work, image string) (seconds []float64) {
	size := w.runs
	if w.parallel {
		size *= 4
	}
	for c.b.Loop() {
		c.within(func(namespace string) {
			pool := &v1alpha1.RunnerPool{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "pool"},
				Spec:       v1alpha1.RunnerPoolSpec{Size: int32(size), Defaults: v1alpha1.Settings{Image: image}},
			}
			_, err := createAndAwait(c, pool, &v1alpha1.RunnerPoolList{}, func(pool *v1alpha1.RunnerPool) bool { return pool.Status.Reason == v1alpha1.PoolFull })
			check(c.b, err)
			time.Sleep(2 * time.Second) // the kubelet goes on looking at pods for a tick or two after their start
			seconds = append(seconds, timed(func() { check(c.b, w.reprise(c, namespace)) }))
			check(c.b, client.IgnoreNotFound(c.Delete(c.b.Context(), pool)))
		})
	}
	return seconds
}
