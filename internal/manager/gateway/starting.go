package gateway

import (
	"context"
	"io"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/storage/store"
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

// areaToPrepareFrom returns the store for a pod that restores files for its sidecars, or ahead of its step.
func (g *Gateway) areaToPrepareFrom(ctx context.Context, from caller) (*store.Area, error) {
	pod, err := g.podOf(ctx, from)
	if err != nil {
		return nil, err
	}
	access := g.Inbox.accessOf(from.run)
	if access == nil || access.Runners[from.pod] != nil || (!pods.Preparing(pod) && !pods.StartedAhead(pod)) {
		return nil, errDismissed
	}
	return g.Store.Run(from.run.Namespace, from.run.Name).Area(access.Journal), nil
}
