package run

import (
	"cmp"
	"fmt"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/link"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// NextEvent returns the first event in a hook's queue, as expressions see it. Its id is the same for each
// attempt at that event, and new for every other.
func (v *View) NextEvent(hook string) map[string]any {
	queue := cmp.Or(v.State.Hooks[hook], &record.Hook{}).Queue
	if len(queue) == 0 {
		return nil
	}
	event := queue[0]
	return map[string]any{
		"id":   string(content.Sum(fmt.Append(nil, v.State.FirstOwner, hook, event.Key))[:32]),
		"type": string(event.Type), "time": event.Time.Format(time.RFC3339Nano), "run": v.Object.Name, "namespace": v.Object.Namespace,
		"pause": event.Pause, "step": event.Step, "reason": string(event.Reason), "message": event.Message, "by": event.By,
		"url": link.Target{Namespace: v.Object.Namespace, Run: v.Object.Name, Path: event.Step, Pause: event.Pause}.URL(v.Facts.UIURL),
	}
}
