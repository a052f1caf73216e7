//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("A trigger", func() {
	It("tests each push, cancels the run of the one before, and tells the forge each commit's status", func() {
		server, trigger := startForge(), space.Trigger("ci")
		sample, err := os.ReadFile(filepath.Join(rig.Root(), "config", "samples", "triggers", "github-ci.yaml"))
		Expect(err).NotTo(HaveOccurred())
		space.Sh("kubectl create secret generic ci-webhook --from-literal=secret=s3cr3t")
		space.Apply(strings.NewReplacer(
			"url: https://github.com/OWNER/REPO", "image: "+gitImage+"\n    url: "+server.URL,
			"https://api.github.com/repos/OWNER/REPO", "http://"+server.address,
		).Replace(string(sample)))
		trigger.Is(v1alpha1.TriggerListening)
		address := space.Sh("kubectl get service reprise-trigger-ci -o jsonpath='{.spec.clusterIP}'")
		Eventually(space.Try).WithArguments("command kubectl -n "+space.Namespace+" exec forge -- timeout 2 wget -q -O - http://"+address+"/readyz", "").Should(BeEmpty())
		server.Sh(`hook=/srv/app.git/hooks/post-receive; printf '#!/bin/sh\nexec gitserver notify http://` + address + ` s3cr3t\n' > $hook; chmod +x $hook`)

		// The push prints the listener's answer, which names the run.
		push := func(test string) (run *rig.Run, commit string) {
			GinkgoHelper()
			output := server.Sh("echo '" + test + "' > test.sh; git add .; git commit -qm change; git push -q origin HEAD:main; git rev-parse HEAD")
			Expect(output).To(ContainSubstring(`"outcome":"Created"`))
			return space.Run(regexp.MustCompile(`ci-\w{12}`).FindString(output)), regexp.MustCompile(`\w{40}`).FindString(output)
		}
		statuses := func(commit string) string { return server.Sh("wget -q -O - http://127.0.0.1:8080/statuses/" + commit) }

		slow, first := push("reprise note begun; sleep 600")
		slow.Running("test")
		good, second := push("echo passed")
		Expect(rig.Message(slow.Await(HaveField("Reason", v1alpha1.ReasonCancelled)))).To(ContainSubstring(good.Name))
		good.Succeeds()
		Expect(space.Sh("kubectl reprise logs " + good.Name + " test")).To(Equal("passed\n"))
		bad, third := push("exit 1")
		bad.Await(HaveField("Phase", v1alpha1.PhaseAbandoned))
		for commit, told := range map[string]string{first: "pending error", second: "pending success", third: "pending failure"} {
			Eventually(statuses).WithArguments(commit).Should(Equal(told))
		}

		Expect(server.Sh("git push -q origin HEAD:topic; git push -q origin :topic")).To(MatchRegexp(`(?s)spec.when is false.*its type, delete, is not in`))
		space.Sh("kubectl delete runtrigger ci")
		Eventually(space.Sh).WithArguments("kubectl get pods,services -l reprise.dev/listener -o name").Should(BeEmpty())
		Expect(trigger.Runs()).To(ConsistOf(slow.Name, good.Name, bad.Name))
	})

	It("listens in a restricted namespace, once its Secret is there", func() {
		space.Sh("kubectl label namespace " + space.Namespace + " pod-security.kubernetes.io/enforce=restricted")
		space.Apply(rig.TriggerManifest("hook", "webhook: {sender: GitLab, secretRef: {name: hook}}\nrun: {steps: [{name: a, ask: {question: Why}}]}"))
		trigger := space.Trigger("hook")
		Expect(trigger.Is(v1alpha1.TriggerWaitingForListener)).To(ContainSubstring("the key secret of the Secret hook"))
		space.Sh("kubectl create secret generic hook --from-literal=secret=s3cr3t")
		trigger.Is(v1alpha1.TriggerListening)
	})

	It("knows the time zone of the sample, and starts its run on request", func() {
		space.Sh("kubectl apply -f config/samples/triggers/nightly.yaml")
		trigger := space.Trigger("nightly")
		Expect(trigger.Await(HaveField("Reason", v1alpha1.TriggerScheduled)).NextTick.UTC().Format("15:04")).To(BeElementOf("00:30", "01:30"))
		space.Sh("kubectl reprise run --trigger nightly --name now")
		Expect(space.Run("now").Output("report", "title")).To(MatchRegexp(`^The report for \d{4}-\d\d-\d\d$`))
	})
})
