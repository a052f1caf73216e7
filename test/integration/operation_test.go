package integration

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

func freeAddress() string {
	GinkgoHelper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	Expect(listener.Close()).To(Succeed())
	return listener.Addr().String()
}

func get(address, path string) (string, error) {
	response, err := http.Get("http://" + address + path)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

var _ = Describe("The manager", func() {
	It("serves every metric that the dashboard, the alerts and the docs name", func() {
		watched := options
		watched.MetricsBindAddress, watched.HealthBindAddress, watched.WatchNamespace = freeAddress(), freeAddress(), space.Namespace
		useManager(plane.Config, watched)
		Eventually(get).WithArguments(watched.HealthBindAddress, "/readyz").Should(Equal("ok"))
		run := start(`
steps:
- {name: a, run: 'reprise usage usd=1.5; for i in $(seq 25); do reprise usage m$i=1; done'}
- {name: b, run: reprise usage usd=1; exit 1}`)
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		run.Pauses(v1alpha1.ReasonStepFailed)

		var served string
		Eventually(func() (string, error) {
			var err error
			served, err = get(watched.MetricsBindAddress, "/metrics")
			return served, err
		}).Should(ContainSubstring(`reprise_runs{phase="Paused",reason="StepFailed"} 1` + "\n"))
		Expect(strings.Split(served, "\n")).To(ContainElements(
			`reprise_spend_total{meter="usd"} 3.5`, `reprise_spend_total{meter="other"} 6`, `reprise_reused_steps_total 1`, `reprise_handover_seconds_count 1`,
			`reprise_step_duration_seconds_count{outcome="StepFailed"} 2`, `reprise_pauses_total{reason="StepFailed"} 2`, `reprise_resumes_total{verdict="Accepted"} 1`))
		for _, file := range []string{"charts/reprise/files/dashboard.json", "charts/reprise/files/alerts.yaml", "docs/operating/monitoring.md"} {
			names := regexp.MustCompile(`\b(?:reprise|controller_runtime)_\w+`).FindAllString(read(file), -1)
			Expect(names).NotTo(BeEmpty())
			for _, name := range names {
				Expect(regexp.MustCompile(`(?m)^`+name+`(_count)?[ {]`).MatchString(served)).To(BeTrue(), "%s names %s", file, name)
			}
		}
	})

	It("leaves other namespaces and what they have stored alone when it watches one", func(ctx context.Context) {
		other, err := plane.NewNamespace(ctx)
		Expect(err).NotTo(HaveOccurred())
		watched := withOwnStore()
		watched.Retention = time.Millisecond
		for _, namespace := range []string{other, space.Namespace} {
			folder := leaveBlob(ctx, watched.Store, namespace, "gone")
			space.Sh("cd " + folder + "; mkdir marks; printf 2020-01-01T00:00:00Z > marks/orphaned")
		}
		useManager(plane.Config, watched)
		foreign := cluster.Enter(other).Start(withDefaults(`steps: [{name: a, run: "true"}]`))
		start(`steps: [{name: a, run: "true"}]`).Succeeds()
		Eventually(filepath.Join).WithArguments(watched.Store, space.Namespace, "gone").ShouldNot(BeADirectory())
		Expect(filepath.Join(watched.Store, other, "gone")).To(BeADirectory())
		Expect(foreign.Checkpoints()).To(BeEmpty())
	})

	It("is ready as a standby, relays to the leader, and takes over a running step", func() {
		leader, standby := options, options
		leader.LeaderElect, standby.LeaderElect = true, true
		leader.GatewayBindAddress, standby.HealthBindAddress = freeAddress(), freeAddress()
		// Runners are given the standby's address, as a Service may do.
		useManager(plane.Config, options)
		run := start("steps: [{name: a, run: 'echo a >> $SCRATCH/ran; reprise note began; " + untilLet + "; reprise note relayed; until [ -e $SCRATCH/end ]; do sleep 0.02; done'}]")
		run.Running("a")
		stopManager()
		startManager(plane.Config, leader)
		stopLeader := stopManager
		DeferCleanup(stopLeader)
		Eventually(space.Try).WithArguments("command kubectl get lease reprise-manager -n default -o yaml", "").Should(ContainSubstring(leader.GatewayBindAddress))
		startManager(plane.Config, standby)
		Eventually(get).WithArguments(standby.HealthBindAddress, "/readyz").Should(Equal("ok"))

		let()
		run.Await(HaveField("Notes", HaveLen(2)))
		stopLeader()
		Expect(os.WriteFile(filepath.Join(scratch, "end"), nil, 0o600)).To(Succeed())
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"a"}))
	})
})
