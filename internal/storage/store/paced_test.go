package store

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"gocloud.dev/blob/memblob"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// strictBucket refuses a second write to a key within a second, as Google Cloud Storage and R2 do.
type strictBucket struct {
	bucket
	written sync.Map
}

func (b *strictBucket) write(ctx context.Context, key string, body io.Reader, mode writeMode) error {
	if last, _ := b.written.Swap(key, time.Now()); last != nil && time.Since(last.(time.Time)) < time.Second {
		return errors.New("429: the object exceeded the rate limit for mutations")
	}
	time.Sleep(50 * time.Millisecond)
	return b.bucket.write(ctx, key, body, mode)
}

func TestAKeyIsWrittenOnceASecondAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, ctx := NewWithT(t), t.Context()
		run := newStore(&strictBucket{bucket: newBucket(memblob.OpenBucket(nil))}, true).Run("ns", "run")
		area, data, began := run.Area("j"), []byte("the same"), time.Now()
		var items sync.WaitGroup
		for range 200 {
			items.Go(func() { g.Expect(area.PutStream(ctx, content.Sum(data), bytes.NewReader(data))).To(Succeed()) })
		}
		items.Wait()
		g.Expect(time.Since(began)).To(Equal(50*time.Millisecond), "one blob is written once")
		g.Expect(area.PutStream(ctx, content.Sum(data), bytes.NewReader([]byte("other")))).To(MatchError(content.ErrCorrupt))

		g.Expect(area.RemoveBlobs(ctx, []content.Digest{content.Sum(data)})).To(Succeed())
		g.Expect(area.Put(ctx, data)).To(Equal(content.RefOf(data)))
		g.Expect(content.Read(ctx, area, content.RefOf(data))).To(Equal(data))

		for _, value := range []string{"1", "2", "3"} {
			g.Expect(run.SetMark(ctx, "head", []byte(value))).To(Succeed())
			g.Expect(area.PutLog(ctx, 1, 0, []byte(value))).To(Succeed())
		}
		g.Expect(run.ReadMark(ctx, "head")).To(BeEquivalentTo("3"))
		g.Expect(run.MarkBusy("head")).To(BeTrue())
		time.Sleep(2 * keyInterval)
		g.Expect(run.MarkBusy("head")).To(BeFalse())
	})
}

func TestOnlyServicesWithThatLimitArePaced(t *testing.T) {
	for location, want := range map[string]bool{
		"gs://bucket/reprise": true, "s3://b?endpoint=https://storage.googleapis.com": true, "s3://b?region=auto&endpoint=https://id.r2.cloudflarestorage.com": true,
		"s3://b?region=eu-west-1": false, "s3://b?endpoint=http://seaweed:8333": false, "azblob://c": false, "/var/lib/reprise": false,
	} {
		NewWithT(t).Expect(limitsWritesToAKey(location)).To(Equal(want), location)
	}
}
