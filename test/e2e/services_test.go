//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// loadRedisImage loads redis:local from Debian's redis-tools, whose redis-check-rdb is the server under another name.
func loadRedisImage() {
	GinkgoHelper()
	loadImage("redis:local", `
		root=$(mktemp -d); trap 'rm -r "$root"' EXIT; chmod 755 "$root"
		install -D "$(command -v busybox)" "$root/bin/busybox"
		"$root/bin/busybox" --install "$root/bin"
		install /usr/bin/redis-cli "$root/bin/redis-cli"
		install /usr/bin/redis-check-rdb "$root/bin/redis-server"
		ldd "$root"/bin/redis-* | grep -o '/[^ ]* (' | tr -d ' (' | sort -u | xargs cp -L --parents -t "$root"
		install -d -m 1777 "$root/tmp"
		hack/cluster image redis:local "$root"`)
}

var _ = Describe("A service", func() {
	const redis = `
defaults: {image: "redis:local"}
services: [{name: db, image: "redis:local", command: [redis-server, --protected-mode, "no", --save, ""], ports: [{containerPort: 6379}]}]
`
	BeforeEach(func() {
		loadRedisImage()
	})

	It("keeps its state from step to step, as the docs show", func() {
		page, err := os.ReadFile(filepath.Join(rig.Root(), "docs/reference/services.md"))
		Expect(err).NotTo(HaveOccurred())
		sample := strings.TrimPrefix(strings.Split(string(page), "```")[1], "yaml")
		space.Apply(strings.ReplaceAll(sample, "redis:7", "redis:local"))
		space.Run("with-redis").Succeeds()
		Eventually(space.Pods).Should(BeEmpty())
	})

	It("stops at a pause and interrupts a step when it dies, and no resume misses its state silently", func() {
		run := space.Start(redis + `
steps:
- {name: seed, with: {DB: services.db.host}, run: 'redis-cli -h $DB incr seeded'}
- name: test
  with: {DB: services.db.host}
  run: |
    redis-cli -h $DB get seeded > $REPRISE_OUTPUTS/seeded
    if [ $REPRISE_ATTEMPT = 1 ]; then exit 1; fi
- name: crash
  with: {DB: services.db.host}
  run: |
    redis-cli -h $DB exists seeded > $REPRISE_OUTPUTS/exists
    if [ $REPRISE_ATTEMPT = 1 ]; then redis-cli -h $DB shutdown nosave; sleep 600; fi`)
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(pause.Details).To(ContainSubstring("Service db has lost what seed left in it, because a pause stopped it."))
		Eventually(space.Pods).Should(BeEmpty())

		space.Sh(pause.Commands[0].Run)
		run.Await(HaveField("Pauses", ConsistOf(HaveField("ID", Not(Equal(pause.ID))))))
		Expect(run.Starts()).To(Equal([]string{"seed", "test", "seed", "test"}))

		By("going on without the state, once that is asked for")
		space.Sh("kubectl reprise resume " + run.Name + " --empty-services || [ $? = 75 ]") // it pauses again
		Expect(run.Output("test", "seeded")).To(BeEmpty())
		pause = run.Pauses(v1alpha1.ReasonInterrupted)
		Expect(pause.Message).To(ContainSubstring("service db was lost"))

		space.Sh("kubectl reprise resume " + run.Name + " || [ $? = 75 ]")
		run.Await(HaveField("Pauses", ConsistOf(HaveField("Reason", v1alpha1.ReasonServiceLost))))
		space.Sh("kubectl reprise resume " + run.Name + " --empty-services")
		run.Succeeds()
		Expect(run.Output("crash", "exists")).To(Equal("0"))
	})

	It("pauses with the cause if it cannot start", func() {
		run := space.Start(strings.Replace(redis, "--save", "--no-such-option", 1) + `steps: [{name: a, run: "true"}]`)
		Expect(run.Pauses(v1alpha1.ReasonEnvironmentFault).Message).To(SatisfyAll(
			ContainSubstring("Step a needs service db, which cannot start"), ContainSubstring("container service exited with 1"), ContainSubstring("Bad directive")))
	})
})
