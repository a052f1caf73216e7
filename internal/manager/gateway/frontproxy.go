package gateway

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// frontProxySettings is the ConfigMap in which the API server publishes how to recognise it.
var frontProxySettings = types.NamespacedName{Namespace: metav1.NamespaceSystem, Name: "extension-apiserver-authentication"}

var (
	errNotProxied   = statusError{http.StatusUnauthorized, errors.New("logs and files are served only through the API server")}
	errNoFrontProxy = errors.New("the API server has no aggregation layer: start it with --requestheader-client-ca-file and --proxy-client-cert-file")
)

// FrontProxy recognises the requests that the API server has authorized and passed on, by its client
// certificate. The zero value recognises none.
type FrontProxy struct {
	trusted atomic.Pointer[proxyIdentity]
}

type proxyIdentity struct {
	roots *x509.CertPool
	// names holds the common names that are allowed. If it is empty, any is.
	names []string
}

// refresh reads the API server's settings again, so that a rotated CA is followed.
func (p *FrontProxy) refresh(ctx context.Context, api client.Reader) error {
	var settings corev1.ConfigMap
	if err := api.Get(ctx, frontProxySettings, &settings); err != nil {
		return fmt.Errorf("reading ConfigMap %s: %w", frontProxySettings, err)
	}
	identity := &proxyIdentity{roots: x509.NewCertPool()}
	if !identity.roots.AppendCertsFromPEM([]byte(settings.Data["requestheader-client-ca-file"])) {
		p.trusted.Store(nil)
		return errNoFrontProxy
	}
	if names := settings.Data["requestheader-allowed-names"]; names != "" {
		if err := json.Unmarshal([]byte(names), &identity.names); err != nil {
			return fmt.Errorf("reading the allowed names in ConfigMap %s: %w", frontProxySettings, err)
		}
	}
	p.trusted.Store(identity)
	return nil
}

func (p *FrontProxy) verify(r *http.Request) error {
	if r.TLS == nil || len(r.TLS.PeerCertificates) == 0 {
		return errNotProxied
	}
	identity := p.trusted.Load()
	if identity == nil {
		return errors.New("the gateway does not know the API server's certificate yet; try again")
	}
	leaf, intermediates := r.TLS.PeerCertificates[0], x509.NewCertPool()
	for _, certificate := range r.TLS.PeerCertificates[1:] {
		intermediates.AddCert(certificate)
	}
	_, err := leaf.Verify(x509.VerifyOptions{Roots: identity.roots, Intermediates: intermediates, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}})
	if err != nil || (len(identity.names) > 0 && !slices.Contains(identity.names, leaf.Subject.CommonName)) {
		return errNotProxied
	}
	return nil
}
