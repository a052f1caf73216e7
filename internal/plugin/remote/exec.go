package remote

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/streaming/pkg/httpstream"
)

// MayExec reports whether the user may run commands in the pods of a namespace.
func (c *Cluster) MayExec(ctx context.Context, namespace string) (bool, error) {
	return c.Allowed(ctx, authorizationv1.ResourceAttributes{Namespace: namespace, Verb: "create", Resource: "pods", Subresource: "exec"})
}

// Exec runs a command in a container as kubectl exec does. An exit code other than 0 is an exec.CodeExitError.
func (c *Cluster) Exec(ctx context.Context, pod types.NamespacedName, container string, command []string, streams remotecommand.StreamOptions) error {
	target := c.server.JoinPath("/api/v1/namespaces", pod.Namespace, "pods", pod.Name, "exec")
	target.RawQuery = url.Values{
		"container": {container}, "command": command, "tty": {strconv.FormatBool(streams.Tty)},
		"stdin": {strconv.FormatBool(streams.Stdin != nil)}, "stdout": {strconv.FormatBool(streams.Stdout != nil)}, "stderr": {strconv.FormatBool(streams.Stderr != nil)},
	}.Encode()
	webSocket, err := remotecommand.NewWebSocketExecutor(c.config, http.MethodGet, target.String())
	if err != nil {
		return err
	}
	spdy, err := remotecommand.NewSPDYExecutor(c.config, http.MethodPost, target)
	if err != nil {
		return err
	}
	executor, err := remotecommand.NewFallbackExecutor(webSocket, spdy, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	})
	if err != nil {
		return err
	}
	return executor.StreamWithContext(ctx, streams)
}
