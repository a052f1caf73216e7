package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// cacheFolder lies beside the runs of a namespace. No run can have its name.
const cacheFolder = "_cache"

// Cache is the part of the store that outlasts the runs of one namespace: the records of entries, and their blobs.
type Cache struct{ Area }

// Cache returns the cache of a namespace.
func (s *Store) Cache(namespace string) *Cache {
	folder := types.NamespacedName{Namespace: namespace, Name: cacheFolder}
	return &Cache{Area{backend: s.backend, ledger: s.ledger, folder: folder, prefix: runPrefix(folder)}}
}

// CacheNamespaces returns the namespaces that have a cache.
func (s *Store) CacheNamespaces(ctx context.Context) (found []string, _ error) {
	namespaces, err := subfolders(ctx, s.backend, "", func(name string) bool { return validation.IsDNS1123Label(name) == nil })
	if err != nil {
		return nil, err
	}
	for _, namespace := range namespaces {
		if inside, err := listReadable(ctx, s.backend, s.Cache(namespace).prefix); err != nil {
			return nil, err
		} else if len(inside) > 0 {
			found = append(found, namespace)
		}
	}
	return found, nil
}

func (c *Cache) recordKey(id content.Digest) string { return c.prefix + "entries/" + string(id) }

// Records returns the ids of all records.
func (c *Cache) Records(ctx context.Context) (ids []content.Digest, _ error) {
	objects, err := c.backend.list(ctx, c.recordKey(""))
	for _, object := range objects {
		if id := content.Digest(strings.TrimPrefix(object.Key, c.recordKey(""))); id.Valid() {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// ReadRecord returns a record, or nil if it does not exist.
func (c *Cache) ReadRecord(ctx context.Context, id content.Digest) ([]byte, error) {
	data, err := readAll(ctx, c.backend, c.recordKey(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// WriteRecord stores a record, in place of any earlier one with its id.
func (c *Cache) WriteRecord(ctx context.Context, id content.Digest, data []byte) error {
	return c.backend.write(ctx, c.recordKey(id), bytes.NewReader(data), replace)
}

// RemoveRecords deletes records that may be absent.
func (c *Cache) RemoveRecords(ctx context.Context, ids []content.Digest) error {
	return c.removeAll(ctx, ids, c.recordKey)
}

// RemoveBlobs deletes blobs that may be absent. An area into which one was linked keeps it.
func (a *Area) RemoveBlobs(ctx context.Context, blobs []content.Digest) error {
	return a.removeAll(ctx, blobs, a.blobKey)
}

// removeAll passes over names that are no digests, and so are not of files that Reprise has finished writing.
func (a *Area) removeAll(ctx context.Context, names []content.Digest, keyOf func(content.Digest) string) error {
	var keys []string
	for _, name := range names {
		if name.Valid() {
			keys = append(keys, keyOf(name))
		}
	}
	defer a.ledger.noteChange(a.folder, 0)
	return a.backend.remove(ctx, keys...)
}

// Link gives the area a blob of another, without reading it: as a hard link in a folder, and as a copy that the
// service makes in a bucket. Either area can then lose it without harm to the other. A blob that is absent or
// of the wrong size is damage.
func (a *Area) Link(ctx context.Context, from *Area, blob content.Ref) error {
	if !blob.Digest.Valid() {
		return malformed(blob.Digest)
	}
	defer a.ledger.noteChange(a.folder, blob.Size)
	switch err := a.backend.link(ctx, from.blobKey(blob.Digest), a.blobKey(blob.Digest), blob.Size); {
	case errors.Is(err, fs.ErrNotExist):
		return &content.BlobError{Blob: blob.Digest, Err: content.ErrMissing}
	case errors.Is(err, errWrongSize):
		return content.Corrupt(blob.Digest, "it does not have %d bytes", blob.Size)
	case err != nil:
		return fmt.Errorf("linking blob %s: %w", blob.Digest, err)
	}
	return nil
}
