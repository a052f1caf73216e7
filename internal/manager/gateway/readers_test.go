package gateway

import (
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

func require(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// certificate returns a client certificate, or a CA if there is no issuer.
func certificate(t *testing.T, name string, issuer *tls.Certificate) *tls.Certificate {
	t.Helper()
	issued, err := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(time.Hour), IsCA: issuer == nil, BasicConstraintsValid: true,
	}, issuer)
	require(t, err)
	return &issued
}

// aggregatingAPI returns a fake API server that publishes a front proxy's CA.
func aggregatingAPI(t *testing.T, ca *tls.Certificate) client.Client {
	t.Helper()
	scheme := runtime.NewScheme()
	require(t, clientgoscheme.AddToScheme(scheme))
	require(t, v1alpha1.AddToScheme(scheme))
	bundle, err := cert.EncodeCertificates(ca.Leaf)
	require(t, err)
	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: frontProxySettings.Namespace, Name: frontProxySettings.Name},
		Data:       map[string]string{"requestheader-client-ca-file": string(bundle), "requestheader-allowed-names": `["proxy"]`},
	}).Build()
}

func TestReaders(t *testing.T) {
	ca := certificate(t, "ca", nil)
	api, proxy := aggregatingAPI(t, ca), certificate(t, "proxy", ca)
	blobs, err := store.Open(t.Context(), "mem://")
	require(t, err)
	require(t, api.Create(t.Context(), &v1alpha1.RunCheckpoint{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ours", Name: journal.Name("run", 1)}, Spec: v1alpha1.RunCheckpointSpec{Journal: "current"},
	}))
	for _, id := range []string{"current", "earlier"} {
		for offset, part := range map[int64]string{0: "one ", 4: "two ", 14: "after a gap"} {
			require(t, blobs.Run("ours", "run").Area(id).PutLog(t.Context(), 7, offset, []byte(part)))
		}
	}
	readers := NewReaders(api, blobs)
	require(t, readers.FrontProxy.refresh(t.Context(), api))
	routes := (&Gateway{Readers: readers}).routes()

	const log = "ours/runlogs/run/proxy/current/attempts/7"
	unproxied, gone := errNotProxied.Error()+"\n", errNoJournal.Error()+"\n"
	for _, test := range []struct {
		name, path string
		caller     *tls.Certificate
		status     int
		body       string
	}{
		{"a log up to its first gap", log + "?offset=0", proxy, http.StatusOK, "one two "},
		{"a log from inside a part", log + "?offset=5", proxy, http.StatusOK, "wo "},
		{"a log from its end", log + "?offset=8", proxy, http.StatusOK, ""},
		{"no certificate", log + "?offset=0", nil, http.StatusUnauthorized, unproxied},
		{"the proxy's name from another CA", log + "?offset=0", certificate(t, "proxy", certificate(t, "ca", nil)), http.StatusUnauthorized, unproxied},
		{"another name from the proxy's CA", log + "?offset=0", certificate(t, "user", ca), http.StatusUnauthorized, unproxied},
		{"the journal of an earlier run", "ours/runlogs/run/proxy/earlier/attempts/7?offset=0", proxy, http.StatusGone, gone},
		{"another namespace", "theirs/runlogs/run/proxy/current/attempts/7?offset=0", proxy, http.StatusGone, gone},
	} {
		t.Run(test.name, func(t *testing.T) {
			request, response := httptest.NewRequest(http.MethodGet, "https://gateway"+protocol.ReaderRoot+"/namespaces/"+test.path, nil), httptest.NewRecorder()
			if test.caller != nil {
				request.TLS.PeerCertificates = []*x509.Certificate{test.caller.Leaf}
			}
			routes.ServeHTTP(response, request)
			if response.Code != test.status || response.Body.String() != test.body {
				t.Errorf("got %d %q, want %d %q", response.Code, response.Body, test.status, test.body)
			}
		})
	}
}
