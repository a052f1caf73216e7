// Package integration tests the manager and the runner together, on a real API server whose pods
// are local processes.
package integration

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/hack/embedded"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/manager"
	"github.com/reprise-dev/reprise/internal/storage/store"
	"github.com/reprise-dev/reprise/test/rig"
)

func TestIntegration(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(25 * time.Millisecond)
	RunSpecs(t, "Integration")
}

var (
	plane   *embedded.Cluster
	cluster *rig.Cluster
	options manager.Options
	// stopManager stops the manager that is running, as abruptly as a crash would.
	stopManager func()

	space *rig.Space
	// scratch is a folder that the spec shares with its steps, which know it as $SCRATCH.
	scratch string
)

var _ = BeforeSuite(func(ctx context.Context) {
	log := logr.FromSlogHandler(slog.NewTextHandler(GinkgoWriter, &slog.HandlerOptions{Level: slog.LevelError}))
	ctrllog.SetLogger(log)
	klog.SetLogger(log)

	var err error
	plane, err = embedded.Start(ctx, embedded.Options{Log: log})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(plane.Stop)

	// Runners outlive a manager, so each one listens on the same port.
	options = manager.Options{
		Store: filepath.Join(GinkgoT().TempDir(), "store"), RunnerImage: "reprise", GitImage: "git", Namespace: "default",
		GatewayBindAddress: freeAddress(), Retention: time.Hour, UIURL: "https://reprise.example",
	}
	blobs, err := store.Open(ctx, options.Store)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(blobs.Close)
	cluster = &rig.Cluster{
		Client: rig.NewClient(plane.Config), Kubeconfig: plane.Kubeconfig, Programs: filepath.Dir(plane.Kubectl),
		Blobs: func(namespace, run, journal string) content.Reader { return blobs.Run(namespace, run).Area(journal) },
	}
	startManager(plane.Config, options)
	DeferCleanup(func() { stopManager() })
})

var _ = BeforeEach(func(ctx context.Context) {
	namespace, err := plane.NewNamespace(ctx)
	Expect(err).NotTo(HaveOccurred())
	scratch = GinkgoT().TempDir()
	space = cluster.Enter(namespace)
})

func startManager(config *rest.Config, options manager.Options) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := manager.Run(ctx, config, options); ctx.Err() == nil {
			defer GinkgoRecover()
			Expect(err).NotTo(HaveOccurred())
		}
	}()
	stopManager = func() {
		cancel()
		<-done
	}
}

func restartManager() {
	stopManager()
	startManager(plane.Config, options)
}

// useManager replaces the manager for the rest of the spec.
func useManager(config *rest.Config, options manager.Options) {
	stopManager()
	startManager(config, options)
	DeferCleanup(restartManager)
}

// start applies a run whose steps know $SCRATCH.
func start(spec string) *rig.Run {
	GinkgoHelper()
	return space.Start(withDefaults(spec))
}

func withDefaults(spec string) string {
	return "defaults: {image: any, env: [{name: SCRATCH, value: " + scratch + "}]}\n" + spec
}

// witnessed returns the words that steps have appended to $SCRATCH/ran. It is the record of what
// really ran, kept outside Reprise.
func witnessed() []string {
	ran, _ := os.ReadFile(filepath.Join(scratch, "ran"))
	return strings.Fields(string(ran))
}

// untilLet is a line of script that waits for let.
const untilLet = `until [ -e "$SCRATCH/go" ]; do sleep 0.02; done`

func let() {
	GinkgoHelper()
	Expect(os.WriteFile(filepath.Join(scratch, "go"), nil, 0o600)).To(Succeed())
}
