package manager

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/manager/gateway"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// +kubebuilder:rbac:groups=apiregistration.k8s.io,resources=apiservices,resourceNames=v1alpha1.gateway.reprise.dev,verbs=get;create;patch;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles,resourceNames=reprise-manager,verbs=get
// +kubebuilder:rbac:groups="",resources=configmaps,resourceNames=extension-apiserver-authentication,verbs=get

// gatewayService names the Service through which the API server reaches the gateway.
func (o Options) gatewayService() types.NamespacedName {
	return types.NamespacedName{Namespace: o.Namespace, Name: cmp.Or(o.GatewayService, protocol.ServiceName)}
}

// addReaders returns the gateway's API for logs and files, and has the leader register it with the
// API server. A manager that has no Service, as in some tests, registers nothing.
func addReaders(ctx context.Context, manager ctrl.Manager, options Options, blobs *store.Store, ca string) (*gateway.Readers, error) {
	direct, key := manager.GetAPIReader(), options.gatewayService()
	readers := gateway.NewReaders(direct, blobs)
	var service corev1.Service
	if err := direct.Get(ctx, key, &service); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the gateway's Service: %w", err)
	}
	if len(service.Spec.Ports) == 0 {
		return readers, nil
	}
	return readers, manager.Add(&gateway.Registration{
		Writer: manager.GetClient(), Reader: direct, FrontProxy: &readers.FrontProxy, Service: key, Port: service.Spec.Ports[0].Port, CA: ca,
	})
}
