package gateway

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// APIServiceName is the name of the APIService that leads to the gateway.
	APIServiceName = protocol.ReaderVersion + "." + protocol.ReaderGroup
	// ownerRole is the manager's ClusterRole. It owns the APIService, so that an uninstall removes that too.
	ownerRole = "reprise-manager"

	checkInterval = 20 * time.Second
	retryInterval = 5 * time.Second
	// An APIService that is unavailable at this many checks in a row is withdrawn for withdrawalPeriod.
	maxFailedChecks  = 4
	withdrawalPeriod = 2 * time.Minute
	stopTimeout      = 5 * time.Second
)

// Registration keeps the APIService through which readers reach the gateway.
//
// While any APIService is unavailable, Kubernetes finishes deleting no namespace. So this one is not
// part of the chart: it exists only while a manager leads and the API server can reach its gateway.
type Registration struct {
	Writer client.Writer
	// Reader must not be a cache.
	Reader     client.Reader
	FrontProxy *FrontProxy
	Service    types.NamespacedName
	Port       int32
	// CA is the PEM of the gateway's CA.
	CA string

	failedChecks int
}

// Start registers the gateway until the context ends. It implements manager.Runnable.
func (r *Registration) Start(ctx context.Context) error {
	log := logr.FromContextOrDiscard(ctx).WithValues("apiService", APIServiceName)
	reported := ""
	for ctx.Err() == nil {
		next, err := r.check(ctx)
		if err == nil {
			reported = ""
		} else if ctx.Err() == nil && err.Error() != reported {
			reported = err.Error()
			log.Error(err, "The plugin cannot read logs and files; runs are not affected")
		}
		select {
		case <-ctx.Done():
		case <-time.After(next):
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if err := r.withdraw(ctx); err != nil {
		log.Error(err, "Cannot remove the APIService")
	}
	return nil
}

// check reconciles the APIService, and returns how long to wait before the next check.
func (r *Registration) check(ctx context.Context) (time.Duration, error) {
	if err := r.FrontProxy.refresh(ctx, r.Reader); errors.Is(err, errNoFrontProxy) {
		return checkInterval, errors.Join(err, r.withdraw(ctx))
	} else if err != nil {
		return retryInterval, err
	}
	current := newAPIService()
	err := r.Reader.Get(ctx, client.ObjectKeyFromObject(current), current)
	if client.IgnoreNotFound(err) != nil {
		return retryInterval, err
	}
	fault := unavailability(current)
	switch wanted := r.spec(); {
	case err == nil && !r.owns(current) && fault == "":
		return checkInterval, fmt.Errorf("the install in namespace %s serves them; install one release per cluster", serviceNamespace(current))
	case !equality.Semantic.DeepEqual(wanted, current.Object["spec"]):
		r.failedChecks = 0
		if err := r.register(ctx, wanted); err != nil {
			return retryInterval, err
		}
	case fault == "":
		r.failedChecks = 0
	default:
		if r.failedChecks++; r.failedChecks >= maxFailedChecks {
			if err := r.withdraw(ctx); err != nil {
				return retryInterval, err
			}
			return withdrawalPeriod, fmt.Errorf("the API server cannot reach Service %s: %s", r.Service, fault)
		}
	}
	return checkInterval, nil
}

func (r *Registration) spec() map[string]any {
	return map[string]any{
		"group": protocol.ReaderGroup, "version": protocol.ReaderVersion,
		"groupPriorityMinimum": int64(100), "versionPriority": int64(100),
		"service":  map[string]any{"namespace": r.Service.Namespace, "name": r.Service.Name, "port": int64(r.Port)},
		"caBundle": base64.StdEncoding.EncodeToString([]byte(r.CA)),
	}
}

// register uses server-side apply because RBAC can limit that to one name, unlike a create.
func (r *Registration) register(ctx context.Context, spec map[string]any) error {
	service, owner := newAPIService(), &rbacv1.ClusterRole{}
	service.Object["spec"] = spec
	service.SetLabels(map[string]string{"app.kubernetes.io/name": "reprise"})
	if err := r.Reader.Get(ctx, types.NamespacedName{Name: ownerRole}, owner); err == nil {
		service.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRole", Name: owner.Name, UID: owner.UID}})
	} else if !apierrors.IsNotFound(err) {
		return err
	}
	return r.Writer.Apply(ctx, client.ApplyConfigurationFromUnstructured(service), client.ForceOwnership)
}

func (r *Registration) withdraw(ctx context.Context) error {
	current := newAPIService()
	err := r.Reader.Get(ctx, client.ObjectKeyFromObject(current), current)
	if err == nil && r.owns(current) {
		err = r.Writer.Delete(ctx, current, client.Preconditions{UID: new(current.GetUID())})
	}
	return client.IgnoreNotFound(err)
}

func (r *Registration) owns(service *unstructured.Unstructured) bool {
	return serviceNamespace(service) == r.Service.Namespace
}

func newAPIService() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": map[string]any{"name": APIServiceName},
	}}
}

func serviceNamespace(service *unstructured.Unstructured) string {
	namespace, _, _ := unstructured.NestedString(service.Object, "spec", "service", "namespace")
	return namespace
}

// unavailability returns why the API server cannot use an APIService, or nothing if it can.
func unavailability(service *unstructured.Unstructured) string {
	conditions, _, _ := unstructured.NestedSlice(service.Object, "status", "conditions")
	message := ""
	for _, item := range conditions {
		if condition, _ := item.(map[string]any); condition["type"] == "Available" {
			if condition["status"] == string(metav1.ConditionTrue) {
				return ""
			}
			message, _ = condition["message"].(string)
		}
	}
	return cmp.Or(message, "it has not answered yet")
}
