package gateway

import (
	"context"
	"io"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/manager/pods"
)

// This file serves a pod before any work is bound to it.

func (g *Gateway) podOf(ctx context.Context, from caller) (*corev1.Pod, error) {
	pod := &corev1.Pod{}
	if err := g.Authenticator.cached.Get(ctx, types.NamespacedName{Namespace: from.run.Namespace, Name: from.podName}, pod); err != nil {
		return nil, err
	}
	if pod.UID != from.pod {
		return nil, errDismissed
	}
	return pod, nil
}

// image tells a pod which image its step will run, which Kubernetes shows only in the pod's status.
func (g *Gateway) image(w http.ResponseWriter, r *http.Request, from caller) error {
	pod, err := g.podOf(r.Context(), from)
	if err != nil {
		return err
	}
	id := pods.StepImage(pod)
	if id == "" {
		return errLater
	}
	w.Header().Set("Content-Type", "text/plain")
	_, err = io.WriteString(w, id)
	return err
}

// checkPreparing refuses a pod unless it restores files for its sidecars, or ahead of its step.
func (g *Gateway) checkPreparing(ctx context.Context, from caller) error {
	pod, err := g.podOf(ctx, from)
	if err != nil {
		return err
	}
	switch _, taken := pods.RunOf(pod); {
	case pods.Preparing(pod) || pods.StartedAhead(pod):
		return nil
	case from.pooled && !taken:
		return errLater // the cache has yet to see that a run took it
	default:
		return errDismissed
	}
}
