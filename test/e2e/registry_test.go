//go:build e2e

package e2e

import (
	"archive/tar"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"
)

const (
	// pullSecret names the Secret with the registry's login.
	pullSecret       = "registry"
	registryPassword = "the-password-of-the-registry"
	// reachRegistry is a pod setting. containerd speaks plain HTTP only to localhost, so the images
	// have that name, and pods are told that it is the node's too.
	reachRegistry = "hostAliases: [{ip: 10.244.0.1, hostnames: [localhost]}]"
)

// imageRegistry is a registry in the node's network, which asks for a login.
type imageRegistry struct {
	// host starts the names of its images, and open is the same registry for the test, without a login.
	host, open string
}

func startRegistry() *imageRegistry {
	GinkgoHelper()
	images := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	open := httptest.NewServer(images)
	DeferCleanup(open.Close)
	guarded := &httptest.Server{Listener: listenOnNode(), Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != registryPassword {
			w.Header().Set("WWW-Authenticate", `Basic realm="images"`)
			http.Error(w, "log in first", http.StatusUnauthorized)
			return
		}
		images.ServeHTTP(w, r)
	})}}
	guarded.Start()
	DeferCleanup(guarded.Close)
	_, port, _ := net.SplitHostPort(guarded.Listener.Addr().String())
	r := &imageRegistry{host: "localhost:" + port, open: open.Listener.Addr().String()}
	space.Sh(fmt.Sprintf("kubectl create secret docker-registry %s --docker-server %s --docker-username tester --docker-password %s",
		pullSecret, r.host, registryPassword))
	return r
}

// listenOnNode listens in the node's network namespace, which has no way out.
func listenOnNode() net.Listener {
	GinkgoHelper()
	pid, err := os.ReadFile(filepath.Join(filepath.Dir(cluster.Kubeconfig), "pid"))
	Expect(err).NotTo(HaveOccurred())
	network, err := os.Open("/proc/" + strings.TrimSpace(string(pid)) + "/ns/net")
	Expect(err).NotTo(HaveOccurred())
	defer network.Close()
	var listener net.Listener
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // and never unlocked, so the thread ends with the goroutine
		err := unix.Setns(int(network.Fd()), unix.CLONE_NEWNET)
		if err == nil {
			listener, err = net.Listen("tcp4", ":0") //nolint:noctx // it does not block
		}
		done <- err
	}()
	Expect(<-done).To(Succeed())
	return listener
}

// push makes an image of the folder $root, which script fills, and returns its name. As is usual, the
// tag names a list of images by platform.
func (r *imageRegistry) push(tag string, config v1.Config, script string) string {
	GinkgoHelper()
	root := GinkgoT().TempDir()
	// The file keeps the node from knowing the image from an earlier test.
	space.Sh(fmt.Sprintf("root=%s; echo %s > $root/origin\n%s", root, r.host, script))
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	Expect(cmp.Or(writer.AddFS(os.DirFS(root)), writer.Close())).To(Succeed())
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil })
	Expect(err).NotTo(HaveOccurred())
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"}, Config: config})
	Expect(err).NotTo(HaveOccurred())
	image, err = mutate.AppendLayers(image, layer)
	Expect(err).NotTo(HaveOccurred())
	index := mutate.AppendManifests(empty.Index, mutate.IndexAddendum{
		Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: runtime.GOARCH}},
	})
	target, err := name.NewTag(r.open + "/" + tag)
	Expect(err).NotTo(HaveOccurred())
	Expect(remote.WriteIndex(target, index)).To(Succeed())
	return r.host + "/" + tag
}
