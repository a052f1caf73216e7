package controllers

import (
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// While a step runs, the time in status.spend is refreshed when it has grown by a tenth, within these bounds.
const (
	leastTimeRefresh = 5 * time.Second
	mostTimeRefresh  = time.Minute
)

// nextTimeRefresh returns when to write status again only because time has passed, or zero.
func nextTimeRefresh(state *record.State, now time.Time) time.Time {
	return timeIf(state.Foreground > 0, now.Add(min(max(state.Busy(now)/10, leastTimeRefresh), mostTimeRefresh)))
}

// onlyTimeDiffers reports whether two statuses are equal but for the time in their spend.
func onlyTimeDiffers(a, b v1alpha1.WorkflowRunStatus) bool {
	a.Spend, b.Spend = maps.Clone(a.Spend), maps.Clone(b.Spend)
	delete(a.Spend, protocol.TimeMeter)
	delete(b.Spend, protocol.TimeMeter)
	return equality.Semantic.DeepEqual(a, b)
}
