package chart

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("The admission policy, under a manager for one namespace,", func() {
	const (
		steps   = "steps: [{name: a, image: any, run: exit 1}]\n"
		ownName = "must be your own name"
	)
	var (
		run   *rig.Run
		pause string
	)
	entry := func(pause, fields string) string { return fmt.Sprintf("resume: [{pause: %s, %s}]", pause, fields) }
	// apply writes the run as a GitOps tool does, and returns the complaint if that is refused.
	apply := func(as, resume string) string {
		output, err := space.Try("kubectl apply --server-side --force-conflicts -f - --as "+as, rig.Manifest("run", steps+resume))
		if err == nil {
			return ""
		}
		return output
	}
	// try is apply without effect.
	try := func(as, resume string) string { return apply(as+" --dry-run=server", resume) }
	configure := func(values string) {
		install("--set watchNamespace=" + space.Namespace + values)
	}

	BeforeEach(func() {
		configure("")
		space.Sh("kubectl create rolebinding editors --clusterrole reprise-edit --group system:authenticated")
		startManager()
		Eventually(apply).WithArguments("git", "").Should(BeEmpty())
		run = space.Run("run")
		pause = run.Pauses(v1alpha1.ReasonStepFailed).ID
		// The API server takes a moment to load a policy, or to drop the settings of the last spec.
		Eventually(try).WithArguments("git", entry(pause, "by: ada")).Should(ContainSubstring(ownName + ", git"))
		Eventually(try).WithArguments("git", entry(pause, "note: none")).Should(BeEmpty())
	})

	It("refuses another's name, also for a pause that status does not show yet", func() {
		Expect(apply("kim", entry(pause, "by: ada"))).To(ContainSubstring(ownName + ", kim"))
		Expect(apply("kim", entry("a-000000", "by: ada"))).To(ContainSubstring(ownName))
		Expect(apply("kim", entry(pause, "by: kim"))).To(BeEmpty())
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).ID).NotTo(Equal(pause))
		Expect(run.Get().Status.Resumes).To(ConsistOf(SatisfyAll(HaveField("By", "kim"), HaveField("Accepted", true))))
	})

	It("lets others keep an entry that awaits its verdict, and not change it", func() {
		space.Sh("kubectl delete rolebinding reprise-manager-runs")
		Eventually(space.Try).WithArguments("kubectl auth can-i create runcheckpoints --as "+managerAccount+" || :", "").Should(Equal("no\n"))
		Expect(apply("ada", entry(pause, "by: ada"))).To(BeEmpty())
		Expect(apply("kim", entry(pause, "by: ada")+"\nparallelism: 2")).To(BeEmpty())
		Expect(apply("kim", entry(pause, "by: ada, abandon: true"))).To(ContainSubstring(ownName))
	})

	It("lets anyone apply again, remove and roll back an entry, to no effect", func() {
		Expect(apply("ada", entry(pause, "by: ada"))).To(BeEmpty())
		next := run.Pauses(v1alpha1.ReasonStepFailed).ID
		for _, resume := range []string{entry(pause, "by: ada"), "", entry(pause, "by: ada"), entry(pause, "by: lee")} {
			Expect(apply("git", resume)).To(BeEmpty())
			Expect(run.Pauses(v1alpha1.ReasonStepFailed).ID).To(Equal(next))
		}
	})

	It("admits an export, whose entries answer nothing", func() {
		space.Sh("kubectl delete wfr run")
		for range 2 {
			Expect(apply("git", entry(pause, "by: ada"))).To(BeEmpty())
		}
		run.Pauses(v1alpha1.ReasonCheckpointExists)
		Expect(run.Get().Status.Resumes).To(ConsistOf(HaveField("Reason", v1alpha1.ReasonStalePause)))
	})

	It("lets delegates speak for others, and can ask everyone else for a name", func() {
		configure(",admission.requireName=true,admission.delegates.users[0]=git,admission.delegates.groups[0]=bots")
		Eventually(try).WithArguments("git", entry(pause, "by: ada")).Should(BeEmpty())
		Expect(try("git", entry(pause, "note: none"))).To(BeEmpty())
		Expect(try("kim --as-group bots", entry(pause, "by: ada"))).To(BeEmpty())
		Expect(try("bots", entry(pause, "by: ada"))).To(ContainSubstring(ownName))
		Expect(try("kim", entry(pause, "note: none"))).To(ContainSubstring("set by to kim"))
		Expect(try("kim", entry(pause, "by: kim"))).To(BeEmpty())
	})
})
