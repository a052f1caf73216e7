//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

const (
	enforceRestricted = "pod-security.kubernetes.io/enforce=restricted"
	thisModule        = "github.com/reprise-dev/reprise"
)

// packed is a folder outside the checkout with the chart, this platform's plugin and a sample.
type packed struct{ folder, version string }

func pack() packed {
	GinkgoHelper()
	p := packed{GinkgoT().TempDir(), strings.TrimSpace(space.Sh("sed -n 's/^appVersion: //p' charts/reprise/Chart.yaml"))}
	space.Sh(fmt.Sprintf("make dist-chart dist-plugin DIST=%s PLATFORMS=%s/%s; cp config/samples/release.yaml %[1]s", p.folder, runtime.GOOS, runtime.GOARCH))
	p.sh("helm get values reprise -o yaml -n " + ownNamespace + " > values.yaml")
	return p
}

func (p packed) sh(script string) string {
	GinkgoHelper()
	return space.Sh("cd " + p.folder + "\n" + script)
}

// install installs or upgrades to the packaged chart, with the values that the cluster had.
func (p packed) install(flags string) {
	GinkgoHelper()
	p.sh(fmt.Sprintf("helm upgrade --install reprise reprise-%s.tgz -n %s -f values.yaml --force-conflicts --wait --timeout 2m %s", p.version, ownNamespace, flags))
}

// runsMainJob takes the sample through its pause, with the plugin in a subfolder and no other.
func (p packed) runsMainJob(subfolder, version string) {
	GinkgoHelper()
	output := p.sh(`PATH=$PWD/` + subfolder + `:` + cluster.Programs + `:/usr/bin:/bin
		kubectl reprise version
		kubectl reprise run -f release.yaml || [ $? = 75 ]
		kubectl create secret generic registry --from-literal=token=s3cr3t-t0ken
		kubectl reprise resume release
		kubectl reprise logs release publish`)
	Expect(output).To(HavePrefix(fmt.Sprintf("Plugin:  %s\nManager: %s (reprise:%[2]s)\n", version, p.version)))
	Expect(output).To(ContainSubstring("published app 1.4.0"))
	run := space.Run("release")
	Expect(run.Succeeds().Resumes).To(ConsistOf(HaveField("By", "admin")))
	Expect(run.Starts()).To(Equal([]string{"build", "test", "publish", "publish"}))
}

// outlasts runs disturb while a step is running. It gets a function that lets the step end.
func outlasts(disturb func(let func())) {
	GinkgoHelper()
	run := start(`
steps:
- {name: before, run: echo before > ran}
- {name: during, run: 'echo begun | tee -a ran; reprise note begun; until [ -e /tmp/go ]; do sleep 0.1; done; echo ended | tee -a ran'}
- {name: after, pod: {labels: {own: pod}}, run: cp ran $REPRISE_OUTPUTS}`)
	pod := run.RunningPod("during")
	disturb(func() { space.Sh("command kubectl -n " + pod.Namespace + " exec " + pod.Name + " -- touch /tmp/go") })
	run.Succeeds()
	Expect(run.Starts()).To(Equal([]string{"before", "during", "after"}))
	Expect(run.Output("after", "ran")).To(Equal("before\nbegun\nended"))
	Expect(run.Text(run.State().Step("during").Attempts[0].End.Log)).To(Equal("begun\nended\n"))
}

var _ = Describe("A release", Serial, Ordered, func() {
	const own = "command kubectl -n " + ownNamespace
	var release packed

	BeforeAll(func() {
		release = pack()
		space.Sh("kubectl label --overwrite namespace " + ownNamespace + " " + enforceRestricted)
		DeferCleanup(func() {
			space.Sh("kubectl label namespace " + ownNamespace + " pod-security.kubernetes.io/enforce-")
			release.install("")
		})
	})

	It("is upgraded during a step, to a manager under the restricted Pod Security level", func() {
		outlasts(func(let func()) {
			before := space.Sh(own + " get pods -o name")
			release.install("--set git.image=" + gitImage)
			Expect(space.Sh(own + " get pods -o name")).NotTo(ContainSubstring(before))
			let()
		})
	})

	It("checks out, reads anchors and sends webhooks under that level, with no setting for it", func() {
		server := startForge()
		space.Sh("kubectl label namespace " + space.Namespace + " " + enforceRestricted)
		manager := space.Sh(own + " get pods -o jsonpath='{.items[0].status.podIP}'")
		run := space.Start(fmt.Sprintf(`
git: {url: "%s", branch: work, base: main, secretRef: {name: %s}}
hooks: [{name: ping, events: [started], webhook: {url: "http://%s:8081/healthz"}}]
steps:
- name: read
  image: busybox:1.35
  securityContext:
    {runAsUser: 1234, runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
  run: '[ $REPRISE_ATTEMPT = 2 ]; cp README $REPRISE_OUTPUTS'`, server.URL, forgeSecret, manager))
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		run.Succeeds()
		Expect(run.Output("read", "README")).To(Equal("first"))
		run.Await(HaveField("Hooks", ConsistOf(v1alpha1.HookStatus{Name: "ping", Delivered: 1})))
	})

	It("runs scripts of every kind under that level, with the documented defaults", func() {
		space.Sh("kubectl label namespace " + space.Namespace + " " + enforceRestricted)
		defaults := regexp.MustCompile("(?s)```yaml\n(defaults:.*?)```").FindStringSubmatch(space.Sh("cat docs/operating/security.md"))[1]
		run := space.Start(defaults + `  image: busybox:1.35
anchors: [{name: world, read: echo still}]
hooks: [{name: tell, events: [succeeded], run: echo told}]
steps: [{name: a, run: id -u > $REPRISE_OUTPUTS/user}]`)
		run.Succeeds()
		Expect(run.Output("a", "user")).To(Equal("65534"))
		run.Await(HaveField("Hooks", ConsistOf(v1alpha1.HookStatus{Name: "tell", Delivered: 1})))
	})

	It("is uninstalled during a step, which ends meanwhile and reports after the reinstall", func() {
		const kept = own + " get pvc/reprise-store secret/reprise-gateway-ca service/reprise-gateway crd/{workflowruns,runcheckpoints}.reprise.dev" +
			" -o jsonpath='{.items[*].metadata.uid}'"
		outlasts(func(let func()) {
			before := space.Sh(kept)
			space.Sh("helm uninstall reprise --cascade foreground --wait -n " + ownNamespace)
			Eventually(space.Sh).WithArguments(own + " get pods,deployments -o name").Should(BeEmpty())
			let()
			release.install("")
			Expect(space.Sh(kept)).To(Equal(before))
		})
	})

	It("is backed up and restored as the docs say", func() {
		page := strings.ReplaceAll(space.Sh("cat docs/operating/backup.md"), " -A ", " -n "+space.Namespace+" ")
		blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1)
		Expect(blocks).To(HaveLen(3))
		stopAndExport, startManager, apply := blocks[0][1], blocks[1][1], blocks[2][1]
		run := start(`steps: [{name: a, run: echo kept > file}, {name: b, run: '[ $REPRISE_ATTEMPT = 2 ]; cp file $REPRISE_OUTPUTS'}]`)
		run.Pauses(v1alpha1.ReasonStepFailed)

		release.sh("unset -f kubectl\n" + stopAndExport)
		release.sh(fmt.Sprintf(`tar -C %[1]s -cf store.tar %[2]s; rm -r %[1]s/%[2]s; kubectl delete workflowruns,runcheckpoints --all
			tar -C %[1]s -xf store.tar`, storeFolder, space.Namespace))
		label := "restore-" + space.Namespace
		release.install("--set replicas=0,storage.takeOver=" + label)
		release.sh("unset -f kubectl\n" + apply + startManager + own + " rollout status deployment/reprise-manager --timeout 2m")
		run.Pauses(v1alpha1.ReasonCheckpointExists)
		Expect(os.ReadFile(filepath.Join(storeFolder, "reprise-owner.json"))).To(ContainSubstring(label))
		Expect(space.Sh(own + " logs deployment/reprise-manager")).To(ContainSubstring("Took the store over"))
		// The Service takes a moment to find the new manager.
		Eventually(space.Try).WithArguments("kubectl reprise verify run >/dev/null", "").Should(BeEmpty())
		space.Sh("kubectl reprise resume run")
		Expect(run.Starts()).To(Equal([]string{"a", "b", "b"}))
		Expect(run.Output("b", "file")).To(Equal("kept"))
	})

	It("runs the main job with the plugin that its krew manifest names", func() {
		release.sh(`
			archive=$(sed -n 's|.*uri: .*/||p' reprise.yaml)
			echo "$(sed -n 's|.*sha256: "\(.*\)"|\1|p' reprise.yaml)  $archive" | sha256sum --check
			mkdir krew; tar -C krew -xf "$archive" "$(sed -n 's|.*bin: ||p' reprise.yaml)"`)
		release.runsMainJob("krew", release.version)
	})

	It("runs the main job with the plugin from go install", func() {
		// Go caches a version for good, so each test has its own.
		version, repository := fmt.Sprint("0.0.1-test.", time.Now().UnixNano()), GinkgoT().TempDir()
		DeferCleanup(func() {
			space.Sh(`cd "$(go env GOMODCACHE)"; shopt -s nullglob
				for cached in ` + thisModule + `@v` + version + `* cache/download/` + thisModule + `/@v/v` + version + `*; do
					chmod -R u+w "$cached"; rm -r "$cached"
				done`)
		})
		settings := filepath.Join(release.folder, "gitconfig")
		Expect(os.WriteFile(settings, fmt.Appendf(nil, `
[user]
name = Test
email = test@example.com
[url "file://%s"]
insteadOf = https://%s
`, repository, thisModule), 0o600)).To(Succeed())
		root, err := filepath.Abs(rig.Root())
		Expect(err).NotTo(HaveOccurred())
		release.sh(fmt.Sprintf(`
			export GIT_CONFIG_GLOBAL=%[1]s GIT_ALLOW_PROTOCOL=file GOPRIVATE=%[2]s GOBIN=$PWD/gobin CGO_ENABLED=0
			git init -q --bare %[3]s
			(cd %[4]s; export GIT_DIR=%[3]s GIT_WORK_TREE=.; git add -A; git commit -qm release; git tag v%[5]s)
			go install %[6]s/cmd/kubectl-reprise@v%[5]s`, settings, filepath.Dir(thisModule), repository, root, version, thisModule))
		release.runsMainJob("gobin", version)
	})
})
