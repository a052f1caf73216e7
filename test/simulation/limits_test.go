package simulation

import (
	"fmt"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// strayUpload begins each blob that a runner uploads and never reports.
const strayUpload = "stray"

// limited says that the store refuses some files, and that a reconcile has an allowance for only one expression.
func (w *world) limited() bool { return w.seed%5 == 4 }

func (w *world) allowance() int64 {
	if w.limited() {
		return 1
	}
	return 0
}

// exceedLimit ends a command whose files were refused halfway.
func (p *pod) exceedLimit() *protocol.Report {
	must(p.command.blobs.Put(quiet, fmt.Append(nil, strayUpload, p.next())))
	return &protocol.Report{Outcome: protocol.Unsaved, OverLimit: true, Message: "the files could not be saved"}
}
