package integration

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/test/rig"
)

var _ = DescribeTable("A quantity is a number or a string, as in a pod", func(cpu string, accepted bool) {
	manifest := rig.Manifest("run", `steps: [{name: a, run: x, image: i, resources: {limits: {cpu: `+cpu+`}}}]`)
	for _, apply := range []string{"kubectl apply --dry-run=server -f -", "kubectl apply --server-side --dry-run=server -f -"} {
		output, err := space.Try(apply, manifest)
		Expect(err == nil).To(Equal(accepted), output)
	}
},
	Entry(nil, "0.5", true), Entry(nil, "2", true), Entry(nil, "500m", true),
	Entry(nil, "half", false), Entry(nil, "true", false), Entry(nil, "{}", false), Entry(nil, "[1]", false),
)
