package remote

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// While no manager runs, the API server answers 404 or 503 in the gateway's place.
func TestAbsentGatewayIsNoMissingData(t *testing.T) {
	answers := make(chan int, 3)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		status := <-answers
		if status == http.StatusOK {
			w.Header().Set(protocol.AnswerHeader, "true")
		}
		w.WriteHeader(status)
	}))
	defer server.Close()
	cluster, err := Connect(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	read := request{method: http.MethodGet, resource: protocol.RunLogs}

	answers <- http.StatusNotFound
	if _, err := cluster.sendOnce(t.Context(), read); !errors.Is(err, ErrUnreachable) || content.IsDamage(err) || apierrors.IsNotFound(err) {
		t.Errorf("got %v, want an unreachable gateway", err)
	}
	answers <- http.StatusNotFound
	answers <- http.StatusServiceUnavailable
	answers <- http.StatusOK
	if _, err := cluster.send(t.Context(), read); err != nil {
		t.Errorf("a read did not outlast a restart of the manager: %v", err)
	}
}
