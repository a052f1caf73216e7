package advance

import (
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// lastWithHome returns the result of the latest item of a chain, up to t, that has kept anything under $HOME.
// An item that was allowed to fail has not. The result is blank if there is none.
func (p *pass) lastWithHome(l *expand.Layout, t *expand.Task) *record.Result {
	for ; t != nil && len(l.Step.KeepHome) > 0; t = t.Previous {
		if result := p.State.Task(t.ID).Result; result != nil && result.Home != nil {
			return result
		}
	}
	return &record.Result{}
}
