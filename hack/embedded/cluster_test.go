package embedded_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/hack/embedded"
	"github.com/reprise-dev/reprise/internal/protocol"
)

var (
	cluster   *embedded.Cluster
	api       client.Client
	namespace string
)

func TestEmbedded(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	RunSpecs(t, "Embedded cluster")
}

var _ = BeforeSuite(func(ctx context.Context) {
	ctrllog.SetLogger(GinkgoLogr)
	Expect(v1alpha1.AddToScheme(scheme.Scheme)).To(Succeed())
	cluster, api = start(ctx)
})

func start(ctx context.Context) (*embedded.Cluster, client.Client) {
	// This runner takes a script where the real one takes "serve".
	runner := filepath.Join(GinkgoT().TempDir(), "runner")
	Expect(os.WriteFile(runner, []byte("#!/bin/sh\neval \"$1\"\n"), 0o755)).To(Succeed())

	started, err := embedded.Start(ctx, embedded.Options{Runner: runner, Log: GinkgoLogr})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(started.Stop)
	connected, err := client.New(started.Config, client.Options{})
	Expect(err).NotTo(HaveOccurred())
	return started, connected
}

var _ = BeforeEach(func(ctx context.Context) {
	var err error
	namespace, err = cluster.NewNamespace(ctx)
	Expect(err).NotTo(HaveOccurred())
})

var _ = Describe("Start", func() {
	It("names a missing program", func(ctx context.Context) {
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", GinkgoT().TempDir())
		Expect(embedded.Start(ctx, embedded.Options{})).Error().To(MatchError(ContainSubstring("no etcd in")))
	})
})

var _ = Describe("Stop", func() {
	It("leaves no process or folder", func(ctx context.Context) {
		sharedCluster, sharedAPI := cluster, api
		DeferCleanup(func() { cluster, api = sharedCluster, sharedAPI })
		cluster, api = start(ctx)
		namespace = metav1.NamespaceDefault

		pod := create(ctx, newPod(spawnStrays+"; wait"))
		strays := awaitStrays(pod)
		Expect(cluster.Stop()).To(Succeed())
		Expect(strays).NotTo(ContainElement(Satisfy(alive)))
		Expect(filepath.Dir(cluster.Kubeconfig)).NotTo(BeADirectory())
	})
})

// spawnStrays prints the ids of three processes: a plain one, one with no environment, and an
// orphan in a session of its own.
const spawnStrays = `sleep 600 & echo $!; env -i sleep 600 & echo $!; (setsid sleep 600 & echo $!); echo spawned`

func awaitStrays(pod *corev1.Pod) []string {
	GinkgoHelper()
	Eventually(logsOf(pod)).Should(ContainSubstring("spawned"))
	log, _ := logsOf(pod)()
	strays := strings.Fields(log)[:3]
	Expect(strays).To(HaveEach(Satisfy(alive)))
	return strays
}

func alive(pid string) bool {
	state, err := exec.Command("ps", "-o", "state=", "-p", pid).Output()
	return err == nil && !strings.HasPrefix(string(state), "Z")
}

// newPod has the shape of the manager's pods.
func newPod(script string) *corev1.Pod {
	config, err := json.Marshal(protocol.Config{
		TokenFile: "/reprise/token/token", Root: "/reprise/work", Scratch: []string{"/tmp"}, TerminationLog: "/dev/termination-log",
	})
	Expect(err).NotTo(HaveOccurred())
	token := corev1.VolumeProjection{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Audience: protocol.Audience, Path: "token"}}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "pod-", Labels: map[string]string{v1alpha1.RunLabel: "run"}},
		Spec: corev1.PodSpec{
			RestartPolicy:  corev1.RestartPolicyNever,
			InitContainers: []corev1.Container{{Name: "reprise-install", Image: "reprise", Command: []string{"false"}}},
			Containers: []corev1.Container{{
				Name:    "step",
				Image:   "ignored",
				Command: []string{"/reprise/bin/reprise", script},
				Env:     []corev1.EnvVar{{Name: protocol.ConfigVariable, Value: string(config)}},
				VolumeMounts: []corev1.VolumeMount{
					{Name: "reprise-bin", MountPath: "/reprise/bin"},
					{Name: "work", MountPath: "/reprise/work"},
					{Name: "token", MountPath: "/reprise/token"},
				},
			}},
			Volumes: []corev1.Volume{
				{Name: "reprise-bin"},
				{Name: "work"},
				{Name: "token", VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{token}}}},
			},
		},
	}
}

func create[T client.Object](ctx context.Context, object T) T {
	GinkgoHelper()
	Expect(api.Create(ctx, object)).To(Succeed())
	return object
}

func statusOf(ctx context.Context, pod *corev1.Pod) func() (corev1.PodStatus, error) {
	return func() (corev1.PodStatus, error) {
		var current corev1.Pod
		err := api.Get(ctx, client.ObjectKeyFromObject(pod), &current)
		return current.Status, err
	}
}

func logsOf(pod *corev1.Pod) func() (string, error) {
	return func() (string, error) { return cluster.Logs(client.ObjectKeyFromObject(pod)) }
}

func haveContainer(field string, value any) OmegaMatcher {
	return HaveField("ContainerStatuses", ConsistOf(And(
		HaveField("State."+strings.Split(field, ".")[0], Not(BeNil())),
		HaveField("State."+field, value),
	)))
}
