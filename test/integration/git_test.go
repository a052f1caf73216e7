package integration

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/test/gitserver"
	"github.com/reprise-dev/reprise/test/rig"
)

const forgeToken = "forge-hunter2"

// forge is a git server on loopback, with a repository whose main branch has one commit.
type forge struct {
	url, folder string
	down        atomic.Bool
}

func newForge() *forge {
	f := &forge{folder: GinkgoT().TempDir()}
	handler := gitserver.Handler(f.folder, forgeToken)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f.down.Load() {
			http.Error(w, "down", http.StatusBadGateway)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	DeferCleanup(server.Close)
	f.url = server.URL + "/app.git"
	space.Sh("kubectl create secret generic forge --from-literal=token=" + forgeToken + "; git init -q --bare -b main " + f.folder + "/app.git")
	f.outsider(`git switch -qc main; printf 'one\ntwo\n' > code; git add .; git commit -qm first; git push -q origin main`)
	return f
}

// outsider runs a script in a clone of someone else's.
func (f *forge) outsider(script string) string {
	GinkgoHelper()
	return strings.TrimSpace(space.Sh(fmt.Sprintf(
		"cd %s; git clone -q %s/app.git . 2> /dev/null; git config user.name other; git config user.email other@example.com\n%s",
		GinkgoT().TempDir(), f.folder, script)))
}

func (f *forge) start(steps string) *rig.Run {
	GinkgoHelper()
	return start("git: {url: " + f.url + ", branch: work, base: main, secretRef: {name: forge}}\n" + steps)
}

func refusal(run *rig.Run, pause v1alpha1.Pause) v1alpha1.Verdict {
	GinkgoHelper()
	run.Resume(pause)
	verdicts := run.Await(HaveField("Resumes", ContainElement(HaveField("Pause", pause.ID)))).Resumes
	Expect(verdicts[len(verdicts)-1].Accepted).To(BeFalse())
	return verdicts[len(verdicts)-1]
}

var _ = Describe("A run with git", func() {
	var server *forge
	BeforeEach(func() { server = newForge() })

	const work = `
steps:
- name: implement
  with: {COMMIT: git.commit}
  run: |
    [ $COMMIT = $(git rev-parse HEAD) ]
    sed -i s/one/ours/ code; git commit -qam ours; echo draft > notes
    ! git push origin HEAD
- {name: test, check: {}, run: echo test >> $SCRATCH/ran}
- {name: approve, ask: {question: "Push?", choices: [push]}}
- {name: publish, effect: true, run: git push origin HEAD; cat notes code > $REPRISE_OUTPUTS/files}
- {name: after, ask: {question: "Done?", choices: [done]}}`

	It("checks out and pushes, keeps its credentials to itself, and takes its own push for no drift", func(ctx SpecContext) {
		run := server.start(work)
		run.Resume(run.Pauses(v1alpha1.ReasonDecisionRequired))
		run.Await(HaveField("Pauses", ConsistOf(HaveField("Step", "after"))))
		run.Resume(run.Pauses(v1alpha1.ReasonDecisionRequired))
		run.Succeeds()
		Expect(server.outsider("git log --format=%s origin/work")).To(Equal("ours\nfirst"))
		Expect(treetest.Files(ctx, run.Store(), run.State().Result("publish").Files)).NotTo(ContainElement(ContainSubstring(forgeToken)))
	})

	It("refuses a resume after someone's push or without its remote, and accepts drift with all its work", func() {
		run := server.start(work)
		pause := run.Pauses(v1alpha1.ReasonDecisionRequired)
		server.down.Store(true)
		Expect(refusal(run, pause)).To(SatisfyAll(HaveField("Reason", v1alpha1.ReasonDrifted), HaveField("Message", ContainSubstring("cannot be read"))))

		server.down.Store(false)
		head := server.outsider("git switch -qc work; echo theirs > other; git add .; git commit -qm theirs; git push -q origin work; git rev-parse HEAD")
		Expect(refusal(run, run.Pauses(v1alpha1.ReasonDecisionRequired)).Message).To(ContainSubstring(`moved from "absent" to "` + head))
		run.Resume(run.Pauses(v1alpha1.ReasonDecisionRequired))
		run.Await(HaveField("Pauses", ConsistOf(HaveField("Step", "after"))))
		Expect(server.outsider("git log --format=%s origin/work")).To(SatisfyAll(ContainSubstring("ours"), ContainSubstring("theirs")))
		Expect(run.Output("publish", "files")).To(Equal("draft\nours\ntwo"))
		Expect(witnessed()).To(Equal([]string{"test", "test"}))
	})

	It("pauses when its work conflicts with the drift, until a side is preferred", func() {
		run := server.start(work)
		pause := run.Pauses(v1alpha1.ReasonDecisionRequired)
		server.outsider("git switch -qc work; sed -i s/one/theirs/ code; git commit -qam theirs; git push -q origin work")
		run.Patch(fmt.Sprintf("{resume: [{pause: %s, choice: push, acceptDrift: true}]}", pause.ID))
		conflict := run.Pauses(v1alpha1.ReasonWorkspaceConflict)
		Expect(conflict.Message).To(ContainSubstring("code"))
		run.Resume(conflict)
		run.Await(HaveField("Pauses", ConsistOf(HaveField("Step", "after"))))
		Expect(run.Output("publish", "files")).To(Equal("draft\nours\ntwo"))
	})

	It("pauses at the first failure of its checkout", func() {
		space.Sh("kubectl delete secret forge; kubectl create secret generic forge --from-literal=token=wrong-token")
		run := server.start("steps: [{name: a, run: x}]")
		Expect(run.Pauses(v1alpha1.ReasonEnvironmentFault).Message).To(ContainSubstring("git-checkout"))
		Expect(run.Starts()).To(Equal([]string{"git-checkout"}))
	})

	It("purges its own branch, and never the default one", func() {
		const push = "steps: [{name: publish, effect: true, run: git push origin HEAD}]"
		run := start("git: {url: " + server.url + ", branch: main, secretRef: {name: forge}}\n" + push)
		run.Succeeds()
		run.Patch("{clean: true, purge: true}")
		run.Await(WithTransform(func(status v1alpha1.WorkflowRunStatus) bool {
			return meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionPurged)
		}, BeTrue()))
		run.Patch("{purge: false}")
		Eventually(space.Sh).WithArguments("kubectl get wfr -o name").Should(BeEmpty())

		server.start(push).Succeeds()
		Expect(server.outsider("git branch -r")).To(ContainSubstring("origin/work"))
		run.Patch("{clean: true, purge: true}")
		Eventually(space.Sh).WithArguments("kubectl get wfr -o name").Should(BeEmpty())
		Expect(server.outsider("git branch -r")).To(SatisfyAll(ContainSubstring("origin/main"), Not(ContainSubstring("origin/work"))))
	})
})

var _ = Describe("An anchor", func() {
	It("is compared when a run wakes itself, and its sync brings the files up to date", func() {
		space.Sh("echo v1 > " + scratch + "/schema")
		run := start(`
anchors: [{name: schema, read: cat $SCRATCH/schema, sync: echo "$ANCHOR_OLD to $ANCHOR_NEW" >> client}]
steps:
- {name: generate, run: echo generated > client}
- name: use
  run: |
    cp client $REPRISE_OUTPUTS; ls > $REPRISE_OUTPUTS/files
    [ $REPRISE_ATTEMPT = 2 ] || { touch carried; echo v2 > $SCRATCH/schema; reprise pause --for 1s; }`)
		pause := run.Await(HaveField("Reason", v1alpha1.ReasonDrifted)).Pauses[0]
		Expect(pause.Message).To(ContainSubstring(`Anchor schema has moved from "v1" to "v2"`))
		run.Resume(pause)
		run.Succeeds()
		Expect([]string{run.Output("use", "client"), run.Output("use", "files")}).To(Equal([]string{"generated\nv1 to v2", "client"}))
	})
})
