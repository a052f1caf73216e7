package gateway

import (
	"errors"
	"net/http"
	"strconv"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Routes on which a standby asks the leader whether a runner may read or write a blob. The request has the runner's own
// credentials, so a standby needs none, and the leader alone decides. The answer is a grant.
const (
	routeGrantRead = "GET /v1/grants"
	// The answer to routeGrantWrite stays open, and keeps room for that many bytes, until the standby hangs up.
	routeGrantWrite = "POST /v1/grants/{size}"
)

// grant names the part of the store that a runner may use.
type grant struct {
	Run     types.NamespacedName `json:"run"`
	Journal string               `json:"journal"`
}

func (g *Gateway) grantRead(w http.ResponseWriter, r *http.Request, from caller) error {
	area, err := g.areaToRead(r.Context(), from)
	if err != nil {
		return err
	}
	return serveJSON(w, grant{from.run, area.Journal()})
}

func (g *Gateway) grantWrite(w http.ResponseWriter, r *http.Request, from caller) error {
	size, err := strconv.ParseInt(r.PathValue("size"), 10, 64)
	if err != nil || size < 0 || size > content.MaxBlobSize {
		return badRequest(errors.New("a blob needs a length of at most 64 MiB"))
	}
	area, _, err := g.areaOf(from)
	if err != nil {
		return err
	}
	if err := g.Store.CheckOwner(r.Context()); err != nil {
		return err
	}
	done, err := area.Admit(r.Context(), size)
	if err != nil {
		return err
	}
	defer done()
	if err := serveJSON(w, grant{from.run, area.Journal()}); err == nil && http.NewResponseController(w).Flush() == nil {
		<-r.Context().Done()
	}
	return nil
}
