package gateway

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// awaitTaker holds the call of a runner in a pool's pod until a run has taken the pod, or it is time to call again.
func (g *Gateway) awaitTaker(w http.ResponseWriter, r *http.Request, from caller) error {
	if !from.pooled {
		return errDismissed
	}
	var call protocol.Standby
	if err := protocol.ReadCall(r.Body, &call); err != nil {
		return badRequest(err)
	}
	namespace := from.run.Namespace
	changed, hangUp := g.Pools.StandBy(namespace, from.pod)
	if changed == nil {
		return errLater
	}
	defer hangUp()
	if call.Outdated {
		g.Pools.ReportOutdated(namespace, from.pod)
	} else if g.Pools.Taker(namespace, from.pod).UID == "" {
		select {
		case <-changed:
		case <-r.Context().Done():
		case <-time.After(protocol.HoldLimit):
		}
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(g.Pools.Taker(namespace, from.pod))
}

// withTaker gives a caller the run that has taken its pod since its token was reviewed. Until one has, the pod may
// use nothing of any run's.
func (g *Gateway) withTaker(from caller) (caller, error) {
	if from.run.Name != "" {
		return from, nil
	}
	if !from.pooled {
		return from, errDismissed
	}
	if from.run.Name = g.Pools.Taker(from.run.Namespace, from.pod).Name; from.run.Name == "" {
		return from, errLater // another leader may know more
	}
	return from, nil
}
