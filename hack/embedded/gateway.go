package embedded

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	frontProxyName = "front-proxy-client"
	clientCertFile = "front-proxy.crt"
)

// ExposeGateway returns a free loopback address for the gateway of a manager in that namespace to
// listen on, and gives it the Service through which the API server reads logs and files.
func (c *Cluster) ExposeGateway(ctx context.Context, namespace string) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	local, err := netip.ParseAddrPort(listener.Addr().String())
	if err = errors.Join(err, listener.Close()); err != nil {
		return "", err
	}
	// Nothing routes cluster IPs here, and endpoints may not be on the loopback interface.
	err = c.node.client.Create(ctx, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: protocol.ServiceName},
		Spec: corev1.ServiceSpec{
			Type: corev1.ServiceTypeExternalName, ExternalName: local.Addr().String(), Ports: []corev1.ServicePort{{Port: int32(local.Port())}},
		},
	})
	if err != nil {
		return "", fmt.Errorf("expose the gateway: %w", err)
	}
	return local.String(), nil
}

// enableAggregation gives the API server the client certificate that it shows to aggregated APIs,
// such as the gateway's, and to the node. The certificate is its own CA.
func enableAggregation(server *envtest.APIServer, dir string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: frontProxyName}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
	der, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyPEM, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	if err := errors.Join(certErr, keyErr); err != nil {
		return err
	}
	certFile, keyFile := filepath.Join(dir, clientCertFile), filepath.Join(dir, "front-proxy.key")
	server.Configure().
		Set("proxy-client-cert-file", certFile).
		Set("proxy-client-key-file", keyFile).
		Set("kubelet-client-certificate", certFile).
		Set("kubelet-client-key", keyFile).
		Set("requestheader-client-ca-file", certFile).
		Set("requestheader-allowed-names", frontProxyName).
		Set("requestheader-username-headers", "X-Remote-User").
		Set("requestheader-group-headers", "X-Remote-Group").
		Set("requestheader-extra-headers-prefix", "X-Remote-Extra-")
	return errors.Join(cert.WriteCert(certFile, pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: der})), keyutil.WriteKey(keyFile, keyPEM))
}
