// Package manager puts the reconciler, the gateway and the store together.
package manager

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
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
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/controllers"
	"github.com/reprise-dev/reprise/internal/manager/gateway"
	"github.com/reprise-dev/reprise/internal/manager/locks"
	"github.com/reprise-dev/reprise/internal/manager/metrics"
	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups="",resources=secrets,verbs=create,namespace=reprise-system
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=reprise-gateway-ca,verbs=get,namespace=reprise-system
// +kubebuilder:rbac:groups="",resources=services,verbs=get,namespace=reprise-system
// +kubebuilder:rbac:groups="",resources=events,verbs=create;patch,namespace=reprise-system
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update,namespace=reprise-system

// Options configures a manager.
type Options struct {
	// Store is a folder, or the URL of a bucket.
	Store string
	// TakeOver is a label that takes the store over, unless the store has seen it before.
	TakeOver         string
	RunnerImage      string
	RunnerPullPolicy corev1.PullPolicy
	// MountRunner has pods mount the runner as an image volume, which every node must support.
	MountRunner bool
	// GitImage is the image of a checkout that names none.
	GitImage string
	// AssignedUsers says that the platform gives each pod its user, as OpenShift does.
	AssignedUsers bool
	// Namespace is the manager's own, which holds its CA and its lease.
	Namespace string

	GatewayBindAddress string
	// GatewayService names the Service that runners dial. Without one they dial the listener.
	GatewayService string
	// HealthBindAddress serves /healthz and /readyz, unless it is empty.
	HealthBindAddress string

	// MetricsBindAddress serves /metrics, unless it is empty.
	MetricsBindAddress string
	// PprofBindAddress serves profiles, unless it is empty.
	PprofBindAddress string
	// WatchNamespace is the only one whose runs are driven. The default is all.
	WatchNamespace string
	// Retention is how long the checkpoints and blobs of a deleted run are kept. Zero is for ever.
	Retention time.Duration
	// CompactAfter is how long checkpoints stay in the API server once they are due to move into the store. Zero is for ever.
	CompactAfter time.Duration
	// CacheSizeLimit is the most bytes of caches and memoized results that a namespace keeps.
	CacheSizeLimit int64
	// StoreLimits bounds what the runs of each namespace hold.
	StoreLimits store.Limits
	LeaderElect bool
	// AdvertiseAddress is the host at which standbys reach this replica, if not the one that it listens on.
	AdvertiseAddress string
	// NamesUnverified says that the chart's admission policy is not installed.
	NamesUnverified bool
	// UIURL is where a team opens the web page, or empty.
	UIURL string
}

// Run runs a manager until the context ends.
func Run(ctx context.Context, config *rest.Config, options Options) error {
	ctx = ctrl.LoggerInto(ctx, ctrl.Log)
	blobs, err := store.Open(ctx, options.Store)
	if err != nil {
		return err
	}
	defer blobs.Close()
	blobs.SetLimits(options.StoreLimits)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.GatewayBindAddress)
	if err != nil {
		return err
	}
	defer listener.Close()
	relay := gateway.NewRelay(listener)
	manager, err := newManager(config, options, relay)
	if err != nil {
		return err
	}
	if err := claimStore(ctx, manager, options, blobs); err != nil {
		return err
	}
	index := newIndex(manager.GetAPIReader(), options, blobs)
	counters, census := metrics.New(), &metrics.StateCollector{Runs: manager.GetCache(), Store: blobs, Cache: index}
	fleet := &pods.Fleet{Writer: manager.GetClient(), Reader: manager.GetAPIReader()}
	for _, collector := range append(slices.Concat(counters.Collectors(), metrics.PoolCollectors(&fleet.Pools)), census) {
		// The registry belongs to the process, and only one manager in it can serve it.
		if options.MetricsBindAddress != "" {
			ctrlmetrics.Registry.MustRegister(collector)
			defer ctrlmetrics.Registry.Unregister(collector)
		}
	}
	if err := cmp.Or(manager.Add(relay), manager.Add(census), manager.Add(index), addProbes(ctx, manager), wire(ctx, manager, options, index, relay, counters, fleet)); err != nil {
		return err
	}
	return manager.Start(ctx)
}

// addProbes makes a replica ready once its caches are filled. That lets a standby take over at once, and
// does not wait for the lease, which would deadlock a rolling update.
func addProbes(ctx context.Context, manager ctrl.Manager) error {
	for name, kind := range map[string]client.Object{"runs": &v1alpha1.WorkflowRun{}, "pods": &corev1.Pod{}, "locks": &v1alpha1.RunLockTable{}} {
		informer, err := manager.GetCache().GetInformer(ctx, kind)
		if err != nil {
			return err
		}
		err = manager.AddReadyzCheck(name, func(*http.Request) error {
			if !informer.HasSynced() {
				return errors.New("the cache is still being filled")
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return manager.AddHealthzCheck("ping", healthz.Ping)
}

func newManager(config *rest.Config, options Options, relay *gateway.Relay) (ctrl.Manager, error) {
	scheme := runtime.NewScheme()
	ownPods, err := labels.Parse(v1alpha1.RunLabel)
	if err = cmp.Or(err, clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	// The API server's priority and fairness does the limiting.
	config = rest.CopyConfig(config)
	config.QPS = -1
	lock, err := newLease(config, options, relay)
	if err != nil {
		return nil, err
	}
	return ctrl.NewManager(config, ctrl.Options{
		Scheme: scheme,
		// Without this, only reconcilers would find a logger in their context.
		BaseContext: func() context.Context { return ctrl.LoggerInto(context.Background(), ctrl.Log) },
		Cache: cache.Options{
			DefaultNamespaces: map[string]cache.Config{options.WatchNamespace: {}},
			DefaultTransform:  cache.TransformStripManagedFields(),
			ByObject: map[client.Object]cache.ByObject{
				&corev1.Pod{}:           {Label: ownPods},
				&v1alpha1.WorkflowRun{}: {Transform: controllers.TrimForCache, SyncPeriod: new(controllers.ResyncPeriod)},
			},
		},
		Client: client.Options{
			FieldOwner: "reprise-manager",
			Cache:      &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}}},
		},
		Metrics:                             metricsserver.Options{BindAddress: cmp.Or(options.MetricsBindAddress, "0")},
		HealthProbeBindAddress:              options.HealthBindAddress,
		PprofBindAddress:                    options.PprofBindAddress,
		LeaderElection:                      options.LeaderElect,
		LeaderElectionID:                    leaseName,
		LeaderElectionResourceLockInterface: lock,
		LeaderElectionReleaseOnCancel:       true,
	})
}

func wire(ctx context.Context, manager ctrl.Manager, options Options, index *cacheindex.Index, relay *gateway.Relay, counters *metrics.Metrics, fleet *pods.Fleet) error {
	cached, direct, blobs := manager.GetClient(), manager.GetAPIReader(), index.Store
	certificate, ca, err := gateway.IssueCertificate(ctx, cached, options.gatewayService())
	if err != nil {
		return err
	}
	replica := gateway.NewReplica(relay, blobs, certificate, ca, counters.StandbyBytes.WithLabelValues("served"), counters.StandbyBytes.WithLabelValues("received"))
	if err := manager.Add(replica); err != nil {
		return err
	}
	addresses := []string{relay.Addr().String()}
	if options.GatewayService != "" {
		if addresses, err = serviceAddresses(ctx, direct, options.gatewayService()); err != nil {
			return err
		}
	}
	fleet.Template = pods.Template{
		RunnerImage: options.RunnerImage, RunnerPullPolicy: options.RunnerPullPolicy, MountRunner: options.MountRunner,
		GitImage: options.GitImage, AssignedUsers: options.AssignedUsers, Gateways: addresses, CA: ca,
	}
	if err := (&controllers.RunnerPoolReconciler{Client: cached, Reader: direct, Fleet: fleet}).SetupWithManager(manager); err != nil {
		return err
	}
	waker := &controllers.Waker{}
	inbox := gateway.NewInbox(waker.Wake)
	reconciler := &controllers.WorkflowRunReconciler{
		Client: cached, Reader: direct, Recorder: manager.GetEventRecorder("reprise"),
		Store: blobs, Cache: index, Inbox: inbox, Metrics: counters, Retention: options.Retention, Namespace: options.WatchNamespace,
		NamesUnverified: options.NamesUnverified, UIURL: options.UIURL, Fleet: fleet,
		Locks: locks.Tables{Client: cached, Reader: direct, Wake: waker.WakeAfter},
	}
	triggers := &controllers.RunTriggerReconciler{Client: cached, Reader: direct, Recorder: reconciler.Recorder, Metrics: counters, Pods: reconciler.Fleet.Template}
	if err := cmp.Or(controllers.IndexSupersede(ctx, manager.GetFieldIndexer()), reconciler.SetupWithManager(manager, waker), triggers.SetupWithManager(manager)); err != nil {
		return err
	}
	if options.CompactAfter > 0 {
		compaction := &controllers.CompactionReconciler{Client: cached, Reader: direct, Store: blobs, Namespace: options.WatchNamespace, After: options.CompactAfter}
		if err := compaction.SetupWithManager(manager); err != nil {
			return err
		}
	}
	readers, err := addReaders(ctx, manager, options, blobs, ca)
	if err != nil {
		return err
	}
	readers.OnUpload = func(run types.NamespacedName) {
		reconciler.OnUpload(run)
		waker.Wake(run)
	}
	return manager.Add(&gateway.Gateway{
		Inbox: inbox, Store: blobs, Cache: index, Authenticator: gateway.NewAuthenticator(cached, direct), Readers: readers, Triggers: triggers,
		Pools: &fleet.Pools, Listener: relay, Certificate: certificate,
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
