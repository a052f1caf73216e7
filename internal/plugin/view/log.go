package view

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

const (
	followInterval = 500 * time.Millisecond
	// outageTimeout lets a follower outlast a restart of the manager, as the step itself does.
	outageTimeout = 2 * time.Minute
)

// Await is Find for an attempt that may not have started. It waits for as long as one still can.
func (s Source) Await(ctx context.Context, j *Journal, selector Selector) (attempt *record.Attempt, found Selector, err error) {
	err = s.follow(ctx, j, func(ctx context.Context, live bool) (done bool, err error) {
		if err := j.catchUp(ctx); err != nil {
			return false, err
		}
		attempt, found, err = j.Find(selector)
		if _, early := errors.AsType[notStartedError](err); early && live && j.State.Outcome == nil {
			return false, nil
		}
		return true, err
	})
	return attempt, found, err
}

// WriteLog writes an attempt's log as far as it goes.
func (j *Journal) WriteLog(ctx context.Context, attempt *record.Attempt, to io.Writer) error {
	_, err := (&logCursor{reader: j.logReader(attempt), to: to}).advance(ctx, false)
	return err
}

// FollowLog writes an attempt's log as it grows, until the attempt ends.
func (s Source) FollowLog(ctx context.Context, j *Journal, attempt *record.Attempt, to io.Writer) error {
	return s.follow(ctx, j, (&logCursor{reader: j.logReader(attempt), to: to}).advance)
}

// follow calls step at intervals until it is done. live says that the run exists: a deleted run's
// journal stands still, whatever was running.
func (s Source) follow(ctx context.Context, j *Journal, step func(ctx context.Context, live bool) (done bool, err error)) error {
	worked := time.Now()
	return wait.PollUntilContextCancel(ctx, followInterval, true, func(ctx context.Context) (done bool, err error) {
		run := v1alpha1.RunMetadata()
		if err = s.API.Get(ctx, j.chain.Run, run); err == nil || apierrors.IsNotFound(err) {
			done, err = step(ctx, err == nil)
		}
		if err == nil {
			worked = time.Now()
		} else if !done && isTransient(err) && time.Since(worked) < outageTimeout {
			return false, nil
		}
		return done, err
	})
}

func isTransient(err error) bool {
	return !content.IsDamage(err) && !journal.IsDamage(err) && !apierrors.IsForbidden(err) && !apierrors.IsUnauthorized(err) &&
		!apierrors.IsNotFound(err)
}

// logCursor writes each byte of a log once. A follower of a long log gets more of it than is kept.
type logCursor struct {
	reader *LogReader
	to     io.Writer
	// pastHead counts the bytes after the log's head that have been written, or said to be left out.
	pastHead int64
}

// advance writes what is new. It reports whether that was all, or the writer has failed.
func (c *logCursor) advance(ctx context.Context, more bool) (done bool, err error) {
	part, err := c.reader.Next(ctx)
	if err != nil {
		return false, err
	}
	err = c.write(part)
	return part.Last || !more || err != nil, err
}

func (c *logCursor) write(part LogPart) error {
	gap, tail := protocol.CutLogGap(part.Ending)
	missed := gap
	if c.pastHead > 0 {
		missed = protocol.LogGap{Bytes: gap.Bytes - c.pastHead}
	}
	unwritten := tail[min(max(0, -missed.Bytes), int64(len(tail))):]
	c.pastHead = max(c.pastHead, gap.Bytes+int64(len(tail)))
	_, err := c.to.Write(slices.Concat(part.Head, missed.Marker(), unwritten))
	return err
}
