//go:build e2e

// Package chaos injects real faults into a cluster of hack/cluster while runs are in flight, and holds
// what Reprise recorded against a witness of what really ran. Run it with make chaos.
package chaos

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/test/rig"
)

var (
	faultCount = flag.Int("faults", 0, "how many faults must hit")
	seed       = flag.Uint64("seed", 1, "decides the order of the faults, their moments and their lengths")
	limit      = flag.Duration("limit", time.Hour, "how long faults are injected at most")
)

// calm is how long the runs have to succeed after the last fault.
const calm = 5 * time.Minute

// world is the cluster under test, and what is known of it from outside Reprise.
type world struct {
	*testing.T
	api       client.Client
	namespace string
	// volumes is the node's folder that holds the store.
	volumes string
	witness *witness
	driver  *driver
	archive archive
	// victims holds the names of the pods that a fault has destroyed, or may have.
	victims sync.Map
	figures tally
	// stop ends the storm and the driver.
	stop context.CancelFunc
}

func TestChaos(t *testing.T) {
	if *faultCount == 0 {
		t.Skip("run this with make chaos")
	}
	w := newWorld(t)
	ctx, stop := context.WithCancel(t.Context())
	w.stop = stop
	var driving sync.WaitGroup
	driving.Go(func() { w.driver.drive(ctx) })
	driving.Go(func() { w.archive.keepUp(ctx, w.api, w.namespace) })

	began := time.Now()
	hits := w.storm(ctx, *faultCount, *seed, began.Add(*limit))
	t.Logf("seed %d: %d faults hit in %s\n%s", *seed, hits.total(), time.Since(began).Round(time.Second), hits)
	if hits.total() < *faultCount {
		t.Errorf("only %d of %d faults hit", hits.total(), *faultCount)
	}

	w.driver.closed.Store(true)
	began = time.Now()
	within(ctx, calm, func() bool { return len(w.driver.unfinished()) == 0 })
	stop()
	driving.Wait()
	t.Logf("the runs took another %s", time.Since(began).Round(time.Second))
	for _, run := range w.driver.unfinished() {
		t.Errorf("wedged: %s: %s", run.Name, rig.JSON(run.Status))
	}
	var pods sets.Set[string]
	var err error
	if !within(t.Context(), time.Minute, func() bool { pods, err = w.list(t.Context(), podList); return err == nil && pods.Len() == 0 }) {
		t.Errorf("pods are left behind: %v (%v)", sets.List(pods), err)
	}

	Expect(w.archive.collect(t.Context(), w.api, w.namespace)).To(Succeed())
	for _, name := range w.driver.names() {
		w.audit(name)
	}
	t.Logf("figures\n%s", &w.figures)
}

func newWorld(t *testing.T) *world {
	RegisterTestingT(t)
	dir := os.Getenv("CLUSTER_DIR")
	Expect(dir).NotTo(BeEmpty(), "this needs a cluster of its own")
	w := &world{T: t, volumes: filepath.Join(dir, "volumes"), archive: archive{byDigest: map[string]*checkpoint{}}}
	Expect(inNode("stat", "--file-system", "--format=%T", w.volumes)).To(Equal("tmpfs"), "only a bounded store may be filled")

	config, err := clientcmd.BuildConfigFromFlags("", filepath.Join(dir, "kubeconfig"))
	Expect(err).NotTo(HaveOccurred())
	config.Timeout = 20 * time.Second
	w.api = rig.NewClient(config)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "chaos-"}}
	Expect(w.api.Create(t.Context(), namespace)).To(Succeed())
	w.namespace = namespace.Name
	w.witness = newWitness(filepath.Join(dir, w.namespace))
	w.driver = newDriver(w)
	// The first snapshot builds etcd's tools, which should not happen amid the faults.
	Expect(cluster("snapshot", w.snapshotFile())).Error().NotTo(HaveOccurred())
	return w
}

func execute(program string, args ...string) (string, error) {
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", program, strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output)), nil
}

func cluster(args ...string) (string, error) {
	return execute(filepath.Join(rig.Root(), "hack", "cluster"), args...)
}

// inNode runs a command in the first node's own network, mount and process namespaces.
func inNode(command ...string) (string, error) {
	return cluster(append([]string{"exec"}, command...)...)
}

// within reports whether a condition came to hold in time.
func within(ctx context.Context, patience time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(250 * time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// tally counts things by name.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[name]++
}

func (t *tally) total() (sum int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, count := range t.counts {
		sum += count
	}
	return sum
}

func (t *tally) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(t.counts)) {
		lines = append(lines, fmt.Sprintf("%6d  %s", t.counts[name], name))
	}
	return strings.Join(lines, "\n")
}
