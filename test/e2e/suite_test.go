//go:build e2e

// Package e2e tests an installed Reprise with real containers, on the cluster of hack/cluster.
// Specs run side by side, each in its own namespace. One that disturbs the manager or loads the machine is marked Serial.
package e2e

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
	"github.com/reprise-dev/reprise/test/rig"
)

func TestE2E(t *testing.T) {
	RegisterFailHandler(Fail)
	ctrllog.SetLogger(GinkgoLogr)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "End to end")
}

const ownNamespace = "reprise-system"

var (
	config  *rest.Config
	cluster *rig.Cluster
	space   *rig.Space
	// storeFolder is the manager's volume.
	storeFolder string
	// sharedFolder is the same for all processes of the suite.
	sharedFolder string
)

var _ = SynchronizedBeforeSuite(func() []byte { return []byte(GinkgoT().TempDir()) }, func(ctx context.Context, folder []byte) {
	sharedFolder = string(folder)
	kubeconfig := os.Getenv("KUBECONFIG")
	Expect(kubeconfig).NotTo(BeEmpty(), "run this suite with make e2e")
	var err error
	config, err = clientcmd.BuildConfigFromFlags("", kubeconfig)
	Expect(err).NotTo(HaveOccurred())
	kubectl, err := exec.LookPath("kubectl")
	Expect(err).NotTo(HaveOccurred())
	cluster = &rig.Cluster{Client: rig.NewClient(config), Kubeconfig: kubeconfig, Programs: filepath.Dir(kubectl)}

	// The local cluster's volumes are folders of this machine.
	var volumes corev1.PersistentVolumeList
	Expect(cluster.Client.List(ctx, &volumes)).To(Succeed())
	var own corev1.PersistentVolume
	Expect(volumes.Items).To(ContainElement(SatisfyAll(
		HaveField("Spec.ClaimRef.Namespace", ownNamespace), HaveField("Status.Phase", corev1.VolumeBound)), &own))
	storeFolder = own.Spec.HostPath.Path
	blobs, err := store.Open(ctx, storeFolder)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(blobs.Close)
	cluster.Blobs = func(namespace, run, journal string) content.Reader { return blobs.Run(namespace, run).Area(journal) }
})

var _ = BeforeEach(func(ctx context.Context) { space = newSpace(ctx) })

func newSpace(ctx context.Context) *rig.Space {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-"}}
	Expect(cluster.Client.Create(ctx, namespace)).To(Succeed())
	DeferCleanup(func(ctx context.Context) { Expect(cluster.Client.Delete(ctx, namespace)).To(Succeed()) })
	Eventually(cluster.Client.Get).WithArguments(ctx, client.ObjectKey{Namespace: namespace.Name, Name: "default"}, &corev1.ServiceAccount{}).
		Should(Succeed())
	return cluster.Enter(namespace.Name)
}

var _ = rig.DescribeSamples(func() *rig.Space { return space })

// start applies a run whose steps use busybox.
func start(spec string) *rig.Run {
	GinkgoHelper()
	return space.Start("defaults: {image: \"busybox:1.35\"}\n" + spec)
}

// loadImage runs the script that puts an image on the node, once for all processes of the suite.
// A second build would move the tag under the specs that use it.
func loadImage(name, script string) {
	GinkgoHelper()
	space.Sh(fmt.Sprintf("exec 9>> '%[1]s'; flock 9; [ ! -s '%[1]s' ] || exit 0\n%[2]s\necho loaded >&9", filepath.Join(sharedFolder, url.PathEscape(name)), script))
}

// killManager sends the manager SIGKILL, and has a new pod take its place.
func killManager() {
	GinkgoHelper()
	Expect(CurrentSpecReport().IsSerial).To(BeTrue(), "a spec that kills the manager must be Serial")
	space.Sh(`
		manager=(command kubectl -n ` + ownNamespace + `)
		id=$("${manager[@]}" get pods --field-selector status.phase=Running -o jsonpath='{.items[0].status.containerStatuses[0].containerID}')
		hack/cluster exec ctr -n k8s.io tasks kill --signal KILL "${id#*://}"
		"${manager[@]}" delete pods --all
		"${manager[@]}" rollout status deployment/reprise-manager --timeout 2m`)
}
