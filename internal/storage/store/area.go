package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// ErrTooLarge reports a blob of more than content.MaxBlobSize bytes.
var ErrTooLarge = fmt.Errorf("a blob holds at most %d MiB", content.MaxBlobSize>>20)

// Area is the part of the store that holds the blobs and live logs of one journal.
type Area struct {
	backend backend
	ledger  *ledger
	// folder names the run or the cache whose account the area is counted in.
	folder types.NamespacedName
	prefix string
}

var _ content.Store = (*Area)(nil)

// Journal returns the ID of the area's journal.
func (a *Area) Journal() string { return path.Base(a.prefix) }

// Put implements content.Store. It is for what the manager itself must write, which counts toward a limit and is never refused.
func (a *Area) Put(ctx context.Context, data []byte) (content.Ref, error) {
	defer a.ledger.noteChange(a.folder, int64(len(data)))
	return a.putBytes(ctx, data)
}

func (a *Area) putBytes(ctx context.Context, data []byte) (content.Ref, error) {
	if len(data) > content.MaxBlobSize {
		return content.Ref{}, ErrTooLarge
	}
	ref := content.RefOf(data)
	if err := a.put(ctx, ref.Digest, bytes.NewReader(data)); err != nil {
		return content.Ref{}, err
	}
	return ref, nil
}

// PutStream stores body durably if it matches digest, and else returns content.ErrCorrupt or ErrTooLarge.
// The caller has had the write admitted.
func (a *Area) PutStream(ctx context.Context, digest content.Digest, body io.Reader) error {
	if !digest.Valid() {
		return malformed(digest)
	}
	return a.put(ctx, digest, &checkedBody{body: body, want: digest, hash: sha256.New()})
}

// put writes over a blob that is there already, which repairs it if it was damaged.
func (a *Area) put(ctx context.Context, digest content.Digest, body io.Reader) error {
	if err := a.backend.write(ctx, a.blobKey(digest), body, replace); err != nil {
		return fmt.Errorf("storing blob %s: %w", digest, err)
	}
	return nil
}

// ReadRange implements content.Reader.
func (a *Area) ReadRange(ctx context.Context, digest content.Digest, offset, length int64) ([]byte, error) {
	reader, err := a.OpenRange(ctx, digest, offset, length)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data := make([]byte, length)
	if _, err := io.ReadFull(reader, data); err != nil {
		return nil, fmt.Errorf("blob %s: %w", digest, err)
	}
	return data, nil
}

// OpenRange streams part of a blob, unverified. It reports a missing or short blob before the first byte.
func (a *Area) OpenRange(ctx context.Context, digest content.Digest, offset, length int64) (io.ReadCloser, error) {
	if !digest.Valid() {
		return nil, malformed(digest)
	}
	short := content.Corrupt(digest, "it lacks the %d bytes at %d", length, offset)
	if offset < 0 || length < 0 || length > content.MaxBlobSize-offset {
		return nil, short
	}
	reader, err := a.backend.open(ctx, a.blobKey(digest), offset, length)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &content.BlobError{Blob: digest, Err: content.ErrMissing}
	case err != nil && !errors.Is(err, ErrStalled) && a.endsBefore(ctx, digest, offset+length):
		return nil, short
	case err != nil:
		return nil, fmt.Errorf("blob %s: %w", digest, err)
	case reader.Size() < offset+length:
		_ = reader.Close()
		return nil, short
	}
	return reader, nil
}

// Sizes implements content.Inventory.
func (a *Area) Sizes(ctx context.Context) (map[content.Digest]int64, error) {
	prefix := a.blobKey("")
	objects, err := a.backend.list(ctx, prefix)
	if err != nil {
		return nil, fmt.Errorf("listing blobs: %w", err)
	}
	sizes := make(map[content.Digest]int64, len(objects))
	for _, object := range objects {
		sizes[content.Digest(strings.TrimPrefix(object.Key, prefix))] = object.Size
	}
	return sizes, nil
}

// endsBefore explains a failed read: drivers have no common error for a range past the end.
func (a *Area) endsBefore(ctx context.Context, digest content.Digest, end int64) bool {
	reader, err := a.backend.open(ctx, a.blobKey(digest), 0, -1)
	if err != nil {
		return false
	}
	defer reader.Close()
	return reader.Size() < end
}

func (a *Area) blobKey(digest content.Digest) string { return a.prefix + "blobs/" + string(digest) }

func malformed(digest content.Digest) error {
	return fmt.Errorf("%.80q is not a digest: %w", digest, content.ErrCorrupt)
}

// checkedBody ends with an error in place of io.EOF unless it was the blob that it claims to be.
type checkedBody struct {
	body io.Reader
	want content.Digest
	hash hash.Hash
	size int64
}

func (c *checkedBody) Read(buffer []byte) (int, error) {
	n, err := c.body.Read(buffer)
	c.hash.Write(buffer[:n])
	if c.size += int64(n); c.size > content.MaxBlobSize {
		return 0, ErrTooLarge
	}
	if errors.Is(err, io.EOF) && hex.EncodeToString(c.hash.Sum(nil)) != string(c.want) {
		return 0, content.ErrCorrupt
	}
	return n, err
}
