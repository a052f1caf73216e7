package store

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"
)

// bucket is a medium whose driver makes writes atomic and durable.
type bucket struct {
	*blob.Bucket
}

func (b bucket) write(ctx context.Context, key string, body io.Reader, mode writeMode) error {
	// Closing a writer commits what it holds, unless its context has ended.
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	writer, err := b.NewWriter(ctx, key, &blob.WriterOptions{ContentType: "application/octet-stream", IfNotExist: mode == exclusive})
	if err != nil {
		return err
	}
	if _, err := io.Copy(writer, body); err != nil {
		abort()
		_ = writer.Close()
		return err
	}
	err = writer.Close()
	if mode == exclusive && gcerrors.Code(err) == gcerrors.FailedPrecondition {
		return fs.ErrExist
	}
	return err
}

func (b bucket) open(ctx context.Context, key string, offset, length int64) (*blob.Reader, error) {
	reader, err := b.NewRangeReader(ctx, key, offset, length, nil)
	if gcerrors.Code(err) == gcerrors.NotFound {
		return nil, fs.ErrNotExist
	}
	return reader, err
}

func (b bucket) list(ctx context.Context, prefix string) ([]*blob.ListObject, error) {
	return b.listAll(ctx, &blob.ListOptions{Prefix: prefix, Delimiter: "/"})
}

func (b bucket) listAll(ctx context.Context, options *blob.ListOptions) ([]*blob.ListObject, error) {
	var objects []*blob.ListObject
	for listing := b.List(options); ; {
		object, err := listing.Next(ctx)
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
}

func (b bucket) remove(ctx context.Context, key string) error {
	if err := b.Delete(ctx, key); gcerrors.Code(err) != gcerrors.NotFound {
		return err
	}
	return nil
}

func (b bucket) removeAll(ctx context.Context, prefix string) error {
	objects, err := b.listAll(ctx, &blob.ListOptions{Prefix: prefix})
	if err != nil {
		return err
	}
	for _, object := range objects {
		if err := b.remove(ctx, object.Key); err != nil {
			return err
		}
	}
	return nil
}
