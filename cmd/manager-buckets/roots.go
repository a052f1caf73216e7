package main

import (
	"crypto/x509"
	"fmt"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// caVariable holds the PEM of CAs that a bucket's server may be signed by, besides the public ones.
const caVariable = "REPRISE_STORE_CA"

// roots returns the public CAs, which the image has no file of, and the private ones.
func roots(private string) (*x509.CertPool, error) {
	pool := x509.NewCertPool()
	if private != "" && !pool.AppendCertsFromPEM([]byte(private)) {
		return nil, fmt.Errorf("%s, the chart's storage.ca, holds no PEM certificate", caVariable)
	}
	for root := range bundle.Roots() {
		certificate, err := x509.ParseCertificate(root.Certificate)
		if err != nil {
			return nil, err
		}
		pool.AddCertWithConstraint(certificate, root.Constraint)
	}
	return pool, nil
}
