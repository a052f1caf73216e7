// Package remote reads a run's blobs and live logs from outside the cluster: from the gateway,
// through the API server, with no rights but those of the user's kubeconfig.
package remote

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Cluster is a user's connection to a cluster with Reprise installed.
type Cluster struct {
	// API knows runs, templates, checkpoints and ConfigMaps. It has no cache.
	API client.WithWatch
	// UnreachableTimeout is how long a request to the gateway is repeated before it fails with ErrUnreachable.
	UnreachableTimeout time.Duration

	config *rest.Config
	http   *http.Client
	server *url.URL
}

// Connect prepares a connection. It makes no request.
func Connect(config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1 // the API server's priority and fairness does the limiting
	scheme := runtime.NewScheme()
	server, _, err := rest.DefaultServerUrlFor(config)
	if err = cmp.Or(err, corev1.AddToScheme(scheme), authenticationv1.AddToScheme(scheme), authorizationv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	c := &Cluster{UnreachableTimeout: unreachableTimeout, config: config, server: server}
	if c.http, err = rest.HTTPClientFor(config); err != nil {
		return nil, err
	}
	// Naming the kinds spares each command the round trips of discovery.
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(v1alpha1.GroupVersion.WithKind(v1alpha1.RunKind), meta.RESTScopeNamespace)
	mapper.Add(v1alpha1.GroupVersion.WithKind("RunCheckpoint"), meta.RESTScopeNamespace)
	mapper.Add(v1alpha1.GroupVersion.WithKind("RunLockTable"), meta.RESTScopeNamespace)
	mapper.Add(v1alpha1.GroupVersion.WithKind(v1alpha1.TemplateKind), meta.RESTScopeNamespace)
	mapper.Add(v1alpha1.GroupVersion.WithKind(v1alpha1.TriggerKind), meta.RESTScopeNamespace)
	mapper.Add(v1alpha1.GroupVersion.WithKind(v1alpha1.ClusterTemplateKind), meta.RESTScopeRoot)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("ConfigMap"), meta.RESTScopeNamespace)
	mapper.Add(authenticationv1.SchemeGroupVersion.WithKind("SelfSubjectReview"), meta.RESTScopeRoot)
	mapper.Add(authorizationv1.SchemeGroupVersion.WithKind("SelfSubjectAccessReview"), meta.RESTScopeRoot)
	c.API, err = client.NewWithWatch(config, client.Options{HTTPClient: c.http, Scheme: scheme, Mapper: mapper})
	return c, err
}

// User returns the name by which the API server knows the user, and their groups.
func (c *Cluster) User(ctx context.Context) (authenticationv1.UserInfo, error) {
	review := &authenticationv1.SelfSubjectReview{}
	err := c.API.Create(ctx, review)
	return review.Status.UserInfo, err
}

// Allowed reports whether the API server would authorize a request of the user.
func (c *Cluster) Allowed(ctx context.Context, request authorizationv1.ResourceAttributes) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &request}}
	err := c.API.Create(ctx, review)
	return review.Status.Allowed, err
}
