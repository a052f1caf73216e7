// Package client is a runner's connection to the gateway. Every call repeats its request until
// the gateway answers it or the context ends, so an outage costs a step nothing but time.
package client

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// ErrDismissed reports that the gateway has no more work for this runner, which should exit.
var ErrDismissed = errors.New("the gateway has dismissed this runner")

// Client speaks for one runner process. It is a content.Store, and safe for concurrent use.
type Client struct {
	transport *http.Transport
	addresses []string
	// turn picks the address in use.
	turn      atomic.Uint32
	tokenFile string
	session   string

	outage    outage
	dismissed func()
}

// New returns a Client with a new session. It calls logf about a lasting outage, and dismissed
// whenever a call ends in ErrDismissed.
func New(config protocol.Config, logf func(format string, args ...any), dismissed func()) (*Client, error) {
	if len(config.Gateways) == 0 {
		return nil, errors.New("no gateway address is configured")
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(config.CA)) {
		return nil, errors.New("the gateway's CA is not a PEM certificate")
	}
	dialer := &net.Dialer{
		Timeout: 3 * time.Second,
		// A manager whose node dies closes no connection.
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 5 * time.Second, Interval: 2 * time.Second, Count: 3},
	}
	return &Client{
		// No Proxy: the variables in this process's environment are meant for the step.
		transport: &http.Transport{
			DialContext:         dialer.DialContext,
			TLSClientConfig:     &tls.Config{RootCAs: roots, ServerName: protocol.ServerName, MinVersion: tls.VersionTLS13},
			TLSHandshakeTimeout: 10 * time.Second,
			MaxIdleConnsPerHost: 16,
			IdleConnTimeout:     time.Minute,
			DisableCompression:  true,
		},
		addresses: config.Gateways,
		tokenFile: config.TokenFile,
		session:   rand.Text(),
		outage:    outage{logf: logf},
		dismissed: dismissed,
	}, nil
}

// Sync returns once the gateway has assigned work. Otherwise it ends in ErrDismissed. It calls
// prefetch if the gateway names files to fetch meanwhile.
func (c *Client) Sync(ctx context.Context, sync protocol.Sync, prefetch func(content.Ref)) (*protocol.Assignment, error) {
	for {
		answer, err := c.post(ctx, protocol.RouteSync, sync)
		if err != nil {
			return nil, err
		}
		var reply protocol.Reply
		if err := json.Unmarshal(answer, &reply); err != nil {
			return nil, fmt.Errorf("reading the gateway's reply: %w", err)
		}
		if reply.Dismissed {
			c.dismissed()
			return nil, ErrDismissed
		}
		if reply.Assignment != nil {
			return reply.Assignment, nil
		}
		if !reply.Prefetch.IsZero() {
			sync.Prefetching = true
			prefetch(reply.Prefetch)
		}
	}
}

// Standby offers a pool's pod, and returns the run that has taken it. That is zero if none has for a while.
func (c *Client) Standby(ctx context.Context, standby protocol.Standby) (taker protocol.Taker, _ error) {
	answer, err := c.post(ctx, protocol.RouteStandby, standby)
	if err == nil {
		err = json.Unmarshal(answer, &taker)
	}
	return taker, err
}

// Progress returns once progress is journalled.
func (c *Client) Progress(ctx context.Context, progress protocol.Progress) error {
	_, err := c.post(ctx, protocol.RouteProgress, progress)
	return err
}

// Image returns the id of the image that the pod's step will run, once its node has reported it.
func (c *Client) Image(ctx context.Context) (string, error) {
	id, err := c.call(ctx, request{route: protocol.RouteImage})
	return string(id), err
}

// PutLog stores a part of a running attempt's log.
func (c *Client) PutLog(ctx context.Context, attempt protocol.AttemptID, offset int64, part []byte) error {
	route := strings.NewReplacer(
		"{attempt}", strconv.FormatInt(int64(attempt), 10),
		"{offset}", strconv.FormatInt(offset, 10),
	).Replace(protocol.RoutePutLog)
	_, err := c.call(ctx, request{route: route, body: part})
	return err
}

// Put implements content.Store.
func (c *Client) Put(ctx context.Context, data []byte) (content.Ref, error) {
	ref := content.RefOf(data)
	if err := c.PutAs(ctx, ref, data); err != nil {
		return content.Ref{}, err
	}
	return ref, nil
}

// PutAs implements tree.NamedStore. The gateway rejects data that ref does not name.
func (c *Client) PutAs(ctx context.Context, ref content.Ref, data []byte) error {
	_, err := c.call(ctx, request{route: blobRoute(protocol.RoutePutBlob, ref.Digest), body: data})
	return err
}

// ReadRange implements content.Reader.
func (c *Client) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	return c.readRange(ctx, protocol.RouteGetBlob, blob, offset, length)
}

func (c *Client) readRange(ctx context.Context, pattern string, blob content.Digest, offset, length int64) ([]byte, error) {
	if !blob.Valid() || offset < 0 || length < 0 || length > content.MaxBlobSize {
		return nil, fmt.Errorf("blob %q: %w", blob, content.ErrCorrupt)
	}
	route := fmt.Sprintf("%s?offset=%d&length=%d", blobRoute(pattern, blob), offset, length)
	data, err := c.call(ctx, request{route: route, answerSize: length})
	switch status := statusOf(err); {
	case status == http.StatusNotFound:
		return nil, &content.BlobError{Blob: blob, Err: content.ErrMissing}
	case status == http.StatusRequestedRangeNotSatisfiable, err == nil && int64(len(data)) != length:
		return nil, content.Corrupt(blob, "it is cut short")
	}
	return data, err
}

func (c *Client) post(ctx context.Context, route string, message any) ([]byte, error) {
	body, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	return c.call(ctx, request{route: route, body: body})
}

func blobRoute(pattern string, blob content.Digest) string {
	return strings.Replace(pattern, "{digest}", string(blob), 1)
}
