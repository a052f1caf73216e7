package view

import (
	"cmp"
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// Session keeps one run's journal up to date for someone who goes on looking at it. It is safe for
// concurrent use, and nothing that it returns changes afterwards.
type Session struct {
	source Source
	key    types.NamespacedName

	mu      sync.Mutex
	journal *Journal
	history *historyBuilder
	// owner is the object for which the journal was loaded, and damage what that met.
	owner  types.UID
	damage error
}

// Session returns a Session that has read nothing yet.
func (s Source) Session(key types.NamespacedName) *Session { return &Session{source: s, key: key} }

// refresh brings the journal up to date, and returns the run unless that was deleted.
func (s *Session) refresh(ctx context.Context) (*v1alpha1.WorkflowRun, error) {
	// Beyond this many new checkpoints, one list is quicker than a read of each.
	const farBehind = 300
	run, err := s.source.Get(ctx, s.key)
	if err != nil {
		return nil, err
	}
	object := cmp.Or(run, &v1alpha1.WorkflowRun{})
	head := cmp.Or(object.Status.Head, &v1alpha1.Head{}).Sequence
	current := s.journal != nil && s.damage == nil && s.owner == object.UID && head < s.journal.chain.Head.Sequence+farBehind &&
		s.journal.catchUp(ctx) == nil && head <= s.journal.chain.Head.Sequence
	if !current {
		s.journal, s.history = nil, newHistoryBuilder()
		loaded, err := s.source.load(ctx, s.key, s.history.observe)
		if err != nil && !journal.IsDamage(err) {
			return nil, err
		}
		s.journal, s.owner, s.damage = loaded, object.UID, err
	}
	return run, nil
}

// with calls use on a journal that is up to date, under the lock.
func (s *Session) with(ctx context.Context, use func(run *v1alpha1.WorkflowRun) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	run, err := s.refresh(ctx)
	if err != nil {
		return err
	}
	return use(run)
}
