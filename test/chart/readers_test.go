package chart

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/manager"
	"github.com/reprise-dev/reprise/internal/manager/gateway"
	"github.com/reprise-dev/reprise/internal/plugin/cli"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/rig"
)

const (
	secretValue = "hunter2-hunter2"
	// leavesEverything stores a long log, a long output, a secret output and files, and then pauses.
	leavesEverything = `defaults: {image: any}
steps:
- name: build
  env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: token}}}]
  run: seq 5000 | tee file "$REPRISE_OUTPUTS/long"; echo "$TOKEN" | tee private > "$REPRISE_OUTPUTS/key"
- {name: fail, run: exit 1}`
	needsFiles = "you need the ClusterRole edit or reprise-files"
)

// person has only the rights that a spec gives them.
type person string

// bind returns a person with a RoleBinding in the spec's namespace.
func bind(role string) person {
	GinkgoHelper()
	space.Sh(fmt.Sprintf("kubectl create rolebinding %s --clusterrole %[1]s --user %[1]s", role))
	Eventually(space.Try).WithArguments("kubectl auth can-i list runcheckpoints --as "+role, "").Should(Equal("yes\n"))
	return person(role)
}

// exits runs the plugin, which must exit with that code, and returns all that it printed.
func (p person) exits(code int, arguments string) string {
	GinkgoHelper()
	var output bytes.Buffer
	args := append(strings.Fields(arguments), "--kubeconfig", plane.Kubeconfig, "-n", space.Namespace, "--as", string(p))
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	got := cli.Main(ctx, "test", args, genericiooptions.IOStreams{In: strings.NewReader(""), Out: &output, ErrOut: &output})
	Expect(got).To(Equal(code), "%s\n%s", arguments, &output)
	return output.String()
}

func (p person) config() *rest.Config {
	config := rest.CopyConfig(plane.Config)
	config.Impersonate.UserName = string(p)
	return config
}

// asks returns the status of a request for a path below the journal of the run "run".
func (p person) asks(resource protocol.Resource, what string) int {
	GinkgoHelper()
	return statusOf(p.config(), resource, what)
}

func statusOf(config *rest.Config, resource protocol.Resource, what string) int {
	GinkgoHelper()
	api, err := rest.HTTPClientFor(config)
	Expect(err).NotTo(HaveOccurred())
	request, err := http.NewRequest(http.MethodGet, fmt.Sprintf("%s%s/namespaces/%s/%s/run/proxy/%s/%s?offset=0&length=1", strings.TrimSuffix(config.Host, "/"),
		protocol.ReaderRoot, space.Namespace, resource, space.Run("run").Checkpoints()[0].Spec.Journal, what), nil)
	Expect(err).NotTo(HaveOccurred())
	response, err := api.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

// runManager runs a manager with only the rights that the chart gave it, until stop or the end of the spec.
func runManager(options manager.Options) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- manager.Run(ctx, person(managerAccount).config(), options) }()
	stop = sync.OnceFunc(func() {
		cancel()
		Expect(<-stopped).To(Succeed())
	})
	DeferCleanup(stop)
	return stop
}

func pausedRun() *rig.Run {
	GinkgoHelper()
	space.Sh("kubectl create secret generic token --from-literal token=" + secretValue)
	run := space.Start(leavesEverything)
	run.Pauses(v1alpha1.ReasonStepFailed)
	return run
}

var _ = Describe("Logs and files, from a manager that is confined to one namespace,", func() {
	const apiService = "command kubectl get apiservice " + gateway.APIServiceName
	var options manager.Options

	BeforeEach(func(ctx context.Context) {
		install("--set watchNamespace=" + space.Namespace)
		// The chart's Service leads nowhere on the embedded control plane.
		const deleteService = "command kubectl delete service " + protocol.ServiceName + " -n " + ownNamespace
		space.Sh(deleteService)
		address, err := plane.ExposeGateway(ctx, ownNamespace)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { space.Sh(deleteService) })
		options = manager.Options{
			Store: GinkgoT().TempDir(), RunnerImage: "reprise", Namespace: ownNamespace, WatchNamespace: space.Namespace, GatewayBindAddress: address,
		}
	})

	It("go to each role as far as it allows, also after the run is deleted", func() {
		runManager(options)
		pausedRun()
		viewer, reader, editor := bind("reprise-view"), bind("reprise-files"), bind("reprise-edit")
		folder := GinkgoT().TempDir()
		space.Sh("echo mine > " + folder + "/mine")
		for _, p := range []person{viewer, reader} {
			Expect(p.exits(78, "resume run --import laptop --import-files "+folder)).To(ContainSubstring("you need the ClusterRole edit or reprise-edit"))
		}
		Expect(viewer.exits(0, "resume run --inspect")).To(ContainSubstring("You may not read the run's files"))
		Expect(reader.exits(0, "resume run --inspect")).NotTo(ContainSubstring("You may not"))
		editor.exits(0, "resume run --import laptop --import-files "+folder)

		for _, then := range []string{"kubectl delete wfr run", "true"} {
			viewer.exits(0, "status run")
			Expect(viewer.exits(0, "history run")).To(ContainSubstring("build succeeded"))
			Expect(viewer.exits(0, "logs run build")).To(HaveSuffix("\n5000\n"))
			Expect(viewer.exits(0, "cp run build:long - --outputs")).To(ContainSubstring("\n5000"))
			for command, printed := range map[string]string{
				"cp run build:private -": secretValue, "cp run build:key - --outputs": secretValue, "cp run fail:mine -": "mine", "verify run": "is intact",
			} {
				Expect(viewer.exits(78, command)).To(ContainSubstring(needsFiles))
				Expect(reader.exits(0, command)).To(ContainSubstring(printed))
				Expect(editor.exits(0, command)).To(ContainSubstring(printed))
			}
			space.Sh(then)
		}
	})

	It("are kept apart, whatever digests a viewer knows", func(ctx context.Context) {
		runManager(options)
		run, viewer, reader := pausedRun(), bind("reprise-view"), bind("reprise-files")
		connection, err := remote.Connect(viewer.config())
		Expect(err).NotTo(HaveOccurred())
		journal, err := view.Source{Cluster: connection}.Journal(ctx, run.Key())
		Expect(err).NotTo(HaveOccurred())
		blobs, err := journal.Store.Sizes(ctx)
		Expect(err).NotTo(HaveOccurred())
		end := journal.State.Step("build").Attempts[0].End
		Expect(blobs).To(SatisfyAll(HaveKey(end.Files.Digest), HaveKey(end.Outputs["key"].Blob.Digest)))

		served := map[content.Digest]bool{}
		for blob := range blobs {
			Expect(reader.asks(protocol.RunFiles, "blobs/"+string(blob))).To(Equal(http.StatusOK))
			Expect(viewer.asks(protocol.RunFiles, "blobs/"+string(blob))).To(Equal(http.StatusForbidden))
			Expect(viewer.asks(protocol.RunLogs, "blobs/"+string(blob))).To(Equal(http.StatusNotFound))
			for sequence := range len(run.Checkpoints()) + 2 {
				status := viewer.asks(protocol.RunLogs, fmt.Sprintf("checkpoints/%d/%s", sequence, blob))
				if Expect(status).To(BeElementOf(http.StatusOK, http.StatusForbidden)); status == http.StatusOK {
					served[blob] = true
				}
			}
		}
		Expect(served).To(Equal(map[content.Digest]bool{end.Log.Blob.Digest: true, end.Outputs["long"].Blob.Digest: true}))

		By("refusing even an administrator who goes round the API server")
		direct := rest.CopyConfig(plane.Config)
		direct.Host, direct.ServerName = "https://"+options.GatewayBindAddress, protocol.ServerName
		direct.CAData = []byte(space.Sh("command kubectl get secret " + gateway.CASecret + " -n " + ownNamespace + ` -o jsonpath='{.data.tls\.crt}' | base64 -d`))
		Expect(statusOf(direct, protocol.RunFiles, "blobs/"+string(end.Files.Digest))).To(Equal(http.StatusUnauthorized))
	})

	It("are closed to someone whose rights were just removed, though they have read the checkpoints", func(ctx context.Context) {
		runManager(options)
		run, editor := pausedRun(), bind("reprise-edit")
		connection, err := remote.Connect(editor.config())
		Expect(err).NotTo(HaveOccurred())
		journal, err := view.Source{Cluster: connection}.Journal(ctx, run.Key())
		Expect(err).NotTo(HaveOccurred())
		end := journal.State.Step("build").Attempts[0].End
		Expect(end.Outputs["key"].Bytes(ctx, journal.Store)).To(ContainSubstring(secretValue))
		Expect(end.Log.Bytes(ctx, journal.Store)).To(HaveSuffix("\n5000\n"))

		space.Sh("kubectl delete rolebinding reprise-edit")
		Eventually(space.Sh).WithArguments("kubectl auth can-i list runcheckpoints --as reprise-edit || true").Should(Equal("no\n"))
		Expect(end.Outputs["key"].Bytes(ctx, journal.Store)).Error().To(MatchError(ContainSubstring(needsFiles)))
		Expect(end.Log.Bytes(ctx, journal.Store)).Error().To(MatchError(ContainSubstring("get on runlogs/proxy in API group gateway.reprise.dev")))
		Expect(journal.Store.Put(ctx, []byte("more"))).Error().To(MatchError(ContainSubstring("is forbidden")))
	})

	It("come from the spilled commits of a fork, and of runs that earlier releases stored", func() {
		space.Sh(fmt.Sprintf(`tar -xzf test/integration/testdata/release-0.2.0.tar.gz -C %s; cd %[1]s; cp -r store %s
			sed '/"namespace": "default",/d' objects.json | kubectl create -f -`, GinkgoT().TempDir(), filepath.Join(options.Store, space.Namespace)))
		options.TakeOver = "restore" // another cluster wrote these runs
		runManager(options)
		Expect(space.Run("kept").Checkpoints()).To(ContainElement(HaveField("Spec.Spill", Not(BeNil()))))
		viewer, editor := bind("reprise-view"), bind("reprise-edit")
		editor.exits(75, "fork kept --name new --from each")
		Expect(space.Run("new").Checkpoints()).To(ContainElement(HaveField("Spec.Spill", Not(BeNil()))))
		for _, name := range []string{"kept", "forked", "new"} {
			viewer.exits(0, "history "+name)
			Expect(viewer.exits(0, "logs "+name+" make")).To(HaveSuffix("\n2000\n"))
			Expect(viewer.exits(78, "cp "+name+" make:many/300 -")).To(ContainSubstring(needsFiles))
			Expect(editor.exits(0, "cp "+name+" make:many/300 -")).To(Equal("300\n"))
			editor.exits(0, "verify "+name)
		}
	})

	It("come through a standby, and leave no APIService behind when the managers stop", func() {
		options.LeaderElect = true
		first := options
		first.GatewayBindAddress = "127.0.0.1:0"
		stopLeader := runManager(first)
		Eventually(space.Try).WithArguments(apiService+" -o jsonpath='{.metadata.ownerReferences[*].name}'", "").Should(Equal("reprise-manager"))
		stopStandby := runManager(options) // the Service leads only to this one
		pausedRun()
		viewer := bind("reprise-view")
		Eventually(space.Sh).WithArguments(apiService + " -o jsonpath='{.status.conditions[0].status}'").Should(Equal("True"))
		Expect(viewer.exits(0, "logs run build")).To(HaveSuffix("\n5000\n"))

		Eventually(space.Try).WithArguments("kubectl auth can-i get runlogs --subresource proxy --as reprise-view", "").Should(Equal("yes\n"))
		space.Sh("command kubectl api-resources")
		stopStandby()
		stopLeader()
		Expect(space.Sh(apiService + " --ignore-not-found")).To(BeEmpty())
	})
})

var _ = Describe("The chart's RBAC", func() {
	It("binds nobody but the manager", func() {
		for name, object := range objects(render) {
			if strings.HasSuffix(object.GetKind(), "RoleBinding") {
				Expect(object.Object["subjects"]).To(ConsistOf(HaveKeyWithValue("name", "reprise-manager")), name)
			}
		}
	})

	It("lets the manager register no API but its own", func() {
		install("")
		output, err := space.Try("command kubectl apply --server-side -f - --as "+managerAccount, `---
{apiVersion: apiregistration.k8s.io/v1, kind: APIService,
  metadata: {name: v1.example.com}, spec: {group: example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}`)
		Expect(err).To(HaveOccurred())
		Expect(output).To(ContainSubstring("forbidden"))
	})
})
