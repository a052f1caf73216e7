package store

import (
	"context"
	"io"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"
)

// keyInterval is the time between two writes to one key that Google Cloud Storage and Cloudflare R2 ask for.
const keyInterval = time.Second

// limitsWritesToAKey reports whether the service behind a URL refuses more than one write a second to a key.
func limitsWritesToAKey(location string) bool {
	address, err := url.Parse(location)
	if err != nil {
		return false
	}
	endpoint, err := url.Parse(address.Query().Get("endpoint"))
	return address.Scheme == "gs" ||
		(err == nil && (endpoint.Hostname() == "storage.googleapis.com" || strings.HasSuffix(endpoint.Hostname(), ".r2.cloudflarestorage.com")))
}

// pacedBackend leaves keyInterval between the writes to a key.
type pacedBackend struct {
	backend

	mu sync.Mutex
	// recent holds the keys that are being written, or were less than keyInterval ago.
	recent map[string]*recentWrite
}

type recentWrite struct {
	// ended is closed when the write is over, and expired when the key may be written again.
	ended, expired chan struct{}
	// stored says that the write has succeeded, and that nothing has removed the key since.
	stored bool
}

func pace(inner backend) *pacedBackend {
	return &pacedBackend{backend: inner, recent: map[string]*recentWrite{}}
}

func (p *pacedBackend) write(ctx context.Context, key string, body io.Reader, mode writeMode) error {
	own := &recentWrite{ended: make(chan struct{}), expired: make(chan struct{})}
	for earlier := p.claim(key, own); earlier != nil; earlier = p.claim(key, own) {
		if err := awaitClosed(ctx, earlier.ended); err != nil {
			return err
		}
		// The items of a fan-out often upload the same blob. Reading it still checks it against its digest.
		if p.holdsBlob(key, earlier) {
			_, err := io.Copy(io.Discard, body)
			return err
		}
		if err := awaitClosed(ctx, earlier.expired); err != nil {
			return err
		}
	}
	err := p.backend.write(ctx, key, body, mode)
	p.mu.Lock()
	defer p.mu.Unlock()
	own.stored = err == nil
	close(own.ended)
	time.AfterFunc(keyInterval, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.recent, key)
		close(own.expired)
	})
	return err
}

// claim gives a key to a write, or returns the earlier one that still has it.
func (p *pacedBackend) claim(key string, own *recentWrite) (earlier *recentWrite) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if earlier = p.recent[key]; earlier == nil {
		p.recent[key] = own
	}
	return earlier
}

func (p *pacedBackend) holdsBlob(key string, earlier *recentWrite) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return earlier.stored && path.Base(path.Dir(key)) == "blobs"
}

func (p *pacedBackend) remove(ctx context.Context, keys ...string) error {
	p.mu.Lock()
	for _, key := range keys {
		if earlier := p.recent[key]; earlier != nil {
			earlier.stored = false
		}
	}
	p.mu.Unlock()
	return p.backend.remove(ctx, keys...)
}

// busy reports whether a write to a key would have to wait. A nil pacedBackend makes none wait.
func (p *pacedBackend) busy(key string) bool {
	if p == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.recent[key] != nil
}

func awaitClosed(ctx context.Context, closed <-chan struct{}) error {
	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// MarkBusy reports whether SetMark would have to wait, because the mark has only just been written.
func (r Run) MarkBusy(name string) bool { return r.paced.busy(r.markKey(name)) }
