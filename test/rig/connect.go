package rig

import (
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/clientcmd"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/internal/plugin/remote"
)

// Connect returns the cluster that KUBECONFIG names. It reads journals and blobs as the plugin does, whatever the store.
func Connect() *Cluster {
	GinkgoHelper()
	ctrllog.SetLogger(GinkgoLogr)
	kubeconfig := os.Getenv("KUBECONFIG")
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	Expect(err).NotTo(HaveOccurred())
	kubectl, err := exec.LookPath("kubectl")
	Expect(err).NotTo(HaveOccurred())
	reader, err := remote.Connect(config)
	Expect(err).NotTo(HaveOccurred())
	return &Cluster{Client: NewClient(config), Kubeconfig: kubeconfig, Programs: filepath.Dir(kubectl), remote: reader}
}

// Create creates a namespace, and enters it.
func (c *Cluster) Create(namespace string) *Space {
	GinkgoHelper()
	space := c.Enter(namespace)
	space.Sh("kubectl create namespace " + namespace + "; kubectl wait --for=create serviceaccount/default")
	return space
}
