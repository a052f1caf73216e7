package remote

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-logr/logr"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/klog/v2"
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
	return executor.StreamWithContext(withoutClosedErrors(ctx), streams)
}

// withoutClosedErrors keeps one kind of error out of the log. When a command has ended, client-go closes its
// connection, and at times logs that it can no longer read from it. That line would stand in the user's terminal.
func withoutClosedErrors(ctx context.Context) context.Context {
	return klog.NewContext(ctx, logr.New(closedFilter{klog.FromContext(ctx).GetSink()}))
}

type closedFilter struct{ logr.LogSink }

// Init does nothing, because the inner sink is shared and has been set up already.
func (closedFilter) Init(logr.RuntimeInfo) {}

func (f closedFilter) WithName(name string) logr.LogSink {
	return closedFilter{f.LogSink.WithName(name)}
}

func (f closedFilter) Error(err error, message string, keysAndValues ...any) {
	if !errors.Is(err, net.ErrClosed) {
		f.LogSink.Error(err, message, keysAndValues...)
	}
}
