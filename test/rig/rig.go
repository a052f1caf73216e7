// Package rig drives runs as a user does, with kubectl, for the suites on the embedded control plane
// and on the real cluster.
package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
)

// Cluster is a cluster with Reprise installed.
type Cluster struct {
	Client client.Client
	// Kubeconfig and Programs, a folder with kubectl, are what commands are run with.
	Kubeconfig, Programs string
	// Blobs returns the blobs of a run's journal.
	Blobs func(namespace, run, journal string) content.Reader
	// remote takes the place of Blobs, if it is set.
	remote *remote.Cluster
}

// NewClient returns a client that knows the kinds of Reprise and is not rate-limited.
func NewClient(config *rest.Config) client.Client {
	GinkgoHelper()
	scheme := runtime.NewScheme()
	Expect(clientgoscheme.AddToScheme(scheme)).To(Succeed())
	Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	config = rest.CopyConfig(config)
	config.QPS = -1
	c, err := client.New(config, client.Options{Scheme: scheme})
	Expect(err).NotTo(HaveOccurred())
	return c
}

// Space is a namespace that belongs to one spec.
type Space struct {
	*Cluster
	Namespace string
}

// Enter returns a Space, whose runs are deleted when the spec ends, and shown if it failed.
func (c *Cluster) Enter(namespace string) *Space {
	s := &Space{Cluster: c, Namespace: namespace}
	DeferCleanup(func(ctx context.Context) {
		if CurrentSpecReport().Failed() {
			state, _ := s.Try("kubectl get wfr -o jsonpath='{.items[*].status}' | cut -c-9000; kubectl get pods,runcheckpoints | tail -n 60", "")
			AddReportEntry("state", state)
		}
		Expect(c.Client.DeleteAllOf(ctx, &v1alpha1.WorkflowRun{}, client.InNamespace(namespace))).To(Succeed())
	})
	return s
}

// Try runs a shell script at the root of the repository, in which kubectl uses this namespace.
func (s *Space) Try(script, input string) (string, error) {
	preamble := fmt.Sprintf("kubectl() { command kubectl \"$@\" -n %s; }\n", s.Namespace)
	command := exec.Command("bash", "-euo", "pipefail", "-c", preamble+script)
	command.Dir, command.Stdin = Root(), strings.NewReader(input)
	command.Env = append(os.Environ(), "KUBECONFIG="+s.Kubeconfig, "PATH="+s.Programs+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := command.CombinedOutput()
	return string(output), err
}

// Sh runs a shell script that must succeed.
func (s *Space) Sh(script string) string {
	GinkgoHelper()
	output, err := s.Try(script, "")
	Expect(err).NotTo(HaveOccurred(), "%s\n%s", script, output)
	return output
}

// Manifest returns the manifest of a run, given the YAML of its spec.
func Manifest(name, spec string) string {
	return fmt.Sprintf("apiVersion: reprise.dev/v1alpha1\nkind: WorkflowRun\nmetadata: {name: %s}\nspec:\n  %s\n",
		name, strings.ReplaceAll(spec, "\n", "\n  "))
}

// Template returns the manifest of a RunTemplate or a ClusterRunTemplate, given the YAML of its spec.
func Template(kind, name, spec string) string {
	return strings.Replace(Manifest(name, spec), "WorkflowRun", kind, 1)
}

// Apply applies manifests.
func (s *Space) Apply(manifests string) {
	GinkgoHelper()
	output, err := s.Try("kubectl apply -f -", manifests)
	Expect(err).NotTo(HaveOccurred(), output)
}

// Start applies a run called "run" with this spec.
func (s *Space) Start(spec string) *Run {
	GinkgoHelper()
	s.Apply(Manifest("run", spec))
	return s.Run("run")
}

// Pods returns the namespace's pods.
func (s *Space) Pods() ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := s.Client.List(context.Background(), &pods, client.InNamespace(s.Namespace))
	return pods.Items, err
}

// Root returns the root of the repository, given that a suite runs in a folder of test.
func Root() string { return filepath.Join("..", "..") }

// JSON returns a value as JSON, which is also YAML.
func JSON(value any) string {
	GinkgoHelper()
	encoded, err := json.Marshal(value)
	Expect(err).NotTo(HaveOccurred())
	return string(encoded)
}
