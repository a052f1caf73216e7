package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/client"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

const maxWaitForRoom = time.Hour

// finish stores what the command left, and meanwhile readies the pod for another step. Only a
// success can turn into a failure here. Any other outcome stays as the command left it.
func (a *attempt) finish(ctx context.Context) {
	// Giving up loses the command's work, so room in the store is worth as long a wait as that took.
	ctx = client.WaitForRoom(ctx, min(a.report.Duration, maxWaitForRoom))
	written, contractErr := readOutputs(a.layout.outputs.Path, a.assignment.Outputs)
	reports := a.readReports()

	a.takeBackCaches(ctx)
	home, homeErr := a.saveFinalHome(ctx) // before the pod is cleaned

	var filesErr, outputsErr error
	var work sync.WaitGroup
	storeLog := sync.OnceFunc(func() { a.storeLog(ctx) })
	work.Go(func() { a.report.Files, filesErr = a.saveFiles(ctx); storeLog() })
	work.Go(func() { a.report.Outputs, outputsErr = a.storeOutputs(ctx, written) })
	work.Go(func() { a.report.Reports = a.storeReports(ctx, reports) })
	if a.assignment.Selection == nil { // otherwise saving the files may add to the log
		work.Go(storeLog)
	}
	reusable := a.notReusable == nil && !a.assignment.LastInPod && !a.shutdown.begun()
	if reusable {
		a.notReusable = a.clean()
	}
	work.Wait()
	if reusable && a.notReusable == nil {
		a.notReusable = a.layout.workspace.Repair()
	}

	succeeded := a.report.Outcome == protocol.Succeeded
	if succeeded && contractErr != nil {
		a.setOutcome(protocol.BadOutputs, contractErr.Error())
	}
	if succeeded && filesErr == nil {
		a.checkChanges(ctx, written)
	}
	if filesErr == nil {
		a.report.Home = home
	}
	a.noteUnsaved("files", cmp.Or(filesErr, homeErr))
	a.noteUnsaved("outputs", outputsErr)
	a.report.OutOfTime = a.shutdown.saving.Err() != nil
}

func (a *attempt) noteUnsaved(what string, cause error) {
	if cause != nil {
		a.report.OverLimit = a.report.OverLimit || errors.Is(cause, client.ErrOverLimit)
		a.failSuccess(protocol.Unsaved, fmt.Sprintf("the %s could not be saved: %v", what, cause))
	}
}

func (a *attempt) saveFiles(ctx context.Context) (*content.Ref, error) {
	if a.assignment.DiscardFiles {
		return nil, nil
	}
	return untilDone(ctx, func() (*content.Ref, error) {
		a.saveLock.Lock()
		defer a.saveLock.Unlock()
		saved, err := a.save(ctx)
		if errors.Is(err, workspace.ErrTooLarge) {
			return nil, fmt.Errorf("%w; raise spec.workspace.sizeLimit, or add to exclude", err)
		} else if err != nil {
			return nil, err
		}
		a.logReplaced(saved.replaced)
		a.finalView = saved.view
		return &saved.whole, nil
	})
}

// storeLog keeps only the log's end if the whole cannot be stored. That does not fail the attempt.
func (a *attempt) storeLog(ctx context.Context) {
	log := a.log.Bytes()
	a.report.LogTail = tailOf(log, protocol.MaxTailSize)
	var err error
	if a.report.Log, err = content.NewValue(ctx, a.gateway, log, false); err != nil {
		a.console.printf("the log could not be saved: %v", err)
		const marker = "[reprise: only the end of the log could be saved]\n"
		a.report.Log = content.Value{Text: marker + tailOf(log, content.MaxInline-len(marker))}
	}
}
