package client

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Cache speaks about one cache of one attempt.
type Cache struct {
	client *Client
	fill   *strings.Replacer
}

// Cache returns the calls for a cache, whose name must be safe in a path.
func (c *Client) Cache(attempt protocol.AttemptID, name string) *Cache {
	return &Cache{c, strings.NewReplacer("{attempt}", strconv.FormatInt(int64(attempt), 10), "{name}", name)}
}

// Find returns the entries to restore.
func (c *Cache) Find(ctx context.Context, query protocol.CacheQuery) (match protocol.CacheMatch, _ error) {
	err := c.ask(ctx, protocol.RouteFindCache, query, &match)
	return match, err
}

// Save makes an entry of a tree, and returns its id.
func (c *Cache) Save(ctx context.Context, tree protocol.CacheTree) (id content.Digest, _ error) {
	err := c.ask(ctx, protocol.RouteSaveCache, tree, &id)
	return id, err
}

// PutAs stores a blob.
func (c *Cache) PutAs(ctx context.Context, ref content.Ref, data []byte) error {
	_, err := c.client.call(ctx, request{route: blobRoute(c.fill.Replace(protocol.RoutePutCacheBlob), ref.Digest), body: data})
	return cause(err)
}

// ReadRange implements content.Reader.
func (c *Cache) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	data, err := c.client.readRange(ctx, c.fill.Replace(protocol.RouteGetCacheBlob), blob, offset, length)
	return data, cause(err)
}

func (c *Cache) ask(ctx context.Context, route string, message, answer any) error {
	data, err := c.client.post(ctx, c.fill.Replace(route), message)
	if err != nil {
		return cause(err)
	}
	return json.Unmarshal(data, answer)
}

// cause leaves only the gateway's words of a failure that a user will read about.
func cause(err error) error {
	if answer, ok := errors.AsType[*statusError](err); ok && answer.status == http.StatusFailedDependency {
		return errors.New(answer.text)
	}
	return err
}
