//go:build unix

package rig

import (
	"context"
	"fmt"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/test/seaweed"
)

// firstNodeIP is that of the local cluster's first node, in a network namespace of its own.
const firstNodeIP = "10.244.0.1"

// UseBucket starts an S3 server with a private CA on the local cluster's first node, and has two replicas of the
// manager use it over HTTPS for the rest of the spec. affinity is the JSON of the chart's value.
func (s *Space) UseBucket(ctx context.Context, affinity string) {
	GinkgoHelper()
	enter, err := filepath.Abs(filepath.Join(Root(), "hack", "cluster"))
	Expect(err).NotTo(HaveOccurred())
	server, err := seaweed.Start(ctx, firstNodeIP, GinkgoT().TempDir(), enter, "exec")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(server.Stop)
	var env []corev1.EnvVar
	for name, value := range seaweed.Env {
		env = append(env, corev1.EnvVar{Name: name, Value: value})
	}
	const upgrade = "helm upgrade reprise charts/reprise -n reprise-system --force-conflicts --wait --timeout 3m "
	before := filepath.Join(GinkgoT().TempDir(), "values.yaml")
	s.Sh("helm get values reprise -n reprise-system -o yaml > " + before)
	DeferCleanup(s.Sh, upgrade+"--values "+before)
	s.Sh(upgrade + fmt.Sprintf("--reuse-values --set replicas=2 --set-literal 'storage.url=%s' --set-literal 'storage.ca=%s' --set-json 'env=%s' --set-json 'affinity=%s'",
		server.SecureURL("tests/e2e"), server.CA, JSON(env), affinity))
}
