package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
)

// handle carries out what the step asks with `reprise`. It checks everything, because a step can
// write to the socket by other means too.
func (a *attempt) handle(ctx context.Context, request control.Request) (answer string, _ error) {
	switch {
	case request.Baseline:
		return a.restoreBaseline(ctx)
	case request.Shell != nil:
		return a.shells.enter(ctx, *request.Shell)
	case request.Heartbeat != nil:
		a.shells.beat(*request.Heartbeat)
	case request.Launched != nil:
		a.shells.offer(request.Launched)
	case !a.assignment.Shell: // the step's script can be run in a debug shell, where what it declares counts for nothing
		return "", a.record(ctx, request)
	}
	return "", nil
}

// record carries out a request that needs no answer.
func (a *attempt) record(ctx context.Context, request control.Request) error {
	switch {
	case request.Finding != nil && a.assignment.Check == nil:
		return errors.New("only a check can report findings, and this step has no `check` in its spec")
	case request.Finding != nil:
		return a.findings.add(*request.Finding)
	case request.Pause != nil:
		a.progress.requestPause(protocol.PauseRequest{
			Message: maskAndTruncate(a.secrets, request.Pause.Message, protocol.MaxMessageSize),
			Until:   request.Pause.Until,
		})
		return nil
	case len(request.Usage) > 0:
		return a.reportUsage(ctx, request.Usage)
	case len(request.Note) > protocol.MaxNoteSize:
		return fmt.Errorf("a note may have at most %d bytes", protocol.MaxNoteSize)
	case request.Note != "":
		return a.progress.addNote(maskAndTruncate(a.secrets, request.Note, protocol.MaxNoteSize))
	case len(request.Records) > 0:
		return a.addRecords(request.Records)
	case request.Save:
		return a.saveWhileRunning(ctx, true)
	default:
		return errors.New("the request is empty")
	}
}
