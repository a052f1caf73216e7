package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// unreachableTimeout covers the moment that the API server takes to find a manager that has just started.
	unreachableTimeout = 10 * time.Second
	retryInterval      = 250 * time.Millisecond
)

// ErrUnreachable reports that the manager is down, or that the API server has no way to it.
var ErrUnreachable = errors.New("the API server cannot reach the gateway")

// request is one to the gateway's aggregated API.
type request struct {
	method   string
	resource protocol.Resource
	run      types.NamespacedName
	journal  string
	// what is the path below the journal.
	what  string
	query url.Values
	body  []byte
}

func (c *Cluster) send(ctx context.Context, r request) ([]byte, error) {
	for began := time.Now(); ; {
		body, err := c.sendOnce(ctx, r)
		if !errors.Is(err, ErrUnreachable) || time.Since(began) > c.UnreachableTimeout {
			return body, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(retryInterval):
		}
	}
}

func (c *Cluster) sendOnce(ctx context.Context, r request) ([]byte, error) {
	address := c.server.JoinPath(protocol.ReaderRoot)
	if r.run.Namespace != "" {
		address = address.JoinPath("namespaces", r.run.Namespace)
	}
	address = address.JoinPath(string(r.resource), r.run.Name, protocol.ReaderSubresource, r.journal, r.what)
	address.RawQuery = r.query.Encode()
	request, err := http.NewRequestWithContext(ctx, r.method, address.String(), bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, content.MaxBlobSize))
	if err != nil {
		return nil, err
	}
	if response.Header.Get(protocol.AnswerHeader) == "" {
		return nil, r.serverError(response, body)
	}
	return body, gatewayError(response, body)
}

// serverError explains what the API server said in the gateway's place.
func (r request) serverError(response *http.Response, body []byte) error {
	var status metav1.Status
	isStatus := json.Unmarshal(body, &status) == nil && status.Message != ""
	switch code := response.StatusCode; {
	case code == http.StatusNotFound || code >= http.StatusInternalServerError:
		return fmt.Errorf("%w (%s). Is the manager running? Its log says why, as does: kubectl get apiservice %s.%s",
			ErrUnreachable, response.Status, protocol.ReaderVersion, protocol.ReaderGroup)
	case !isStatus:
		return fmt.Errorf("the API server answered %s", response.Status)
	case code == http.StatusForbidden && status.Details != nil && status.Details.Group == protocol.ReaderGroup:
		status.Message = r.missingRight()
	}
	return &apierrors.StatusError{ErrStatus: status}
}

// missingRight says what the user would need for the request.
func (r request) missingRight() string {
	if r.resource == protocol.Stores {
		return fmt.Sprintf("reading what runs hold in the store is forbidden: you need the ClusterRole view or reprise-view, or a rule that allows get on %s/%s "+
			"in API group %s; for all namespaces, by a ClusterRoleBinding", r.resource, protocol.ReaderSubresource, protocol.ReaderGroup)
	}
	if r.resource == protocol.Caches {
		return fmt.Sprintf("this is forbidden in namespace %s: listing caches needs the ClusterRole view or reprise-view, and removing them edit or reprise-edit; "+
			"or a rule that allows get and delete on %s/%s in API group %s", r.run.Namespace, r.resource, protocol.ReaderSubresource, protocol.ReaderGroup)
	}
	action, role, verb := "reading the logs of", "view or reprise-view", "get"
	if r.method == http.MethodPut {
		action, role, verb = "uploading files to", "edit or reprise-edit", "update"
	} else if r.resource == protocol.RunFiles {
		action, role = "reading the files and secret outputs of", "edit or reprise-files"
	}
	return fmt.Sprintf("%s run %s is forbidden: you need the ClusterRole %s in namespace %s, or a rule that allows %s on %s/%s in API group %s",
		action, r.run.Name, role, r.run.Namespace, verb, r.resource, protocol.ReaderSubresource, protocol.ReaderGroup)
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
