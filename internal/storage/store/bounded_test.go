package store_test

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"gocloud.dev/blob"
	"gocloud.dev/blob/driver"
	"gocloud.dev/gcerrors"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// slowBucket is a driver in which every object holds zeros. These tests run on a fake clock.
type slowBucket struct {
	driver.Bucket
	// While one of these is set, such requests are never answered.
	readsHang, writesHang atomic.Bool
	// perMiB is how long a mebibyte takes to move.
	perMiB time.Duration
	// tokenLost makes reads fail for want of a local file.
	tokenLost bool
}

func (*slowBucket) ErrorCode(error) gcerrors.ErrorCode { return gcerrors.Unknown }
func (*slowBucket) Close() error                       { return nil }

func (b *slowBucket) transfer(ctx context.Context, hangs *atomic.Bool, size int) error {
	if hangs.Load() {
		<-ctx.Done()
	}
	select {
	case <-time.After(b.perMiB * time.Duration(size) >> 20):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (b *slowBucket) ListPaged(ctx context.Context, _ *driver.ListOptions) (*driver.ListPage, error) {
	return &driver.ListPage{}, b.transfer(ctx, &b.readsHang, 0)
}

func (b *slowBucket) Delete(ctx context.Context, _ string, _ *driver.DeleteOptions) error {
	return b.transfer(ctx, &b.writesHang, 0)
}

func (b *slowBucket) NewRangeReader(ctx context.Context, _ string, _, length int64, _ *driver.ReaderOptions) (driver.Reader, error) {
	if b.tokenLost {
		return nil, &fs.PathError{Op: "open", Path: "token", Err: fs.ErrNotExist}
	}
	return &slowReader{ctx: ctx, bucket: b, rest: bytes.NewReader(make([]byte, max(length, 0)))}, b.transfer(ctx, &b.readsHang, 0)
}

func (b *slowBucket) NewTypedWriter(ctx context.Context, _, _ string, _ *driver.WriterOptions) (driver.Writer, error) {
	return &slowWriter{ctx: ctx, bucket: b}, nil
}

type slowReader struct {
	ctx    context.Context
	bucket *slowBucket
	rest   *bytes.Reader
}

func (r *slowReader) Read(buffer []byte) (int, error) {
	if err := r.bucket.transfer(r.ctx, &r.bucket.readsHang, len(buffer)); err != nil {
		return 0, err
	}
	return r.rest.Read(buffer)
}

func (*slowReader) Close() error { return nil }
func (*slowReader) As(any) bool  { return false }
func (r *slowReader) Attributes() *driver.ReaderAttributes {
	return &driver.ReaderAttributes{Size: r.rest.Size()}
}

// slowWriter sends all at the end, as the drivers do with what fits their buffers.
type slowWriter struct {
	bytes.Buffer
	ctx    context.Context
	bucket *slowBucket
}

func (w *slowWriter) Close() error { return w.bucket.transfer(w.ctx, &w.bucket.writesHang, w.Len()) }

func onSlowBucket(t *testing.T, test func(context.Context, *WithT, *slowBucket, *store.Area)) {
	synctest.Test(t, func(t *testing.T) {
		bucket := &slowBucket{}
		test(t.Context(), NewWithT(t), bucket, openOn(t, blob.NewBucket(bucket)).Run("ns", "a").Area(journalID))
	})
}

func TestAfterAStallOperationsFailAtOnceUntilTheStoreAnswers(t *testing.T) {
	onSlowBucket(t, func(ctx context.Context, g *WithT, bucket *slowBucket, area *store.Area) {
		bucket.writesHang.Store(true)
		g.Expect(area.Put(ctx, []byte("x"))).Error().To(MatchError(store.ErrStalled))
		for range 100 {
			began := time.Now()
			g.Expect(area.Put(ctx, []byte("x"))).Error().To(MatchError(store.ErrStalled))
			g.Expect(time.Since(began)).To(BeZero())
			time.Sleep(time.Second)
		}
		bucket.writesHang.Store(false)
		time.Sleep(20 * time.Second)
		g.Expect(area.Put(ctx, []byte("x"))).Error().NotTo(HaveOccurred())
	})
}

func TestAReadThatStopsHalfwayIsGivenUp(t *testing.T) {
	onSlowBucket(t, func(ctx context.Context, g *WithT, bucket *slowBucket, area *store.Area) {
		reader, err := area.OpenRange(ctx, content.Sum(nil), 0, 1<<20)
		g.Expect(err).NotTo(HaveOccurred())
		defer reader.Close()
		g.Expect(io.CopyN(io.Discard, reader, 1000)).To(BeEquivalentTo(1000))
		bucket.readsHang.Store(true)
		_, err = io.Copy(io.Discard, reader)
		g.Expect(err).To(MatchError(store.ErrStalled))
	})
}

func TestALargeWriteIsGivenUpOnceTheStoreIsKnownToBeSilent(t *testing.T) {
	onSlowBucket(t, func(ctx context.Context, g *WithT, bucket *slowBucket, area *store.Area) {
		bucket.writesHang.Store(true)
		began := time.Now()
		go func() { _, _ = area.Put(ctx, []byte("small")) }()
		g.Expect(area.Put(ctx, make([]byte, 16<<20))).Error().To(MatchError(store.ErrStalled))
		g.Expect(time.Since(began)).To(BeNumerically("<", time.Minute))
	})
}

func TestSlowTransfersAndSlowCallersAreNoStall(t *testing.T) {
	onSlowBucket(t, func(ctx context.Context, g *WithT, bucket *slowBucket, area *store.Area) {
		bucket.perMiB = 10 * time.Second
		large := make([]byte, 8<<20)
		// More writes than there are turns, each with a sender that takes a break.
		errs := make(chan error, 14)
		for range cap(errs) {
			body, sender := io.Pipe()
			go func() {
				defer sender.Close()
				_, _ = sender.Write(large[:1<<20])
				time.Sleep(time.Hour)
				_, _ = sender.Write(large[1<<20:])
			}()
			go func() { errs <- area.PutStream(ctx, content.Sum(large), body) }()
		}
		for range cap(errs) {
			g.Expect(<-errs).To(Succeed())
		}
		reader, err := area.OpenRange(ctx, content.Sum(large), 0, int64(len(large)))
		g.Expect(err).NotTo(HaveOccurred())
		defer reader.Close()
		time.Sleep(time.Hour)
		g.Expect(io.Copy(io.Discard, reader)).To(BeEquivalentTo(len(large)))
	})
}

func TestAMissingCredentialsFileIsNotAMissingBlob(t *testing.T) {
	onSlowBucket(t, func(ctx context.Context, g *WithT, bucket *slowBucket, area *store.Area) {
		bucket.tokenLost = true
		g.Expect(area.ReadRange(ctx, content.Sum(nil), 0, 1)).Error().To(MatchError(ContainSubstring("open token")))
	})
}
