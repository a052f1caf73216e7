//go:build e2e

package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A checkout", func() {
	const spec = `
defaults: {image: "%[1]s", securityContext: {runAsUser: 1234}}
git: {url: "%[2]s", image: "%[1]s", secretRef: {name: %[3]s}, depth: 1, %[4]s}
steps:
%[5]s`

	It("takes a branch's full ref, has its tag, and pushes past what a step planted in .git", func() {
		server := startForge()
		server.Sh("echo topic > which; git add .; git commit -qm topic; git tag -am release v1.1; git push -q origin HEAD:topic v1.1")
		run := space.Start(fmt.Sprintf(spec, gitImage, server.URL, forgeSecret, "branch: refs/heads/topic", `
- name: work
  run: |
    echo $(cat which) $(git describe) > $REPRISE_OUTPUTS/found
    echo ours > ours; git add .; git commit -qm ours
    printf '#!/bin/sh\ntouch ran\n' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push
    git config core.fsmonitor .git/hooks/pre-push; git config remote.origin.pushurl /nowhere
- {name: publish, effect: true, run: git status; git push origin HEAD; test ! -e ran}
- {name: after, run: git status; test -e ran}`))
		run.Succeeds()
		Expect(run.Output("work", "found")).To(Equal("topic v1.1"))
		Expect(server.Sh("git -C /srv/app.git branch --format='%(refname) %(subject)'")).To(Equal("refs/heads/main first\nrefs/heads/topic ours"))
	})

	It("pins the head of a pull request", func() {
		server := startForge()
		server.Sh("echo pull > which; git add .; git commit -qm pull; git push -q origin HEAD:refs/pull/7/head")
		space.Start(fmt.Sprintf(spec, gitImage, server.URL, forgeSecret, "revision: refs/pull/7/head", "- {name: look, run: grep -x pull which}")).Succeeds()
	})
})
