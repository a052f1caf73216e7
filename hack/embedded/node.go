package embedded

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	k8sruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// NodeName is the name of the cluster's one Node.
const NodeName = "embedded"

const nodeIP = "127.0.0.1"

var nodeLabels = labels.Set{
	corev1.LabelHostname:   NodeName,
	corev1.LabelOSStable:   runtime.GOOS,
	corev1.LabelArchStable: runtime.GOARCH,
}

// node plays scheduler and kubelet for the pods of runs and triggers, and leaves other pods pending.
type node struct {
	dir    string
	runner string
	log    logr.Logger
	// listener returns the path of the program of webhooks.
	listener func() (string, error)

	cached client.Reader
	client client.Client

	// life ends at stop, and with it the controllers and every worker.
	life  context.Context
	end   context.CancelFunc
	tasks errgroup.Group

	mu      sync.Mutex
	workers map[client.ObjectKey]*worker
	holds   map[string]int // by namespace
	// tagMoves counts how often the name of each image has been given to another.
	tagMoves map[string]int
}

func newNode(dir, runner string, log logr.Logger) *node {
	if log.GetSink() == nil {
		// controller-runtime takes a logger without a sink for a request to use its global one.
		log = logr.New(ctrllog.NullLogSink{})
	}
	life, end := context.WithCancel(context.Background())
	return &node{
		dir: dir, runner: runner, log: log, life: life, end: end, listener: listenerBuilder(life, dir),
		workers: map[client.ObjectKey]*worker{},
		holds:   map[string]int{}, tagMoves: map[string]int{},
	}
}

func (n *node) start(ctx context.Context, cfg *rest.Config) error {
	scheme := k8sruntime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), authenticationv1.AddToScheme(scheme)); err != nil {
		return err
	}
	mgr, err := manager.New(cfg, manager.Options{
		Scheme:  scheme,
		Logger:  n.log,
		Metrics: metricsserver.Options{BindAddress: "0"},
		// One process may run several clusters.
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	if err != nil {
		return err
	}
	n.cached = mgr.GetCache()
	if n.client, err = client.New(cfg, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	err = errors.Join(
		n.register(ctx),
		builder.ControllerManagedBy(mgr).Named("embedded-node").For(&corev1.Pod{}).Complete(n),
		furnishNamespaces(mgr, n.client),
		collectPods(mgr, n.client, v1alpha1.RunKind),
		collectPods(mgr, n.client, v1alpha1.TriggerKind),
	)
	if err != nil {
		return err
	}
	n.tasks.Go(func() error { return mgr.Start(n.life) })
	return awaitFurnished(ctx, n.client, metav1.NamespaceDefault)
}

func (n *node) stop() error {
	n.end()
	return n.tasks.Wait()
}

func (n *node) register(ctx context.Context) error {
	port, err := n.serveExec(ctx, filepath.Join(n.dir, clientCertFile))
	if err != nil {
		return err
	}
	return n.client.Create(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: NodeName, Labels: nodeLabels},
		Status: corev1.NodeStatus{
			Conditions:      []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: nodeIP}},
			DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: port}},
		},
	})
}

// Reconcile binds a new pod, gives a bound one a worker, and tells the worker of its pod's end.
func (n *node) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	pod := &corev1.Pod{}
	if err := n.cached.Get(ctx, req.NamespacedName, pod); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	}
	n.forgetUnless(req.NamespacedName, pod)
	if _, ours := pod.Labels[v1alpha1.RunLabel]; !ours {
		return reconcile.Result{}, nil
	}
	switch pod.Spec.NodeName {
	case "":
		return reconcile.Result{}, n.schedule(ctx, pod)
	case NodeName:
		n.workerFor(pod).observe(ctx, pod)
	}
	return reconcile.Result{}, nil
}

func (n *node) schedule(ctx context.Context, pod *corev1.Pod) error {
	if len(pod.Spec.SchedulingGates) > 0 {
		return nil
	}
	if !labels.SelectorFromSet(pod.Spec.NodeSelector).Matches(nodeLabels) {
		return patchStatus(ctx, n.client, pod, unschedulableStatus(pod))
	}
	err := n.client.SubResource("binding").Create(ctx, pod, &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID},
		Target:     corev1.ObjectReference{Kind: "Node", Name: NodeName},
	})
	return ignoreGone(err)
}

// forgetUnless ends the worker at key unless it serves current, which is empty if there is no pod.
func (n *node) forgetUnless(key client.ObjectKey, current *corev1.Pod) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if w := n.workers[key]; w != nil && w.pod.UID != current.UID {
		w.terminate(minimumGrace)
		delete(n.workers, key)
	}
}

func (n *node) workerFor(pod *corev1.Pod) *worker {
	n.mu.Lock()
	defer n.mu.Unlock()
	key := client.ObjectKeyFromObject(pod)
	if n.workers[key] == nil {
		w := newWorker(n, pod)
		n.workers[key] = w
		n.tasks.Go(func() error {
			w.run(n.life)
			return nil
		})
	}
	return n.workers[key]
}

// ignoreGone drops the errors that say an object is gone, or is no longer the one that was meant.
func ignoreGone(err error) error {
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}
