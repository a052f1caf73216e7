package runner

import (
	"context"
	"fmt"
	"time"
)

// cleanLimit bounds how long cleaning may hold up a report. It is meant for a disk that hangs, not for a node that is busy.
const cleanLimit = 15 * time.Second

// awaitSnapshot returns once the container's state is on record, and a step may change it.
func (r *runner) awaitSnapshot() {
	if r.container != nil {
		_, _ = r.container() // clean reports the error
	}
}

// clean removes what a step left outside the workspace, or says why the next step could tell
// that the pod was used.
func (r *runner) clean() error {
	ctx, cancel := context.WithTimeoutCause(r.shutdown.running, cleanLimit,
		fmt.Errorf("it could not be cleaned within %v", cleanLimit))
	defer cancel()
	_, err := untilDone(ctx, func() (struct{}, error) {
		if err := r.cleanContainer(ctx); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, r.layout.reset()
	})
	return err
}

func (r *runner) cleanContainer(ctx context.Context) error {
	if r.container == nil {
		return nil
	}
	container, err := r.container()
	if err != nil {
		return err
	}
	return container.Clean(ctx)
}
