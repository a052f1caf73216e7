package runner

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// gitLocks matches the lock files of a git that is at work. In a save they would make git fail in the attempt that continues from it.
const gitLocks = "**/.git/**/*.lock"

// saveWhileRunning returns once the workspace and the kept part of $HOME are saved and journalled. chosen
// says that the step asked for it. The lock is held to the end, so that an older save cannot overtake this one.
func (a *attempt) saveWhileRunning(ctx context.Context, chosen bool) error {
	if a.assignment.DiscardFiles && len(a.keptHome) == 0 {
		return nil
	}
	_, err := untilDone(ctx, func() (struct{}, error) {
		a.saveLock.Lock()
		defer a.saveLock.Unlock()
		snapshot, err := a.snapshot(ctx)
		if err != nil {
			return struct{}{}, fmt.Errorf("the files could not be saved: %w", err)
		}
		return struct{}{}, a.progress.saved(ctx, snapshot, chosen)
	})
	return err
}

// snapshot saves $HOME first, so that a session never remembers an edit which the files lack.
func (a *attempt) snapshot(ctx context.Context) (snapshot protocol.Snapshot, err error) {
	if snapshot.Home, err = a.saveHome(ctx); err != nil || a.assignment.DiscardFiles {
		return snapshot, err
	}
	tree, err := a.save(ctx, gitLocks)
	if err != nil {
		return snapshot, err
	}
	files, err := a.gitGuard.ReleaseIn(ctx, a.gateway, tree.whole, a.assignment.Files)
	snapshot.Files = &files
	return snapshot, err
}

// savePeriodically saves at the step's interval until ctx ends. A save that fails does not stop the command.
func (a *attempt) savePeriodically(ctx context.Context) {
	if a.assignment.SaveEvery <= 0 {
		return
	}
	failing := false
	every(ctx, a.assignment.SaveEvery, func(ctx context.Context) {
		began := time.Now()
		err := a.saveWhileRunning(ctx, false)
		if err != nil && !failing && ctx.Err() == nil {
			a.logRemark("saveEvery: " + err.Error())
		}
		failing = err != nil
		// Saves that take as long as their interval would otherwise never leave the command alone.
		if took := time.Since(began); took > a.assignment.SaveEvery/2 {
			select {
			case <-ctx.Done():
			case <-time.After(min(took, a.assignment.SaveEvery)):
			}
		}
	})
}

// slowStop is how long a command may take to end, once its pod is told to stop, before its files are saved beside it.
const slowStop = 2 * time.Second

// saveIfSlowToStop saves the files of a command that outlasts slowStop. A node can go well before the grace period
// ends, as a spot instance does, and the save after the command would then never come. The function that it returns
// says that the command has ended, and waits for any save.
func (a *attempt) saveIfSlowToStop() (ended func()) {
	over := make(chan struct{})
	var saving sync.WaitGroup
	saving.Go(func() {
		select {
		case <-over:
		case <-time.After(slowStop):
			if a.shutdown.begun() {
				_ = a.saveWhileRunning(a.shutdown.saving, false) // the save after the command reports any failure
			}
		}
	})
	return func() {
		close(over)
		saving.Wait()
	}
}
