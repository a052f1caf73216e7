package manager

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/reprise-dev/reprise/controllers"
	"github.com/reprise-dev/reprise/internal/core/link"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// Main is the manager as a program: its flags, its log and its signals.
func Main(version string) {
	level := new(slog.LevelVar)
	flag.TextVar(level, "log-level", level, "The least that is logged: debug, info or error.")
	log := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	ctrl.SetLogger(log)
	klog.SetLogger(log)
	if err := runProgram(log, version); err != nil {
		log.Error(err, "The manager stops")
		os.Exit(1)
	}
}

func runProgram(log logr.Logger, version string) error {
	var options Options
	flag.StringVar(&options.Store, "store", "", "Where files, logs and large outputs are kept: a folder, or for manager-buckets an s3://, gs:// or azblob:// URL.")
	flag.StringVar(&options.TakeOver, "take-over", "", "A label that makes this cluster the store's owner. Each label does so only once.")
	flag.StringVar(&options.RunnerImage, "runner-image", "", "The image from which pods copy the runner.")
	pullPolicy := flag.String("runner-image-pull-policy", string(corev1.PullIfNotPresent), "When that image is pulled.")
	flag.BoolVar(&options.MountRunner, "mount-runner", false, "Have pods mount the runner as an image volume in place of copying it. Every node must support that.")
	flag.StringVar(&options.GitImage, "git-image", "", "The image of a checkout that names none.")
	flag.BoolVar(&options.AssignedUsers, "assigned-users", false, "The platform gives each pod its user, as OpenShift does, so name none.")
	flag.StringVar(&options.Namespace, "namespace", "reprise-system", "The manager's own namespace.")
	flag.StringVar(&options.GatewayService, "gateway-service", protocol.ServiceName, "The Service through which runners reach the gateway.")
	flag.StringVar(&options.GatewayBindAddress, "gateway-bind-address", ":10250", "The address that the gateway listens on.")
	flag.StringVar(&options.HealthBindAddress, "health-probe-bind-address", ":8081", "The address of /healthz and /readyz.")
	flag.DurationVar(&options.Retention, "retention", 7*24*time.Hour, "How long a deleted run's checkpoints and files are kept; 0 is for ever.")
	flag.DurationVar(&options.CompactAfter, "compact-after", controllers.DefaultCompactAfter, "How long after a run's end its checkpoints move into the store, at least 10s; 0 is never.")
	cacheLimit := resource.QuantityValue{Quantity: *resource.NewQuantity(cacheindex.DefaultSizeLimit, resource.BinarySI)}
	flag.Var(&cacheLimit, "cache-size-limit", "The most that the caches and memoized results of one namespace take.")
	flag.Func("namespace-limit", "The most that the runs of a namespace hold in the store: SIZE for all, or NAMESPACE=SIZE. The default is half of a volume, and 1Ti of a bucket.",
		func(value string) error { return addLimit(&options.StoreLimits, value) })
	flag.BoolVar(&options.LeaderElect, "leader-elect", false, "Wait for a lease before doing anything.")
	flag.StringVar(&options.AdvertiseAddress, "advertise-address", "", "The IP address at which standbys reach this replica.")
	flag.StringVar(&options.MetricsBindAddress, "metrics-bind-address", ":8080", "The address of /metrics, or empty for none.")
	flag.StringVar(&options.PprofBindAddress, "pprof-bind-address", "", "The address of /debug/pprof, if it is to be served.")
	flag.StringVar(&options.WatchNamespace, "watch-namespace", "", "The only namespace whose runs are driven; the default is all.")
	flag.BoolVar(&options.NamesUnverified, "names-unverified", false, "No admission policy checks who resumes a run, so let no answer count as an approver's.")
	flag.Func("ui-url", "The address at which people open the web page, for event.url.", func(base string) error {
		options.UIURL = base
		return link.CheckBase(base)
	})
	printVersion := flag.Bool("version", false, "Print the version and exit.")
	flag.Parse()
	if *printVersion {
		_, err := fmt.Println(version)
		return err
	}
	options.RunnerPullPolicy = corev1.PullPolicy(*pullPolicy)
	if options.Store == "" || options.RunnerImage == "" {
		return errors.New("--store and --runner-image are required")
	}
	if options.CacheSizeLimit = cacheLimit.Value(); options.CacheSizeLimit <= 0 {
		return errors.New("--cache-size-limit must be a size above 0, such as 5Gi")
	}
	// Go collects garbage harder as it nears the container's limit, where the kernel would kill it.
	memoryLimit, err := memlimit.Set()
	if err != nil {
		log.Error(err, "Cannot read the container's memory limit")
	}
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	log.Info("Starting", "version", version, "goMemoryLimit", memoryLimit)
	return Run(ctrl.SetupSignalHandler(), config, options)
}

// addLimit reads a value of --namespace-limit.
func addLimit(limits *store.Limits, value string) error {
	namespace, text, named := strings.Cut(value, "=")
	if !named {
		text = value
	}
	size, err := resource.ParseQuantity(text)
	switch {
	case err != nil || size.Sign() <= 0:
		return errors.New("it needs a size above 0, such as 10Gi")
	case !named:
		limits.Default = size.Value()
	case validation.IsDNS1123Label(namespace) != nil:
		return fmt.Errorf("%q is not the name of a namespace", namespace)
	case limits.ByNamespace == nil:
		limits.ByNamespace = map[string]int64{namespace: size.Value()}
	default:
		limits.ByNamespace[namespace] = size.Value()
	}
	return nil
}
