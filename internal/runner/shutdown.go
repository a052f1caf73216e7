package runner

import (
	"cmp"
	"context"
	"errors"
	"time"
)

const (
	// defaultGrace is that of Kubernetes.
	defaultGrace = 30 * time.Second
	// maxReportTime is the most of the grace period that is kept free for the report.
	maxReportTime = 5 * time.Second
)

var errOutOfTime = errors.New("the pod's grace period ran out")

// shutdown shares out the pod's grace period: half for the command to end, the last fifth for the
// report, and what lies between for the files.
type shutdown struct {
	// running ends when the pod is told to stop, or when begin is called.
	running context.Context
	begin   func()
	// saving ends when only the time for the report is left.
	saving context.Context
	// termGrace is the time that the command has between SIGTERM and SIGKILL.
	termGrace time.Duration
}

func newShutdown(ctx context.Context, grace time.Duration) *shutdown {
	grace = cmp.Or(grace, defaultGrace)
	running, begin := context.WithCancel(ctx)
	saving, giveUp := context.WithCancelCause(context.WithoutCancel(ctx))
	context.AfterFunc(running, func() {
		time.Sleep(grace - min(grace/5, maxReportTime))
		giveUp(errOutOfTime)
	})
	return &shutdown{running: running, begin: begin, saving: saving, termGrace: grace / 2}
}

func (s *shutdown) begun() bool { return s.running.Err() != nil }
