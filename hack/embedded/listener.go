package embedded

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/protocol"
)

const listenerPackage = "github.com/reprise-dev/reprise/cmd/reprise-listener"

// listenerBuilder returns a function that builds the listener of webhooks when a pod first needs it.
func listenerBuilder(ctx context.Context, dir string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		target := filepath.Join(dir, filepath.Base(listenerPackage))
		return target, build(ctx, listenerPackage, target)
	})
}

// ListenerURL returns where the pod of a webhook takes deliveries. Nothing routes Services here, so each has a port of its own.
func (c *Cluster) ListenerURL(pod client.ObjectKey) (string, error) {
	log, err := c.Logs(pod)
	_, rest, _ := strings.Cut(log, protocol.ListeningMessage)
	if address, _, complete := strings.Cut(rest, "\n"); complete || err != nil {
		return "http://" + address, err
	}
	return "", fmt.Errorf("pod %s does not listen yet", pod)
}
