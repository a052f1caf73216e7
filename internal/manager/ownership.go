package manager

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// +kubebuilder:rbac:groups="",resources=namespaces,resourceNames=kube-system,verbs=get

// ownerLogInterval is how often a manager says in its log that the store is not its own.
const ownerLogInterval = time.Minute

// claimStore lets the manager change the store only while its cluster owns it. A cluster is known by the UID of its
// kube-system namespace, which outlasts a reinstall of Reprise.
func claimStore(ctx context.Context, mgr ctrl.Manager, options Options, blobs *store.Store) error {
	api, system := mgr.GetAPIReader(), &corev1.Namespace{}
	if err := api.Get(ctx, types.NamespacedName{Name: metav1.NamespaceSystem}, system); err != nil {
		return fmt.Errorf("identifying the cluster: %w", err)
	}
	log := ctrl.LoggerFrom(ctx)
	blobs.Claim(ctrl.LoggerInto(ctx, log), store.Claim{
		Cluster: string(system.UID), TakeOver: options.TakeOver,
		TakeOverCommand: "helm upgrade reprise CHART -n " + options.Namespace + " --reset-then-reuse-values --set storage.takeOver=restore-$(date +%s)",
		JournalOf: func(ctx context.Context, run types.NamespacedName) (string, error) {
			if options.WatchNamespace != "" && run.Namespace != options.WatchNamespace {
				return "", nil
			}
			return journalOf(ctx, api, run)
		},
	})
	// Only the leader runs this, so a standby takes nothing over while another replica is at work.
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			if err := blobs.CheckOwner(ctx); errors.Is(err, store.ErrNotOwner) {
				log.Error(err, "The store belongs to another cluster")
			}
		}, ownerLogInterval)
		return nil
	}))
}

// journalOf returns the ID of a run's journal if a manager of this cluster has worked on the run. The head in its
// status shows that, because a run that was applied from an export has no status.
func journalOf(ctx context.Context, api client.Reader, name types.NamespacedName) (string, error) {
	run := &v1alpha1.WorkflowRun{}
	if err := api.Get(ctx, name, run); err != nil || run.Status.Head == nil {
		return "", client.IgnoreNotFound(err)
	}
	first, err := journal.First(ctx, api, name)
	if first == nil || err != nil {
		return "", err
	}
	return first.Spec.Journal, nil
}
