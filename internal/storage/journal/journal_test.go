package journal

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
)

var run = types.NamespacedName{Namespace: "ns", Name: "run"}

// fixture is a journal of three checkpoints, the second of which has spilled.
type fixture struct {
	*WithT
	t       *testing.T
	api     client.Client
	blobs   *content.Memory
	journal *Journal
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{WithT: NewWithT(t), t: t, blobs: &content.Memory{}, journal: newJournal(run)}
	scheme := runtime.NewScheme()
	f.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	f.api = fake.NewClientBuilder().WithScheme(scheme).Build()
	f.Expect(f.append(f.journal, &record.Claimed{Owner: "owner"})).To(Succeed())
	f.Expect(f.append(f.journal, &record.Accepted{Workflow: &v1alpha1.Workflow{Pipeline: v1alpha1.Pipeline{Steps: []v1alpha1.Step{{Run: strings.Repeat(`"`, 200<<10)}}}}})).To(Succeed())
	f.Expect(f.append(f.journal, &record.Paused{ID: "a-1", Step: "a"})).To(Succeed())
	return f
}

func (f *fixture) append(journal *Journal, change record.Change) error {
	_, err := journal.Append(f.t.Context(), f.api, f.blobs, record.Commit{Time: time.Now(), Events: []record.Event{change.Event()}}, "summary")
	return err
}

func (f *fixture) load() (*Journal, *record.State, error) {
	return Source{API: f.api, Blobs: func(string) content.Reader { return f.blobs }}.Load(f.t.Context(), run, &f.journal.Head)
}

func (f *fixture) checkpoint(sequence int64) *v1alpha1.RunCheckpoint {
	checkpoint := &v1alpha1.RunCheckpoint{}
	f.Expect(f.api.Get(f.t.Context(), types.NamespacedName{Namespace: "ns", Name: Name("run", sequence)}, checkpoint)).To(Succeed())
	return checkpoint
}

func TestAChainLoadsAsItWasWritten(t *testing.T) {
	f := newFixture(t)
	journal, state, err := f.load()
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(journal).To(Equal(f.journal))
	f.Expect(state.Workflow.Steps[0].Run).To(HaveLen(200 << 10))
	f.Expect(state.Pause("a-1")).NotTo(BeNil())
	f.Expect(f.checkpoint(2).Spec.Events).To(BeEmpty())
}

func TestOnlyOneOfTwoWritersAppends(t *testing.T) {
	f := newFixture(t)
	rival := *f.journal
	f.Expect(f.append(f.journal, &record.Unpaused{ID: "a-1"})).To(Succeed())
	f.Expect(f.append(&rival, &record.Paused{ID: "b-1"})).To(MatchError(apierrors.IsAlreadyExists, "IsAlreadyExists"))
}

func TestDamageIsNamed(t *testing.T) {
	remove := func(sequence int64) func(*fixture) {
		return func(f *fixture) { f.Expect(f.api.Delete(f.t.Context(), f.checkpoint(sequence))).To(Succeed()) }
	}
	alter := func(sequence int64, rehash bool, change func(*v1alpha1.RunCheckpointSpec)) func(*fixture) {
		return func(f *fixture) {
			checkpoint := f.checkpoint(sequence)
			if change(&checkpoint.Spec); rehash {
				checkpoint.Spec.Digest = digest(&checkpoint.Spec)
			}
			f.Expect(f.api.Update(f.t.Context(), checkpoint)).To(Succeed())
		}
	}
	reword := func(spec *v1alpha1.RunCheckpointSpec) {
		spec.Events = strings.Replace(spec.Events, "owner\"}", "other\"}", 1) + " "
	}
	for want, damage := range map[string]func(*fixture){
		"run-000001 is missing":       remove(1),
		"run-000002 is missing":       remove(2),
		"run-000003 is missing":       remove(3),
		"run-000001 was altered":      alter(1, false, reword),
		"run-000002 does not follow":  alter(1, true, reword),
		"run-000003 is not the one":   alter(3, true, reword),
		"run-000003 has format 99":    alter(3, true, func(spec *v1alpha1.RunCheckpointSpec) { spec.Format = 99 }),
		"run-000002 cannot be read":   func(f *fixture) { f.blobs = &content.Memory{} },
		"attempt 9 is not running":    func(f *fixture) { f.Expect(f.append(f.journal, &record.Ended{Attempt: 9})).To(Succeed()) },
		"event 4 is of no known kind": func(f *fixture) { f.Expect(f.append(f.journal, (*record.Ended)(nil))).To(Succeed()) },
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t)
			damage(f)
			_, _, err := f.load()
			f.Expect(err).To(MatchError(IsDamage, "IsDamage"))
			f.Expect(err).To(MatchError(ContainSubstring(want)))
		})
	}
}

func TestAnAppendSetsDamageAsideForGood(t *testing.T) {
	for lost := int64(1); lost <= 3; lost++ {
		f := newFixture(t)
		kept := f.checkpoint(lost)
		f.Expect(f.api.Delete(t.Context(), kept)).To(Succeed())
		journal, _, err := f.load()
		f.Expect(err).To(MatchError(IsDamage, "IsDamage"))
		f.Expect(journal.Head.Sequence).To(Equal(lost - 1))
		f.Expect(f.append(journal, &record.Paused{ID: "after"})).To(Succeed())
		f.Expect(f.checkpoint(4).Spec.Skips).To(Equal(4 - lost))

		// Neither the old head nor the return of what was lost changes the chain.
		for range 2 {
			loaded, state, err := f.load()
			f.Expect(err).NotTo(HaveOccurred())
			f.Expect(loaded).To(Equal(journal))
			f.Expect(state.Pauses).To(ConsistOf(HaveField("ID", "after")))
			kept.ResourceVersion = ""
			f.Expect(client.IgnoreAlreadyExists(f.api.Create(t.Context(), kept))).To(Succeed())
		}
	}
}
