package hooks

import (
	"fmt"
	"maps"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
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

func siteOf(hook *graph.Hook) expand.Site { return expand.Site{Scope: hook.Scope, Hook: hook.Name} }

// Delivery returns the idempotency key and the inputs with which a hook is told of its next event.
func Delivery(v *run.View, hook *graph.Hook) (key string, _ expand.Inputs, _ error) {
	event, data := v.State.Hooks[hook.Name].Queue[0], v.NextEvent(hook.Name)
	key, _ = data["id"].(string)
	whole := expr.Encode(cloudEvent{
		SpecVersion: "1.0", ID: key, Time: event.Time.Format(time.RFC3339Nano), Type: "dev.reprise.run." + string(event.Type), DataContentType: "application/json", Data: data,
		Source: fmt.Sprintf("/apis/%s/namespaces/%s/workflowruns/%s", v1alpha1.GroupVersion, v.Object.Namespace, v.Object.Name),
	})
	values := map[string][]byte{protocol.InputBody: whole}
	if !hook.Webhook {
		values = map[string][]byte{graph.InputEvent: whole, graph.InputEventType: []byte(event.Type)}
	}
	given, err := v.Expand.Render(siteOf(hook), hook.With)
	maps.Copy(values, given.Values)
	given.Values = values
	return key, given, err
}
