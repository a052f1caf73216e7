package gateway

import (
	"net/http"
	"net/http/httptest"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/journal"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/store"
)

func TestReaders(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	scheme := runtime.NewScheme()
	must(v1alpha1.AddToScheme(scheme))
	api := fake.NewClientBuilder().WithScheme(scheme).Build()
	blobs, err := store.Open(t.Context(), "mem://")
	must(err)
	origins := map[string]origin{"ours": {"j1", "d1"}, "theirs": {"j2", "d2"}}
	for namespace, from := range origins {
		must(api.Create(t.Context(), &v1alpha1.RunCheckpoint{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: journal.Name("run", 1)},
			Spec:       v1alpha1.RunCheckpointSpec{Journal: from.journal, Digest: from.digest},
		}))
		for offset, part := range map[int64]string{0: "one ", 4: "two ", 14: "after a gap"} {
			must(blobs.Run(namespace, "run").Journal(from.journal).PutLog(t.Context(), 7, offset, []byte(part)))
		}
	}
	routes := (&Gateway{Store: blobs, Readers: NewReaders(api)}).routes()

	const ours, theirs = "/v1/runs/ours/run/logs/7", "/v1/runs/theirs/run/logs/7"
	proof := func(path string) string { return protocol.Proof("j1", "d1", path) }
	refusal := errUnproven.Error() + "\n"
	for _, test := range []struct {
		name, url, proof string
		status           int
		body             string
	}{
		{"a log up to its first gap", ours + "?offset=0", proof(ours), http.StatusOK, "one two "},
		{"a log from inside a part", ours + "?offset=5", proof(ours), http.StatusOK, "wo "},
		{"a log from its end", ours + "?offset=8", proof(ours), http.StatusOK, ""},
		{"no proof", ours + "?offset=0", "", http.StatusForbidden, refusal},
		{"the digest alone, which status shows", ours + "?offset=0", protocol.Proof("", "d1", ours), http.StatusForbidden, refusal},
		{"the proof of another path", "/v1/runs/ours/run/logs/8?offset=0", proof(ours), http.StatusForbidden, refusal},
		{"another namespace", theirs + "?offset=0", proof(theirs), http.StatusForbidden, refusal},
		{"no such run", "/v1/runs/ours/none/logs/7?offset=0", protocol.Proof("", "", "/v1/runs/ours/none/logs/7"), http.StatusForbidden, refusal},
	} {
		t.Run(test.name, func(t *testing.T) {
			request, response := httptest.NewRequest(http.MethodGet, test.url, nil), httptest.NewRecorder()
			request.Header.Set(protocol.ProofHeader, test.proof)
			routes.ServeHTTP(response, request)
			if response.Code != test.status || response.Body.String() != test.body {
				t.Errorf("got %d %q, want %d %q", response.Code, response.Body, test.status, test.body)
			}
		})
	}
}
