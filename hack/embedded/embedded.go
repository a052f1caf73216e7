// Package embedded runs a control plane that needs no root, Docker or cluster: a real API server
// and etcd, and a node that runs the pods of runs as local processes.
//
// The node isolates nothing. It ignores images, resources, probes and security contexts, and serves
// kubectl exec but not kubectl logs. A container's volumes appear under $EMBEDDED_ROOT, so
// "$EMBEDDED_ROOT/etc/app/key" names the same file here and on a real cluster.
package embedded

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/config/crd"
)

const runnerPackage = "github.com/reprise-dev/reprise/cmd/reprise"

// Options configures a Cluster. The zero value works.
type Options struct {
	// Runner is the path of the runner's program. By default it is built from the module that holds
	// the working directory.
	Runner string
	// Log receives the node's errors. By default they are discarded.
	Log logr.Logger
}

// Cluster is a running control plane with the CRDs installed and no manager.
type Cluster struct {
	// Config connects as an administrator.
	Config *rest.Config
	// Kubeconfig is the path of a file that does the same.
	Kubeconfig string
	// Kubectl is the path of a kubectl that matches the API server.
	Kubectl string

	dir      string
	plane    *envtest.Environment
	node     *node
	stopOnce sync.Once
	stopErr  error
}

// Start starts a cluster from the programs in $KUBEBUILDER_ASSETS. The context bounds only the
// start. The cluster's processes do not receive the terminal's signals: call Stop after Ctrl-C too.
func Start(ctx context.Context, opts Options) (*Cluster, error) {
	for _, program := range []string{"etcd", "kube-apiserver", "kubectl"} {
		if _, err := os.Stat(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), program)); err != nil {
			return nil, fmt.Errorf("no %s in $KUBEBUILDER_ASSETS: use make, or set it to what hack/assets prints", program)
		}
	}
	dir, err := os.MkdirTemp("", "reprise-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig")}
	if err := c.start(ctx, opts); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

// Stop kills every pod, ends the control plane and removes their files. Later calls do nothing.
func (c *Cluster) Stop() error {
	c.stopOnce.Do(func() {
		var errs []error
		if c.node != nil {
			errs = append(errs, c.node.stop())
		}
		if c.plane != nil {
			errs = append(errs, c.plane.Stop())
		}
		c.stopErr = errors.Join(append(errs, removeTree(c.dir))...)
	})
	return c.stopErr
}

func (c *Cluster) start(ctx context.Context, opts Options) error {
	runner := filepath.Join(c.dir, runnerName)
	if err := provideRunner(ctx, opts.Runner, runner); err != nil {
		return fmt.Errorf("provide the runner: %w", err)
	}
	if err := c.startControlPlane(); err != nil {
		return fmt.Errorf("start the control plane: %w", err)
	}
	c.node = newNode(c.dir, runner, opts.Log)
	if err := c.node.start(ctx, c.Config); err != nil {
		return fmt.Errorf("start the node: %w", err)
	}
	return nil
}

func (c *Cluster) startControlPlane() error {
	crds, err := definitions()
	if err != nil {
		return err
	}
	c.plane = &envtest.Environment{
		CRDs: crds,
		// Whatever USE_EXISTING_CLUSTER says: the node must never take a real cluster's pods.
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 2 * time.Minute,
	}
	c.plane.ControlPlane.GetAPIServer().Configure().
		// envtest turns off ServiceAccount admission, without which no token can be bound to a pod.
		Disable("disable-admission-plugins").
		// Open watches would otherwise hold up Stop for a minute.
		Set("shutdown-watch-termination-grace-period", "1s")
	if err := enableAggregation(c.plane.ControlPlane.GetAPIServer(), c.dir); err != nil {
		return err
	}
	if c.Config, err = c.plane.Start(); err != nil {
		return err
	}
	c.Kubectl = c.plane.ControlPlane.KubectlPath
	return os.WriteFile(c.Kubeconfig, c.plane.KubeConfig, 0o600)
}

func definitions() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	paths, err := fs.Glob(crd.Files, "bases/*.yaml")
	if err != nil {
		return nil, err
	}
	crds := make([]*apiextensionsv1.CustomResourceDefinition, len(paths))
	for i, path := range paths {
		data, err := crd.Files.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if err := yaml.Unmarshal(data, &crds[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return crds, nil
}

// provideRunner puts the runner beside the pods' folders, where each can get a hard link to it.
func provideRunner(ctx context.Context, source, target string) error {
	if source == "" {
		return build(ctx, runnerPackage, target)
	}
	program, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	return os.WriteFile(target, program, 0o755)
}

func build(ctx context.Context, program, target string) error {
	command := exec.CommandContext(ctx, "go", "build", "-o", target, program)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}
