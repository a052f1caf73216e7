package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"strings"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// bucket is a backend whose driver makes writes atomic and durable.
type bucket struct {
	*blob.Bucket
	// largeWrites makes large writes take turns, because drivers hold what they upload in memory.
	largeWrites *semaphore.Weighted
}

const (
	// smallWriteSize is the most that is written without waiting for a turn.
	smallWriteSize = 256 << 10
	maxLargeWrites = 12
)

func newBucket(opened *blob.Bucket) bucket {
	return bucket{Bucket: opened, largeWrites: semaphore.NewWeighted(maxLargeWrites)}
}

// claimKey marks a bucket as a store, so that a mistyped URL does not scatter runs among other data.
const claimKey = "reprise-store"

// openBucket opens the part of a bucket that lies under the URL's path, and claims it if it is empty.
func openBucket(ctx context.Context, address *url.URL) (backend, error) {
	prefix := strings.Trim(address.Path, "/")
	address.Path = ""
	// Readers verify digests themselves, and the SDK would log each range that it cannot verify.
	if query := address.Query(); address.Scheme == "s3" && !query.Has("response_checksum_validation") {
		query.Set("response_checksum_validation", "when_required")
		address.RawQuery = query.Encode()
	}
	opened, err := blob.OpenBucket(ctx, address.String())
	if err != nil {
		return nil, err
	}
	if prefix != "" {
		opened = blob.PrefixedBucket(opened, prefix+"/")
	}
	b := newBucket(opened)
	claiming, cancel := context.WithTimeoutCause(ctx, stallTimeout, ErrStalled)
	defer cancel()
	if err := b.claim(claiming); err != nil {
		return nil, errors.Join(err, context.Cause(claiming), b.Close())
	}
	return b, nil
}

func (b bucket) claim(ctx context.Context) error {
	// The listing comes first, because another replica may claim it at any moment.
	some, _, err := b.ListPage(ctx, blob.FirstPageToken, 1, nil)
	if err != nil {
		return err
	}
	if len(some) == 0 {
		return b.write(ctx, claimKey, strings.NewReader("Reprise keeps its runs here.\n"), replace)
	}
	if claimed, err := b.Exists(ctx, claimKey); claimed || err != nil {
		return err
	}
	return fmt.Errorf("the bucket holds %q and has no object %q that marks it as a store; name an empty prefix, as in s3://BUCKET/reprise", some[0].Key, claimKey)
}

func (b bucket) write(ctx context.Context, key string, body io.Reader, mode writeMode) error {
	start, err := io.ReadAll(io.LimitReader(body, smallWriteSize+1))
	if err != nil {
		return err
	}
	whole := io.Reader(bytes.NewReader(start))
	options := &blob.WriterOptions{ContentType: "application/octet-stream", IfNotExist: mode == exclusive}
	if len(start) <= smallWriteSize {
		// Small writes take no turns, and a driver would give each a buffer of up to 16 MiB. With a byte to
		// spare, it sees the end and makes one request.
		options.BufferSize = len(start) + 1
	} else {
		watchdogOf(ctx).pause()
		if err := b.largeWrites.Acquire(ctx, 1); err != nil {
			return err
		}
		watchdogOf(ctx).progress()
		defer b.largeWrites.Release(1)
		whole = io.MultiReader(whole, body)
	}
	// Closing a writer commits what it holds, unless its context has ended.
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	writer, err := b.NewWriter(ctx, key, options)
	if err != nil {
		return err
	}
	if _, err := io.Copy(writer, whole); err != nil {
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

func (b bucket) open(ctx context.Context, key string, offset, length int64) (object, error) {
	if length == 0 {
		offset = 0 // S3 refuses an empty range at the end
	}
	var reader *blob.Reader
	err := b.onObject(ctx, key, func() (err error) {
		reader, err = b.NewRangeReader(ctx, key, offset, length, nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	return reader, nil
}

// onObject makes a request about one object, and returns fs.ErrNotExist only if the object is absent.
// gocloud's NotFound does not prove that: it also stands for a missing bucket, for a 403 of GCS, for a DNS
// fault with Azure, and for an archived object of S3. So a listing has to confirm it.
func (b bucket) onObject(ctx context.Context, key string, request func() error) error {
	err := request()
	if gcerrors.Code(err) == gcerrors.NotFound {
		if provesAbsence(err) {
			return fs.ErrNotExist
		}
		first, _, listErr := b.ListPage(ctx, blob.FirstPageToken, 1, &blob.ListOptions{Prefix: key})
		switch {
		case listErr != nil:
			err = listErr
		case len(first) == 0 || first[0].Key != key:
			return fs.ErrNotExist
		default:
			err = request() // The object may have been written a moment ago.
		}
	}
	if errors.Is(err, fs.ErrNotExist) && gcerrors.Code(err) != gcerrors.NotFound {
		return errors.New(err.Error()) // Some other file is missing, such as one with credentials.
	}
	return err
}

// provesAbsence recognises the answers of a file system and of S3 that can mean nothing else, which spares the listing.
func provesAbsence(notFound error) bool {
	var s3 interface{ ErrorCode() string }
	return errors.Is(notFound, fs.ErrNotExist) || (errors.As(notFound, &s3) && s3.ErrorCode() == "NoSuchKey")
}

func (b bucket) list(ctx context.Context, prefix string) (objects []*blob.ListObject, err error) {
	err = b.each(ctx, &blob.ListOptions{Prefix: prefix, Delimiter: "/"}, func(object *blob.ListObject) { objects = append(objects, object) })
	return objects, err
}

func (b bucket) measure(ctx context.Context, prefix string) (measurement, error) {
	found := newMeasurement()
	err := b.each(ctx, &blob.ListOptions{Prefix: prefix}, func(object *blob.ListObject) { found.add(object.Key, object.Size) })
	return found, err
}

func (bucket) volume(context.Context) (volume, error) { return volume{}, nil }

func (b bucket) each(ctx context.Context, options *blob.ListOptions, visit func(*blob.ListObject)) error {
	for listing := b.List(options); ; {
		object, err := listing.Next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		watchdogOf(ctx).progress()
		visit(object)
	}
}

func (b bucket) remove(ctx context.Context, keys ...string) error {
	const parallelDeletions = 16
	deletions, ctx := errgroup.WithContext(ctx)
	deletions.SetLimit(parallelDeletions)
	for _, key := range keys {
		if strings.HasSuffix(key, "/") {
			continue // A bucket has no folders to remove.
		}
		deletions.Go(func() error {
			defer watchdogOf(ctx).progress()
			err := b.onObject(ctx, key, func() error { return b.Delete(ctx, key) })
			if err == nil {
				logRemoval(ctx, key)
			} else if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return err
		})
	}
	return deletions.Wait()
}
