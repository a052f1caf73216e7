package embedded

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// NewNamespace creates a namespace with a new name, and returns once it admits pods. Any other
// namespace refuses them for its first moments, as on a real cluster.
func (c *Cluster) NewNamespace(ctx context.Context) (string, error) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	if err := c.node.client.Create(ctx, namespace); err != nil {
		return "", err
	}
	return namespace.Name, awaitFurnished(ctx, c.node.client, namespace.Name)
}

// Hold keeps the namespace's pods from starting until release is called. They are bound to the
// node and wait, as they would for an image. Pods that have started go on.
func (c *Cluster) Hold(namespace string) (release func()) {
	c.node.addHold(namespace, 1)
	return sync.OnceFunc(func() { c.node.addHold(namespace, -1) })
}

// MoveTag makes an image's name stand for another digest in the pods that are made from now on.
func (c *Cluster) MoveTag(image string) {
	c.node.mu.Lock()
	defer c.node.mu.Unlock()
	c.node.tagMoves[image]++
}

// Kill sends SIGKILL to every process of a running pod's container, which then ends with exit code
// 137 and the given reason, such as OOMKilled. An empty reason is Error, as after a crash.
func (c *Cluster) Kill(pod client.ObjectKey, reason string) error {
	c.node.mu.Lock()
	w := c.node.workers[pod]
	c.node.mu.Unlock()
	if w != nil {
		if main := w.main.Load(); main != nil && !main.exited() {
			main.kill(reason)
			return nil
		}
	}
	return fmt.Errorf("pod %s is not running", pod)
}

// Logs returns what a pod's containers have written to stdout and stderr. It outlasts the pod,
// until another of the same name starts.
func (c *Cluster) Logs(pod client.ObjectKey) (string, error) {
	log, err := os.ReadFile(c.node.logPath(pod))
	return string(log), err
}

func (n *node) addHold(namespace string, delta int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.holds[namespace] += delta
}

func (n *node) isHeld(namespace string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.holds[namespace] > 0
}

func (n *node) logPath(pod client.ObjectKey) string {
	return filepath.Join(n.dir, pod.Namespace+"_"+pod.Name+".log")
}
