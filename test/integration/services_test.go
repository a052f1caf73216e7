package integration

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var _ = Describe("A service", func() {
	It("is refused by name on the embedded node", func() {
		run := start(`
services: [{name: db, image: db, ports: [{containerPort: 1}]}]
steps: [{name: a, run: "true"}]`)
		Expect(run.Pauses(v1alpha1.ReasonEnvironmentFault).Message).To(ContainSubstring("no services; use a real cluster"))
	})
})
