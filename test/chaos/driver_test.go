//go:build e2e

package chaos

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

//go:embed testdata/run.yaml
var runSpec []byte

const inFlight = 5

// driver is a careful user. It keeps runs in flight, applies again those that a restore has taken
// away, and answers pauses as the runbook says.
type driver struct {
	*world
	spec v1alpha1.WorkflowRunSpec
	// closed says that no new run is to begin.
	closed atomic.Bool
	// restores counts those of etcd. What was seen before one may be true no more.
	restores atomic.Int64
	// given holds the pause that each resume was for, by its note.
	given map[string]v1alpha1.Pause

	mu   sync.Mutex
	seen []sighting
}

type sighting struct {
	run      *v1alpha1.WorkflowRun
	restores int64
}

func newDriver(w *world) *driver {
	d := &driver{world: w, given: map[string]v1alpha1.Pause{}}
	Expect(yaml.UnmarshalStrict(runSpec, &d.spec)).To(Succeed())
	d.spec.Defaults.Pod.Volumes = []corev1.Volume{{
		Name: "witness", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: w.witness.dir}},
	}}
	return d
}

func (d *driver) names() (names []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, s := range d.seen {
		names = append(names, s.run.Name)
	}
	return names
}

// unfinished returns the runs that are not known to have succeeded, as they were last seen.
func (d *driver) unfinished() (runs []*v1alpha1.WorkflowRun) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, s := range d.seen {
		if s.run.Status.Phase != v1alpha1.PhaseSucceeded || s.restores != d.restores.Load() {
			runs = append(runs, s.run)
		}
	}
	return runs
}

func (d *driver) see(s sighting) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := slices.IndexFunc(d.seen, func(old sighting) bool { return old.run.Name == s.run.Name }); i >= 0 {
		d.seen[i] = s
	} else {
		d.seen = append(d.seen, s)
	}
}

func (d *driver) manifest(name string) *v1alpha1.WorkflowRun {
	return &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: d.namespace, Name: name}, Spec: *d.spec.DeepCopy()}
}

// drive passes over errors of the API server, which the faults cause, and tries again in its next round.
func (d *driver) drive(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(500 * time.Millisecond) {
		for _, run := range d.unfinished() {
			_ = d.tend(ctx, client.ObjectKeyFromObject(run))
		}
		if len(d.unfinished()) < inFlight && !d.closed.Load() {
			d.see(sighting{run: d.manifest(fmt.Sprint("run-", len(d.names())+1))})
		}
	}
}

func (d *driver) tend(ctx context.Context, key types.NamespacedName) error {
	run, restores := &v1alpha1.WorkflowRun{}, d.restores.Load()
	if err := d.api.Get(ctx, key, run); apierrors.IsNotFound(err) {
		return d.api.Create(ctx, d.manifest(key.Name))
	} else if err != nil {
		return err
	}
	d.see(sighting{run.DeepCopy(), restores})
	if run.Status.ObservedGeneration != run.Generation {
		return nil
	}
	for _, pause := range run.Status.Pauses {
		answered := slices.ContainsFunc(run.Spec.Resume, func(entry v1alpha1.Resume) bool { return entry.Pause == pause.ID })
		if !answered && d.processesGone(ctx, run.Name, pause) {
			entry := d.answer(run, pause)
			entry.Pause, entry.Note = pause.ID, fmt.Sprint("resume ", len(d.given)+1)
			d.given[entry.Note] = pause
			patch := fmt.Appendf(nil, `{"spec":{"resume":[%s]}}`, rig.JSON(entry))
			return d.api.Patch(ctx, run, client.RawPatch(types.MergePatchType, patch))
		}
	}
	return nil
}

// processesGone makes sure of what Reprise cannot: that nothing runs in a pod that has been
// deleted, and that an effect is over before it is judged.
func (d *driver) processesGone(ctx context.Context, run string, pause v1alpha1.Pause) bool {
	return !slices.ContainsFunc(d.witness.living(), func(e *execution) bool {
		pod := &corev1.Pod{}
		return e.run == run && (pause.Reason == v1alpha1.ReasonUnconfirmed ||
			d.api.Get(ctx, types.NamespacedName{Namespace: d.namespace, Name: e.pod}, pod) != nil || pod.DeletionTimestamp != nil)
	})
}

func (d *driver) answer(run *v1alpha1.WorkflowRun, pause v1alpha1.Pause) v1alpha1.Resume {
	switch {
	case pause.Reason == v1alpha1.ReasonInterrupted:
	case pause.Reason == v1alpha1.ReasonUnconfirmed:
		if slices.ContainsFunc(d.witness.of(run.Name), func(e *execution) bool { return e.task == pause.Step && e.affected }) {
			return v1alpha1.Resume{Import: &v1alpha1.Import{Source: "the witness"}}
		}
		return v1alpha1.Resume{Repeat: []string{pause.Step}}
	case pause.Reason == v1alpha1.ReasonQuarantined && strings.Contains(pause.Message, "checkpoints cannot be used"):
		return v1alpha1.Resume{From: pause.Commands[0].Resume.From}
	default:
		d.Errorf("%s paused as no fault should make it: %s: %s", run.Name, pause.Reason, pause.Message)
	}
	return v1alpha1.Resume{}
}
