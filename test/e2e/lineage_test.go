//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// moveTag gives a tag to a new image, whose file /version holds this text.
func moveTag(tag, version string) {
	GinkgoHelper()
	space.Sh(fmt.Sprintf(`root=%s; mkdir -p $root/bin; cp "$(command -v busybox)" $root/bin/; ln -sf busybox $root/bin/sh; ln -sf busybox $root/bin/cat
				echo %s > $root/version; hack/cluster image %s-%[2]s $root; hack/cluster exec ctr -n k8s.io images tag --force docker.io/library/%[3]s-%[2]s docker.io/library/%[3]s`,
		GinkgoT().TempDir(), version, tag))
}

var _ = Describe("Lineage", func() {
	It("keeps the digest that ran when a tag moves, reproduces by it, and shows the difference", func() {
		tag := "moving:" + space.Namespace
		manifest := rig.Manifest("run", `steps: [{name: a, image: "`+tag+`", run: cat /version > $REPRISE_OUTPUTS/version}]`)
		editor := grant("edit", space)
		moveTag(tag, "1")
		editor.exits(0, "run -f - --name old", manifest)
		moveTag(tag, "2")
		editor.exits(0, "run -f - --name new", manifest)

		Expect(editor.exits(1, "compare old new", "")).To(SatisfyAll(
			MatchRegexp(`(?m)^! +image +a +\S*sha256:\w+… +\S*sha256:\w+…$`), ContainSubstring("differ in: images, outputs.")))
		Expect(editor.exits(0, "reproduce old --name again", "")).To(MatchRegexp(`a +Ran +identical +identical`))
		Expect(space.Run("again").Output("a", "version")).To(Equal("1"))
		editor.exits(0, "compare old again", "")
	})

	It("reproduces the scientific sample, and names the step that is made random", func() {
		editor := grant("edit", space)
		editor.exits(75, "run -f config/samples/screen.yaml", "")
		editor.exits(0, "resume screen --choice second", "")
		Expect(editor.exits(0, "reproduce screen --name again", "")).NotTo(ContainSubstring("by its image's tag"))
		editor.exits(0, "compare screen again", "")

		editor.exits(75, "fork screen --name noisy --input seed=random", "")
		editor.exits(0, "clean screen", "")
		editor.exits(0, "resume noisy --choice first", "")
		Expect(editor.exits(1, "reproduce noisy", "")).To(MatchRegexp(`score\[compound-7\] +Ran +identical +differ: noise.txt\n`))
		Expect(editor.exits(0, "verify noisy", "")).NotTo(ContainSubstring("not recorded"))
	})

	It("forks a run whose inheritance is larger than a blob, and the manager stays up", Serial, func() {
		managers := func() string {
			return space.Sh("command kubectl -n " + ownNamespace + ` get pods -o jsonpath='{range .items[*]}{.metadata.uid} {.status.containerStatuses[0].restartCount} {end}'`)
		}
		before := managers()
		start(`steps:
- name: fan
  forEach: {items: lists.range(300), parallelism: 4}
  run: for i in $(seq 230); do printf '%01000d' $REPRISE_ITEM > $REPRISE_OUTPUTS/o$i; done
- {name: last, with: {V: "steps.fan.items['299'].outputs.o230"}, run: 'echo "${#V} ${V##*0}" > $REPRISE_OUTPUTS/seen'}`).Succeeds()

		grant("edit", space).exits(0, "fork run --name forked --from last", "")
		fork := space.Run("forked")
		Expect(len(fork.Checkpoints())).To(BeNumerically("<", 10), "no item runs again")
		Expect(fork.Output("last", "seen")).To(Equal("1000 299"))
		Expect(fork.Checkpoints()).To(ContainElement(Satisfy(func(checkpoint v1alpha1.RunCheckpoint) bool {
			return len(checkpoint.Spec.SpillRest) >= 16 // of 4 MiB each
		})))
		Expect(managers()).To(Equal(before))
	})

	It("imports large files, and starts no step on them once a byte has changed", func() {
		editor, brought := grant("edit", space), GinkgoT().TempDir()
		sum := space.Sh("head -c 20000000 /dev/urandom | tee " + brought + "/data | md5sum")
		run := start(`steps: [{name: fetch, run: exit 1}, {name: gate, ask: {question: Go on}}, {name: use, run: md5sum < data > $REPRISE_OUTPUTS/sum}]`)
		run.Pauses(v1alpha1.ReasonStepFailed)
		editor.exits(75, "resume run --import laptop --import-files "+brought, "")

		pack := strings.Fields(space.Sh("find " + filepath.Join(storeFolder, run.Namespace) + " -size +3M"))[0]
		space.Sh(fmt.Sprintf("cp %s %s/whole; printf altered | dd conv=notrunc seek=1 of=%[1]s", pack, brought))
		Expect(editor.exits(75, "resume run --answer go", "")).To(SatisfyAll(ContainSubstring("Quarantined"), ContainSubstring(filepath.Base(pack))))
		Expect(run.State().Step("use").Attempts).To(HaveEach(HaveField("End.NotBegun", true)))

		space.Sh(fmt.Sprintf("cat %s/whole > %s", brought, pack))
		run.Await(HaveField("Phase", v1alpha1.PhaseSucceeded))
		Expect(run.Output("use", "sum") + "\n").To(Equal(sum))
	})
})
