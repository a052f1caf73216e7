// Package chart tests what the chart renders against the API server of the embedded control plane.
package chart

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/hack/embedded"
	"github.com/reprise-dev/reprise/internal/manager"
	"github.com/reprise-dev/reprise/test/rig"
)

func TestChart(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	RunSpecs(t, "Chart")
}

const (
	ownNamespace   = "reprise-system"
	managerAccount = "system:serviceaccount:" + ownNamespace + ":reprise-manager"
	render         = "hack/manifest charts/reprise "
)

var (
	plane   *embedded.Cluster
	cluster *rig.Cluster
	space   *rig.Space
)

var _ = BeforeSuite(func(ctx context.Context) {
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	var err error
	plane, err = embedded.Start(ctx, embedded.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(plane.Stop)
	cluster = &rig.Cluster{Client: rig.NewClient(plane.Config), Kubeconfig: plane.Kubeconfig, Programs: strings.TrimSuffix(plane.Kubectl, "/kubectl")}
	// The first call may fetch helm, and say so.
	(&rig.Space{Cluster: cluster}).Sh("hack/helm version")
})

var _ = BeforeEach(func(ctx context.Context) {
	namespace, err := plane.NewNamespace(ctx)
	Expect(err).NotTo(HaveOccurred())
	space = cluster.Enter(namespace)
})

// install applies the chart, less the CRDs, which the control plane has.
func install(flags string) {
	GinkgoHelper()
	space.Sh(render + "--set crds.enabled=false " + flags + " | command kubectl apply -f -")
}

// startManager runs a manager for the spec's namespace, with only the rights that the chart gave it.
func startManager(changes ...func(*manager.Options)) {
	config := rest.CopyConfig(plane.Config)
	config.Impersonate.UserName = managerAccount
	options := manager.Options{
		Store: GinkgoT().TempDir(), RunnerImage: "reprise", Namespace: ownNamespace, WatchNamespace: space.Namespace, GatewayBindAddress: "127.0.0.1:0",
	}
	for _, change := range changes {
		change(&options)
	}
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- manager.Run(ctx, config, options) }()
	DeferCleanup(func() {
		cancel()
		Expect(<-stopped).To(Succeed())
	})
}

// objects returns what a script prints, by "Kind/name".
func objects(script string) map[string]*unstructured.Unstructured {
	GinkgoHelper()
	found := map[string]*unstructured.Unstructured{}
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(space.Sh(script))); ; {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(&object.Object)
		if errors.Is(err, io.EOF) {
			return found
		}
		Expect(err).NotTo(HaveOccurred())
		if object.Object != nil {
			found[object.GetKind()+"/"+object.GetName()] = object
		}
	}
}
