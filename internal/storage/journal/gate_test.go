package journal

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
)

var errTurnedBack = errors.New("turned back")

// upTo is a gate that turns back journals of more than that size.
func upTo(limit int64) Gate {
	return func(size int64) error {
		if size > limit {
			return errTurnedBack
		}
		return nil
	}
}

func TestALoadIsTurnedBackBeforeItReadsAnySpill(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.append(f.journal, &record.Accepted{Workflow: &v1alpha1.Workflow{Pipeline: v1alpha1.Pipeline{Steps: []v1alpha1.Step{{Run: string(make([]byte, 200<<10))}}}}})).To(Succeed())
	source := Source{
		API: f.api, Blobs: func(string) content.Reader { return f.blobs },
		BeforeSpill: func(sequence int64, _ content.Digest) { t.Errorf("the spill of checkpoint %d was read", sequence) },
	}
	_, _, err := source.Load(WithGate(t.Context(), upTo(1<<20)), run)
	f.Expect(err).To(MatchError(errTurnedBack))
}

func TestAKnownHeadTurnsALoadBackBeforeItListsAnything(t *testing.T) {
	_, _, err := Source{}.Load(WithGate(t.Context(), upTo(1<<20)), run, &v1alpha1.Head{Sequence: 20_000})
	NewWithT(t).Expect(err).To(MatchError(errTurnedBack))
}

func TestALoadedJournalIsVerifiedWithoutPassingTheGate(t *testing.T) {
	f := newFixture(t)
	source := Source{API: f.api, Blobs: func(string) content.Reader { return f.blobs }}
	f.Expect(source.Verify(WithGate(t.Context(), upTo(0)), f.journal)).To(Succeed())
}
