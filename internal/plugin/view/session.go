package view

import (
	"bytes"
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
	log    *openLog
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
		s.journal, s.log, s.history = nil, nil, newHistoryBuilder()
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

// LogWindow is a part of an attempt's log.
type LogWindow struct {
	Data []byte
	// Offset is where it starts, and Size the length of the log so far.
	Offset, Size int64
}

// openLog is the log that was last looked at, as far as it has been read.
type openLog struct {
	cursor logCursor
	read   bytes.Buffer
	whole  bool
}

// Log returns up to length bytes of an attempt's log from an offset, or its last ones if that is negative.
func (s *Session) Log(ctx context.Context, selector Selector, offset, length int64) (window LogWindow, err error) {
	err = s.with(ctx, func(*v1alpha1.WorkflowRun) error {
		attempt, _, err := s.journal.Find(selector)
		if err != nil {
			return err
		}
		if s.log == nil || s.log.cursor.attempt != attempt {
			s.log = &openLog{}
			s.log.cursor = logCursor{Journal: s.journal, attempt: attempt, to: &s.log.read}
		}
		if !s.log.whole {
			if s.log.whole, err = s.log.cursor.advance(ctx, true); err != nil {
				return err
			}
		}
		log := s.log.read.Bytes()
		if window.Size = int64(len(log)); offset < 0 {
			offset = max(0, window.Size-length)
		}
		window.Offset = min(offset, window.Size)
		window.Data = log[window.Offset:][:min(length, window.Size-window.Offset)]
		return nil
	})
	return window, err
}
