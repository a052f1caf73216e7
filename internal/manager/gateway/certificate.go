package gateway

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// CASecret is the name of the Secret that keeps the gateway's CA, so that running pods trust the
// next manager too.
const CASecret = "reprise-gateway-ca"

const (
	caYears = 100
	// clockSkew is how far a node's clock may lag.
	clockSkew = 24 * time.Hour
)

// IssueCertificate returns a new certificate for the gateway and the PEM of its CA, which it makes on first use.
// Runners know the gateway by a fixed name, and the API server by that of its Service.
func IssueCertificate(ctx context.Context, api client.Client, service client.ObjectKey) (tls.Certificate, string, error) {
	secret, err := ensureCA(ctx, api, service.Namespace)
	if err != nil {
		return tls.Certificate{}, "", fmt.Errorf("keeping the gateway's CA: %w", err)
	}
	ca, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return tls.Certificate{}, "", fmt.Errorf("reading Secret %s: %w", CASecret, err)
	}
	leaf, err := issue(&x509.Certificate{
		DNSNames: []string{protocol.ServerName, service.Name + "." + service.Namespace + ".svc"}, NotAfter: ca.Leaf.NotAfter,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, &ca)
	return leaf, string(secret.Data[corev1.TLSCertKey]), err
}

func ensureCA(ctx context.Context, api client.Client, namespace string) (*corev1.Secret, error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: CASecret}, Type: corev1.SecretTypeTLS}
	if err := api.Get(ctx, client.ObjectKeyFromObject(secret), secret); !apierrors.IsNotFound(err) {
		return secret, err
	}
	ca, err := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: CASecret}, NotAfter: time.Now().AddDate(caYears, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	if err != nil {
		return nil, err
	}
	secret.Data = map[string][]byte{}
	if secret.Data[corev1.TLSCertKey], err = cert.EncodeCertificates(ca.Leaf); err != nil {
		return nil, err
	}
	if secret.Data[corev1.TLSPrivateKeyKey], err = keyutil.MarshalPrivateKeyToPEM(ca.PrivateKey); err != nil {
		return nil, err
	}
	if err = api.Create(ctx, secret); apierrors.IsAlreadyExists(err) {
		return ensureCA(ctx, api, namespace) // another replica was first
	}
	return secret, err
}

// issue makes a key and a certificate for it, which signs itself if there is no issuer.
func issue(template *x509.Certificate, issuer *tls.Certificate) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template.NotBefore = time.Now().Add(-clockSkew)
	parent, signer := template, crypto.PrivateKey(key)
	if issuer != nil {
		parent, signer = issuer.Leaf, issuer.PrivateKey
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent, key.Public(), signer)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}
