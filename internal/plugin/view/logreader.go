package view

import (
	"context"
	"fmt"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// endingInterval is how often the ending of a live log is read, which is large and changes seldom.
const endingInterval = 3 * time.Second

// LogPart is what has changed in a log.
type LogPart struct {
	// Head follows the Head of the part before.
	Head []byte
	// Ending is all that follows the first protocol.LogHeadSize bytes. Unless it is empty, it replaces the one before.
	Ending []byte
	// Last says that the log is complete.
	Last bool
}

// LogReader reads an attempt's log as it grows, from the streamed parts or from the whole.
type LogReader struct {
	store   *remote.Store
	attempt *record.Attempt
	// end is the attempt's, as far as is known. checkEnd looks for it in the journal.
	end      *record.Ended
	checkEnd func(context.Context) (*record.Ended, error)

	headRead     int64
	endingReadAt time.Time
}

func (j *Journal) logReader(attempt *record.Attempt) *LogReader {
	return &LogReader{store: j.Store, attempt: attempt, end: attempt.End, checkEnd: func(ctx context.Context) (*record.Ended, error) {
		err := j.catchUp(ctx)
		return attempt.End, err
	}}
}

// Log returns a reader at the start of an attempt's log, and the Selector that names the attempt in full.
// The reader does not hold the session up while it waits for the gateway.
func (s *Session) Log(ctx context.Context, selector Selector) (reader *LogReader, found Selector, err error) {
	err = s.with(ctx, func(*v1alpha1.WorkflowRun) (err error) {
		var attempt *record.Attempt
		if attempt, found, err = s.journal.Find(selector); err != nil {
			return err
		}
		reader = s.journal.logReader(attempt)
		reader.checkEnd = func(ctx context.Context) (end *record.Ended, err error) {
			err = s.with(ctx, func(*v1alpha1.WorkflowRun) error {
				end = attempt.End
				return nil
			})
			return end, err
		}
		return nil
	})
	return reader, found, err
}

// LogKey is equal for the readers of one log in one Session.
type LogKey struct{ attempt *record.Attempt }

// Key identifies the log.
func (r *LogReader) Key() LogKey { return LogKey{r.attempt} }

// Next returns what has changed since the last call.
func (r *LogReader) Next(ctx context.Context) (LogPart, error) {
	if r.end == nil {
		if time.Since(r.endingReadAt) < endingInterval {
			return LogPart{}, nil
		}
		streamed, err := r.store.ReadLog(ctx, r.attempt.ID, r.headRead)
		if err != nil {
			return LogPart{}, err
		}
		// The parts are deleted after the end is journalled, so they were whole if it still is not.
		if r.end, err = r.checkEnd(ctx); err != nil {
			return LogPart{}, err
		} else if r.end == nil {
			return r.split(streamed), nil
		}
	}
	rest, err := r.rest(ctx)
	if err != nil {
		return LogPart{}, fmt.Errorf("reading the log: %w", err)
	}
	return r.split(rest), nil
}

func (r *LogReader) rest(ctx context.Context) ([]byte, error) {
	if r.end.Log.Size() == 0 {
		// A pod that died sent no report, and its parts are all there is.
		return r.store.ReadLog(ctx, r.attempt.ID, r.headRead)
	}
	whole, err := r.end.Log.Bytes(ctx, r.store)
	return whole[min(r.headRead, int64(len(whole))):], err
}

func (r *LogReader) split(unread []byte) LogPart {
	inHead := min(int64(len(unread)), protocol.LogHeadSize-r.headRead)
	if r.headRead += inHead; inHead < int64(len(unread)) {
		r.endingReadAt = time.Now()
	}
	return LogPart{Head: unread[:inHead], Ending: unread[inHead:], Last: r.end != nil}
}
