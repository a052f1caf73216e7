package audit_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
)

// slowStore times out once it has served the reads that it has left.
type slowStore struct {
	content.Memory
	left atomic.Int64
}

func (s *slowStore) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	if s.left.Add(-1) < 0 {
		return nil, context.DeadlineExceeded
	}
	return s.Memory.ReadRange(ctx, blob, offset, length)
}

func TestFullGoesOnAfterATimeout(t *testing.T) {
	store := &slowStore{}
	var subjects []audit.Subject
	for i := range 30 {
		ref, _ := store.Put(t.Context(), fmt.Append(nil, i))
		subjects = append(subjects, audit.Subject{Ref: ref})
	}
	var full audit.Full
	// The third call reads the last ten blobs. The fourth is a new audit, and starts from the first.
	for call, ends := range []bool{false, false, true, false} {
		store.left.Store(10)
		if _, err := full.Check(t.Context(), store, subjects); (err == nil) != ends {
			t.Fatalf("call %d: the error is %v", call+1, err)
		}
	}
}
