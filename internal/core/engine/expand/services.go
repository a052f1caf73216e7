package expand

import (
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// WithAddresses returns the values that a task receives, with the addresses that its services have now.
// Everywhere else an address has a fixed stand-in, so that it is in no key.
func (e *Expander) WithAddresses(t *Task) (Inputs, error) {
	live := *e
	live.addresses = len(t.of.Services) > 0
	return live.With(t)
}

// addService adds to known what an expression sees under services.NAME.
func (e *Expander) addService(known any, from *graph.Scope, name string) map[string]any {
	services, _ := known.(map[string]any)
	if services == nil {
		services = map[string]any{}
	}
	host := name + ".invalid"
	if _, scope := from.Service(name); e.addresses {
		host = e.State.Service(record.ServiceIn(scope, name)).Host
	}
	services[name] = map[string]any{graph.FieldHost: host}
	return services
}
