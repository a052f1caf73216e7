package hooks

import (
	"fmt"
	"maps"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// cloudEvent is an event in the structured form of CloudEvents 1.0.
type cloudEvent struct {
	SpecVersion     string         `json:"specversion"`
	ID              string         `json:"id"`
	Source          string         `json:"source"`
	Type            string         `json:"type"`
	Time            string         `json:"time"`
	DataContentType string         `json:"datacontenttype"`
	Data            map[string]any `json:"data"`
}

// Delivery returns the idempotency key and the inputs with which a hook is told of its next event.
func Delivery(v *run.View, hook *graph.Hook) (key string, _ expand.Inputs, _ error) {
	event := v.State.Hooks[hook.Name].Queue[0]
	given, err := inputs(v, hook, event)
	return deliveryKey(v.State, hook, event), given, err
}

// deliveryKey is the same for each attempt at one event, and new for every other.
func deliveryKey(state *record.State, hook *graph.Hook, event *record.Occurrence) string {
	return string(content.Sum(fmt.Append(nil, state.FirstOwner, hook.Name, event.Key))[:32])
}

func inputs(v *run.View, hook *graph.Hook, event *record.Occurrence) (expand.Inputs, error) {
	id, at := deliveryKey(v.State, hook, event), event.Time.Format(time.RFC3339Nano)
	data := map[string]any{
		"id": id, "type": string(event.Type), "time": at, "run": v.Object.Name, "namespace": v.Object.Namespace,
		"pause": event.Pause, "step": event.Step, "reason": string(event.Reason), "message": event.Message, "by": event.By,
	}
	whole := expr.Encode(cloudEvent{
		SpecVersion: "1.0", ID: id, Time: at, Type: "dev.reprise.run." + string(event.Type), DataContentType: "application/json", Data: data,
		Source: fmt.Sprintf("/apis/%s/namespaces/%s/workflowruns/%s", v1alpha1.GroupVersion, v.Object.Namespace, v.Object.Name),
	})
	values := map[string][]byte{protocol.InputBody: whole}
	if !hook.Webhook {
		values = map[string][]byte{graph.InputEvent: whole, graph.InputEventType: []byte(event.Type)}
	}
	given, err := v.Expand.Render(expand.Site{Scope: v.Accepted.Scope, Event: data}, hook.With)
	maps.Copy(values, given.Values)
	given.Values = values
	return given, err
}
