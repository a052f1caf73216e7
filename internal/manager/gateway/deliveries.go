package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// Triggers makes runs of the deliveries whose signatures listeners have checked.
type Triggers interface {
	// Deliver takes a delivery for the trigger with that name and UID. After any error but ErrNoTrigger it is repeated.
	Deliver(ctx context.Context, trigger types.NamespacedName, uid types.UID, delivery protocol.Delivery) (protocol.Receipt, error)
}

// ErrNoTrigger reports a caller that is not the listener of a trigger that exists.
var ErrNoTrigger error = statusError{http.StatusForbidden, errors.New("this pod is not the listener of a trigger")}

func (g *Gateway) deliver(w http.ResponseWriter, r *http.Request, from caller) error {
	if from.triggerUID == "" {
		return ErrNoTrigger
	}
	// A listener sends one delivery at a time. More would each hold a body in memory while they wait for the trigger.
	if _, busy := g.delivering.LoadOrStore(from.pod, true); busy {
		return errTooMany
	}
	defer g.delivering.Delete(from.pod)
	var delivery protocol.Delivery
	if err := protocol.ReadCall(r.Body, &delivery); err != nil {
		return badRequest(err)
	}
	ctx, cancel := context.WithTimeout(r.Context(), protocol.HoldLimit)
	defer cancel()
	receipt, err := g.Triggers.Deliver(ctx, from.trigger, from.triggerUID, delivery)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(receipt)
}
