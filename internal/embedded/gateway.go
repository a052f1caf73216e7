package embedded

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// The API server proxies only to a pod's address, and never to a loopback one. So the gateway gets
// a pod that never runs, with an address reserved for documentation, and the API server makes its
// connections to pods through a tunnel that leads from there to the loopback interface.
var gatewayPodIP = netip.MustParseAddr("198.51.100.1")

const egressConfiguration = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
  - name: cluster
    connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}
`

// ExposeGateway returns a free loopback address for the gateway of a manager in that namespace to
// listen on, and gives it the Service through which the kubectl plugin reads logs and files.
func (c *Cluster) ExposeGateway(ctx context.Context, namespace string) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	local, err := netip.ParseAddrPort(listener.Addr().String())
	if err = errors.Join(err, listener.Close()); err != nil {
		return "", err
	}
	c.tunnel.routes.Store(netip.AddrPortFrom(gatewayPodIP, local.Port()).String(), local.String())
	if err := c.createGatewayService(ctx, namespace, int32(local.Port())); err != nil {
		return "", fmt.Errorf("expose the gateway: %w", err)
	}
	return local.String(), nil
}

func (c *Cluster) createGatewayService(ctx context.Context, namespace string, port int32) error {
	api, name := c.node.client, metav1.ObjectMeta{Namespace: namespace, Name: protocol.ServiceName}
	if err := awaitFurnished(ctx, api, namespace); err != nil {
		return err
	}
	pod := &corev1.Pod{ObjectMeta: name, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "manager", Image: "none"}}}}
	if err := api.Create(ctx, pod); err != nil {
		return err
	}
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, PodIPs: []corev1.PodIP{{IP: gatewayPodIP.String()}}}
	return errors.Join(
		api.Status().Update(ctx, pod),
		api.Create(ctx, &corev1.Service{ObjectMeta: name, Spec: corev1.ServiceSpec{
			Ports: []corev1.ServicePort{{Name: protocol.ServicePort, Port: port}},
		}}),
		//nolint:staticcheck // the proxy reads Endpoints, not EndpointSlices
		api.Create(ctx, &corev1.Endpoints{ObjectMeta: name, Subsets: []corev1.EndpointSubset{{
			Addresses: []corev1.EndpointAddress{{
				IP: gatewayPodIP.String(), TargetRef: &corev1.ObjectReference{Kind: "Pod", Namespace: namespace, Name: pod.Name},
			}},
			Ports: []corev1.EndpointPort{{Name: protocol.ServicePort, Port: port}},
		}}}),
	)
}

// tunnel is the API server's way to pods. It leads only where ExposeGateway has said.
type tunnel struct {
	// configuration is the path of the file that tells the API server of it.
	configuration string
	server        *http.Server
	// routes maps a pod's address to a local one.
	routes sync.Map
}

func openTunnel(dir string) (*tunnel, error) {
	t, socket := &tunnel{configuration: filepath.Join(dir, "egress.yaml")}, filepath.Join(dir, "egress")
	if err := os.WriteFile(t.configuration, fmt.Appendf(nil, egressConfiguration, socket), 0o600); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	t.server = &http.Server{Handler: t, ReadHeaderTimeout: time.Minute}
	go func() { _ = t.server.Serve(listener) }() // it ends when the server is closed
	return t, nil
}

func (t *tunnel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route, _ := t.routes.Load(r.URL.Host)
	local, known := route.(string)
	if r.Method != http.MethodConnect || !known {
		http.Error(w, "the embedded node serves nothing there", http.StatusBadGateway)
		return
	}
	pod, err := new(net.Dialer).DialContext(r.Context(), "tcp", local)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer pod.Close()
	server, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer server.Close()
	// Either side's end, for whatever cause, closes the other.
	go func() {
		_, _ = io.Copy(pod, buffered)
		_ = pod.Close()
	}()
	if _, err := io.WriteString(server, "HTTP/1.1 200 OK\r\n\r\n"); err == nil {
		_, _ = io.Copy(server, pod)
	}
}
