// Package remote reads a run's blobs and live logs from outside the cluster: from the gateway,
// through the API server's proxy, with no rights but those of the user's kubeconfig.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/journal"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const defaultGateway = "reprise-system/" + protocol.ServiceName

// Cluster is a user's connection to a cluster with Reprise installed.
type Cluster struct {
	// API knows runs, checkpoints and ConfigMaps. It has no cache.
	API client.WithWatch
	// Gateway is the gateway's Service as NAMESPACE/NAME. By default each run's checkpoints say.
	Gateway string

	http   *http.Client
	server *url.URL
}

// Connect prepares a connection. It makes no request.
func Connect(config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1 // the API server's priority and fairness does the limiting
	scheme := runtime.NewScheme()
	server, _, err := rest.DefaultServerUrlFor(config)
	if err = cmp.Or(err, corev1.AddToScheme(scheme), authenticationv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	c := &Cluster{server: server}
	if c.http, err = rest.HTTPClientFor(config); err != nil {
		return nil, err
	}
	// Naming the kinds spares each command the round trips of discovery.
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(v1alpha1.GroupVersion.WithKind(v1alpha1.RunKind), meta.RESTScopeNamespace)
	mapper.Add(v1alpha1.GroupVersion.WithKind("RunCheckpoint"), meta.RESTScopeNamespace)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("ConfigMap"), meta.RESTScopeNamespace)
	mapper.Add(authenticationv1.SchemeGroupVersion.WithKind("SelfSubjectReview"), meta.RESTScopeRoot)
	c.API, err = client.NewWithWatch(config, client.Options{HTTPClient: c.http, Scheme: scheme, Mapper: mapper})
	return c, err
}

// User returns the name by which the API server knows the user.
func (c *Cluster) User(ctx context.Context) (string, error) {
	review := &authenticationv1.SelfSubjectReview{}
	err := c.API.Create(ctx, review)
	return review.Status.UserInfo.Username, err
}

// Store reads what one run has stored. It is safe for concurrent use.
type Store struct {
	cluster *Cluster
	run     types.NamespacedName

	mu    sync.Mutex
	first *v1alpha1.RunCheckpoint
}

var _ content.Inventory = (*Store)(nil)

// Store returns the store of a run, which serves the journal that the run has at the first read.
func (c *Cluster) Store(run types.NamespacedName) *Store { return &Store{cluster: c, run: run} }

// ReadRange implements content.Reader.
func (s *Store) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	if !blob.Valid() {
		return nil, fmt.Errorf("%.80q is not a digest: %w", blob, content.ErrCorrupt)
	}
	data, err := s.get(ctx, "blobs/"+string(blob), url.Values{"offset": {decimal(offset)}, "length": {decimal(length)}})
	if err == nil && int64(len(data)) != length {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, &content.BlobError{Blob: blob, Err: err}
	}
	return data, nil
}

// Sizes implements content.Inventory.
func (s *Store) Sizes(ctx context.Context) (sizes map[content.Digest]int64, err error) {
	listing, err := s.get(ctx, "blobs", nil)
	if err != nil {
		return nil, fmt.Errorf("listing blobs: %w", err)
	}
	err = json.Unmarshal(listing, &sizes)
	return sizes, err
}

// Uploader is a Store that takes blobs, for as long as its run's UploadAnnotation is the digest of Token.
type Uploader struct {
	*Store
	Token string
}

// Put implements content.Store.
func (u Uploader) Put(ctx context.Context, data []byte) (content.Ref, error) {
	ref := content.RefOf(data)
	_, err := u.do(ctx, http.MethodPut, "blobs/"+string(ref.Digest), nil, http.Header{protocol.UploadHeader: {u.Token}}, data)
	return ref, err
}

// ReadLog returns what has been streamed of an attempt's log from an offset on.
func (s *Store) ReadLog(ctx context.Context, attempt protocol.AttemptID, offset int64) ([]byte, error) {
	return s.get(ctx, "logs/"+decimal(int64(attempt)), url.Values{"offset": {decimal(offset)}})
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

func (s *Store) firstCheckpoint(ctx context.Context) (*v1alpha1.RunCheckpoint, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.first == nil {
		first, err := journal.First(ctx, s.cluster.API, s.run)
		if err != nil {
			return nil, err
		} else if first == nil {
			return nil, apierrors.NewNotFound(v1alpha1.GroupVersion.WithResource("runcheckpoints").GroupResource(), journal.Name(s.run.Name, 1))
		}
		s.first = first
	}
	return s.first, nil
}

func (s *Store) get(ctx context.Context, what string, query url.Values) ([]byte, error) {
	return s.do(ctx, http.MethodGet, what, query, http.Header{}, nil)
}

func (s *Store) do(ctx context.Context, method, what string, query url.Values, header http.Header, payload []byte) ([]byte, error) {
	first, err := s.firstCheckpoint(ctx)
	if err != nil {
		return nil, err
	}
	service := cmp.Or(s.cluster.Gateway, first.Annotations[v1alpha1.GatewayAnnotation], defaultGateway)
	namespace, name, _ := strings.Cut(service, "/")
	route := path.Join("/v1/runs", s.run.Namespace, s.run.Name, what)
	address := s.cluster.server.JoinPath("api/v1/namespaces", namespace,
		"services", utilnet.JoinSchemeNamePort("https", name, protocol.ServicePort), "proxy", route)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header = header
	request.Header.Set(protocol.ProofHeader, protocol.Proof(first.Spec.Journal, first.Spec.Digest, route))
	response, err := s.cluster.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, content.MaxBlobSize))
	if err != nil {
		return nil, err
	}
	if response.Header.Get(protocol.AnswerHeader) == "" {
		return nil, fmt.Errorf("cannot reach the gateway, Service %s: %w", service, proxyError(response, body))
	}
	return body, gatewayError(response, body)
}

// proxyError returns what the API server said in the gateway's place.
func proxyError(response *http.Response, body []byte) error {
	var status metav1.Status
	if json.Unmarshal(body, &status) == nil && status.Message != "" {
		return &apierrors.StatusError{ErrStatus: status}
	}
	return errors.New(response.Status)
}

func gatewayError(response *http.Response, body []byte) error {
	switch response.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusNotFound:
		return content.ErrMissing
	case http.StatusRequestedRangeNotSatisfiable:
		return content.ErrCorrupt
	default:
		return fmt.Errorf("the gateway answered %s: %s", response.Status, strings.TrimSpace(string(body)))
	}
}
