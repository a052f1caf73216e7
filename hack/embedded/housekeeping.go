package embedded

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// The controllers in this file do the little that pods need of kube-controller-manager.

const defaultAccount = "default"

var comesOrGoes = predicate.Funcs{
	UpdateFunc: func(e event.UpdateEvent) bool { return e.ObjectOld.GetUID() != e.ObjectNew.GetUID() },
}

// furnishNamespaces gives each namespace what ServiceAccount admission makes its pods refer to.
func furnishNamespaces(mgr manager.Manager, c client.Client) error {
	furnish := func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
		account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: req.Name, Name: defaultAccount}}
		authority := &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: req.Name, Name: "kube-root-ca.crt"},
			Data:       map[string]string{corev1.ServiceAccountRootCAKey: string(mgr.GetConfig().CAData)},
		}
		return reconcile.Result{}, errors.Join(
			client.IgnoreAlreadyExists(c.Create(ctx, authority)),
			client.IgnoreAlreadyExists(c.Create(ctx, account)),
		)
	}
	return builder.ControllerManagedBy(mgr).Named("embedded-namespaces").
		For(&corev1.Namespace{}).
		WithEventFilter(comesOrGoes).
		Complete(reconcile.Func(furnish))
}

// awaitFurnished returns once the namespace admits pods.
func awaitFurnished(ctx context.Context, c client.Reader, namespace string) error {
	return wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: defaultAccount}, &corev1.ServiceAccount{})
		return err == nil, client.IgnoreNotFound(err)
	})
}

// collectPods deletes the pods whose owner of a kind is gone.
func collectPods(mgr manager.Manager, c client.Client, kind string) error {
	metadata := func() *metav1.PartialObjectMetadata {
		return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: kind}}
	}
	collect := func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
		var pods corev1.PodList
		if err := mgr.GetCache().List(ctx, &pods, client.InNamespace(req.Namespace)); err != nil {
			return reconcile.Result{}, err
		}
		// Read after the pods and past the cache, so that no owner is missed for being new.
		current := metadata()
		if err := c.Get(ctx, req.NamespacedName, current); client.IgnoreNotFound(err) != nil {
			return reconcile.Result{}, err
		}
		var errs []error
		for _, pod := range pods.Items {
			if owner := ownerOf(&pod, kind); owner != nil && owner.Name == req.Name && owner.UID != current.UID {
				errs = append(errs, ignoreGone(c.Delete(ctx, &pod, client.Preconditions{UID: &pod.UID})))
			}
		}
		return reconcile.Result{}, errors.Join(errs...)
	}
	toOwner := func(_ context.Context, pod client.Object) []reconcile.Request {
		owner := ownerOf(pod, kind)
		if owner == nil {
			return nil
		}
		return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: pod.GetNamespace(), Name: owner.Name}}}
	}
	return builder.ControllerManagedBy(mgr).Named("embedded-collector-"+kind).
		For(metadata()).
		Watches(&corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(toOwner)).
		WithEventFilter(comesOrGoes).
		Complete(reconcile.Func(collect))
}

func ownerOf(pod client.Object, kind string) *metav1.OwnerReference {
	for _, owner := range pod.GetOwnerReferences() {
		if owner.Kind == kind {
			return &owner
		}
	}
	return nil
}
