// Package manager puts the reconciler, the gateway and the store together.
package manager

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/controllers"
	"github.com/reprise-dev/reprise/internal/gateway"
	"github.com/reprise-dev/reprise/internal/pods"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/store"
)

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;create,namespace=reprise-system
// +kubebuilder:rbac:groups="",resources=services,verbs=get,namespace=reprise-system
// +kubebuilder:rbac:groups="",resources=events,verbs=create;patch,namespace=reprise-system
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update,namespace=reprise-system

// Options configures a manager.
type Options struct {
	// Store is a folder, or the URL of a bucket.
	Store            string
	RunnerImage      string
	RunnerPullPolicy corev1.PullPolicy
	// GitImage is the image of a checkout that names none.
	GitImage string
	// Namespace is the manager's own, which holds its CA and its lease.
	Namespace string

	GatewayBindAddress string
	// GatewayService names the Service that runners dial. Without one they dial the listener.
	GatewayService string
	// HealthBindAddress serves /healthz and /readyz, unless it is empty.
	HealthBindAddress string

	// Retention is how long the checkpoints and blobs of a deleted run are kept. Zero is for ever.
	Retention   time.Duration
	LeaderElect bool
}

// Run runs a manager until the context ends.
func Run(ctx context.Context, config *rest.Config, options Options) error {
	manager, err := newManager(config, options)
	if err != nil {
		return err
	}
	blobs, err := store.Open(ctx, options.Store)
	if err != nil {
		return fmt.Errorf("opening the store: %w", err)
	}
	defer blobs.Close()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.GatewayBindAddress)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := wire(ctx, manager, options, blobs, listener); err != nil {
		return err
	}
	return manager.Start(ctx)
}

func newManager(config *rest.Config, options Options) (ctrl.Manager, error) {
	scheme := runtime.NewScheme()
	ownPods, err := labels.Parse(v1alpha1.RunLabel)
	if err = cmp.Or(err, clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	// The API server's priority and fairness does the limiting.
	config = rest.CopyConfig(config)
	config.QPS = -1
	manager, err := ctrl.NewManager(config, ctrl.Options{
		Scheme: scheme,
		Cache: cache.Options{
			DefaultTransform: cache.TransformStripManagedFields(),
			ByObject:         map[client.Object]cache.ByObject{&corev1.Pod{}: {Label: ownPods}},
		},
		Client: client.Options{
			FieldOwner: "reprise-manager",
			Cache:      &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}}},
		},
		Metrics:                       metrics.Options{BindAddress: "0"},
		HealthProbeBindAddress:        options.HealthBindAddress,
		LeaderElection:                options.LeaderElect,
		LeaderElectionID:              "reprise-manager",
		LeaderElectionNamespace:       options.Namespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return nil, err
	}
	return manager, cmp.Or(manager.AddHealthzCheck("ping", healthz.Ping), manager.AddReadyzCheck("ping", healthz.Ping))
}

func wire(ctx context.Context, manager ctrl.Manager, options Options, blobs *store.Store, listener net.Listener) error {
	cached, direct := manager.GetClient(), manager.GetAPIReader()
	certificate, ca, err := gateway.Certify(ctx, cached, options.Namespace)
	if err != nil {
		return err
	}
	addresses := []string{listener.Addr().String()}
	if options.GatewayService != "" {
		if addresses, err = serviceAddresses(ctx, direct, types.NamespacedName{Namespace: options.Namespace, Name: options.GatewayService}); err != nil {
			return err
		}
	}
	waker := &controllers.Waker{}
	inbox := gateway.NewInbox(waker.Wake)
	reconciler := &controllers.WorkflowRunReconciler{
		Client: cached, Reader: direct, Recorder: manager.GetEventRecorder("reprise"),
		Store: blobs, Inbox: inbox, Retention: options.Retention,
		Gateway: options.Namespace + "/" + cmp.Or(options.GatewayService, protocol.ServiceName),
		Fleet: &pods.Fleet{Writer: cached, Reader: direct, Template: pods.Template{
			RunnerImage: options.RunnerImage, RunnerPullPolicy: options.RunnerPullPolicy, GitImage: options.GitImage,
			Gateways: addresses, CA: ca,
		}},
	}
	if err := reconciler.SetupWithManager(manager, waker); err != nil {
		return err
	}
	return manager.Add(&gateway.Gateway{
		Inbox: inbox, Store: blobs, Identifier: gateway.NewIdentifier(cached, direct), Readers: gateway.NewReaders(direct),
		Listener: listener, Certificate: certificate,
	})
}

// serviceAddresses returns the Service's IP address, which needs no DNS, and then its name, which
// outlasts a reinstall.
func serviceAddresses(ctx context.Context, api client.Reader, key types.NamespacedName) ([]string, error) {
	var service corev1.Service
	if err := api.Get(ctx, key, &service); err != nil {
		return nil, fmt.Errorf("reading the gateway's Service: %w", err)
	}
	if len(service.Spec.Ports) == 0 || net.ParseIP(service.Spec.ClusterIP) == nil {
		return nil, fmt.Errorf("the gateway's Service %s needs a port and a cluster IP", key)
	}
	port := strconv.Itoa(int(service.Spec.Ports[0].Port))
	return []string{net.JoinHostPort(service.Spec.ClusterIP, port), net.JoinHostPort(key.Name+"."+key.Namespace+".svc", port)}, nil
}
