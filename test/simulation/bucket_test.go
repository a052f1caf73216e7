package simulation

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"gocloud.dev/blob"
	"gocloud.dev/blob/driver"
	"gocloud.dev/gcerrors"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

func init() { blob.DefaultURLMux().RegisterBucket("simulated", bucket{}) }

// bucket is one manager's connection to the world's objects, under the real store.
type bucket struct {
	driver.Bucket
	m *manager
	// opening spares the requests with which a starting manager claims the store.
	opening *bool
}

type bucketKey struct{}

func (m *manager) openStore() *store.Store {
	b := bucket{m: m, opening: new(true)}
	defer func() { *b.opening = false }()
	return must(store.Open(context.WithValue(quiet, bucketKey{}, b), "simulated://"))
}

func (bucket) OpenBucketURL(ctx context.Context, _ *url.URL) (*blob.Bucket, error) {
	return blob.NewBucket(ctx.Value(bucketKey{}).(bucket)), nil
}

func (bucket) ErrorCode(err error) gcerrors.ErrorCode {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return gcerrors.NotFound
	case errors.Is(err, fs.ErrExist):
		return gcerrors.FailedPrecondition
	default:
		return gcerrors.Unknown
	}
}

func (b bucket) request(serve func() error) error {
	b.m.mu.Lock()
	defer b.m.mu.Unlock()
	if !*b.opening && (b.m.dead || b.m.storeDown) {
		return errTimeout
	}
	return serve()
}

func (b bucket) Attributes(_ context.Context, key string) (*driver.Attributes, error) {
	b.m.mu.Lock()
	defer b.m.mu.Unlock()
	data, exists := b.m.objects[key]
	if !exists {
		return nil, fs.ErrNotExist
	}
	return &driver.Attributes{Size: int64(len(data))}, nil
}

func (b bucket) Copy(_ context.Context, to, from string, _ *driver.CopyOptions) error {
	return b.request(func() error {
		data, exists := b.m.objects[from]
		if !exists {
			return fs.ErrNotExist
		}
		b.m.objects[to] = data
		return nil
	})
}

func (b bucket) ListPaged(_ context.Context, options *driver.ListOptions) (*driver.ListPage, error) {
	page := &driver.ListPage{}
	return page, b.request(func() error {
		for _, key := range slices.Sorted(maps.Keys(b.m.objects)) {
			rest, matches := strings.CutPrefix(key, options.Prefix)
			object := &driver.ListObject{Key: key, Size: int64(len(b.m.objects[key]))}
			if folder, _, nested := strings.Cut(rest, "/"); nested && options.Delimiter != "" {
				object = &driver.ListObject{Key: options.Prefix + folder + "/", IsDir: true}
			}
			listed := len(page.Objects) > 0 && page.Objects[len(page.Objects)-1].Key == object.Key
			if matches && !listed && (options.PageSize == 0 || len(page.Objects) < options.PageSize) {
				page.Objects = append(page.Objects, object)
			}
		}
		return nil
	})
}

func (b bucket) Delete(_ context.Context, key string, _ *driver.DeleteOptions) error {
	return b.request(func() error {
		if bytes.HasPrefix(b.m.objects[key], []byte(strayUpload)) && b.m.counts["clean"] == 0 {
			b.m.counts["stray upload released"]++
		}
		delete(b.m.objects, key)
		return nil
	})
}

type objectReader struct {
	io.ReadCloser
	attributes driver.ReaderAttributes
}

func (r *objectReader) Attributes() *driver.ReaderAttributes { return &r.attributes }

func (*objectReader) As(any) bool { return false }

func (b bucket) NewRangeReader(_ context.Context, key string, offset, length int64, _ *driver.ReaderOptions) (driver.Reader, error) {
	reader := &objectReader{}
	return reader, b.request(func() error {
		data, exists := b.m.objects[key]
		if !exists {
			return fs.ErrNotExist
		}
		if reader.attributes.Size = int64(len(data)); length < 0 {
			length = reader.attributes.Size
		}
		reader.ReadCloser = io.NopCloser(io.NewSectionReader(bytes.NewReader(data), offset, length))
		return nil
	})
}

type objectWriter struct {
	bytes.Buffer
	store func([]byte) error
}

func (w *objectWriter) Close() error { return w.store(w.Bytes()) }

func (b bucket) NewTypedWriter(_ context.Context, key, _ string, options *driver.WriterOptions) (driver.Writer, error) {
	put := func(data []byte) error {
		if _, exists := b.m.objects[key]; exists && options.IfNotExist {
			return fs.ErrExist
		}
		b.m.objects[key] = data
		return nil
	}
	return &objectWriter{store: func(data []byte) error {
		if strings.Contains(key, "/marks/") {
			return b.m.write(func() error { return b.request(func() error { return put(data) }) })
		}
		name := path.Base(key)
		if strings.Contains(key, archiveFolder) {
			name = archiveFolder // the digest of a part depends on the journal's random ID
		}
		return b.request(func() error {
			if err := put(data); err != nil || *b.opening || !b.m.mishapOf(name, b.m.climate.request) {
				return err
			}
			return errTimeout
		})
	}}, nil
}

// blobs is a journal's part of the store as runners reach it. They repeat a request until it works.
type blobs struct {
	*world
	prefix string
}

func (w *world) blobsOf(r *run) blobs {
	return blobs{w, path.Join(r.key.Namespace, r.key.Name, r.checkpoints[0].Spec.Journal, "blobs") + "/"}
}

func (b blobs) Put(_ context.Context, data []byte) (content.Ref, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	ref := content.RefOf(data)
	b.objects[b.prefix+string(ref.Digest)] = bytes.Clone(data)
	return ref, nil
}

func (b blobs) ReadRange(_ context.Context, digest content.Digest, offset, length int64) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	data, exists := b.objects[b.prefix+string(digest)]
	if !exists {
		return nil, &content.BlobError{Blob: digest, Err: content.ErrMissing}
	}
	return bytes.Clone(data[offset : offset+length]), nil
}
