package integration

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var _ = Describe("The embedded node", func() {
	It("runs the sample of init containers and outputs from stdout", func() {
		space.Apply(blocks("docs/reference/images.md", "yaml")[2])
		run := space.Run("shared-files")
		run.Succeeds()
		Expect(run.Output("read", "page")).To(Equal("HELLO"))
	})

	It("gives each attempt a pod with its own files, and looks for programs without them", func() {
		run := space.Start(`
defaults:
  image: any
  requires: [sh]
steps:
- {name: write, run: echo one > page}
- name: read
  retry: {attempts: 2, backoff: 0s}
  pod:
    initContainers:
    - {name: copy, image: any, workingDir: /w, command: [cp, page, copy], volumeMounts: [{name: workspace, mountPath: /w}]}
  run: grep two copy || { echo two > page; reprise save; exit 1; }`)
		run.Succeeds()
		Expect(run.State().Step("read").Attempts).To(ContainElement(HaveField("Number", 2)))
	})

	DescribeTable("refuses what a process cannot be given", func(fields, cause string) {
		run := space.Start("steps: [{name: a, image: any, " + fields + "}]")
		Expect(run.Pauses(v1alpha1.ReasonEnvironmentFault).Message).To(ContainSubstring(cause))
	},
		Entry("an image's entrypoint", "args: []", "no entrypoints; write command"),
		Entry("host aliases", "run: a, pod: {hostAliases: [{ip: 127.0.0.2, hostnames: [a]}]}", "hostAliases"),
	)
})
