package gateway

import (
	"errors"
	"net/http"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/store"
)

// upload takes a blob from a reader who can also change the run.
func (g *Gateway) upload(_ http.ResponseWriter, r *http.Request, journal *store.Journal) error {
	run := v1alpha1.RunMetadata()
	err := g.Readers.api.Get(r.Context(), types.NamespacedName{Namespace: r.PathValue("namespace"), Name: r.PathValue("run")}, run)
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	if token := r.Header.Get(protocol.UploadHeader); token == "" || run.Annotations[v1alpha1.UploadAnnotation] != string(content.Sum([]byte(token))) {
		return statusError{http.StatusForbidden, errors.New("the run does not expect this upload; someone else may have begun one")}
	}
	return receiveBlob(r, journal)
}
