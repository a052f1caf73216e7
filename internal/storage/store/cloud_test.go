package store_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	. "github.com/onsi/gomega"
	"gocloud.dev/blob"
	"gocloud.dev/blob/azureblob"
	"gocloud.dev/blob/gcsblob"
	"gocloud.dev/gcp"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
	"github.com/reprise-dev/reprise/test/seaweed"
)

// given opens the bucket that is in the context.
type given struct{}

func init() { blob.DefaultURLMux().RegisterBucket("given", given{}) }

func (given) OpenBucketURL(ctx context.Context, _ *url.URL) (*blob.Bucket, error) {
	return ctx.Value(given{}).(*blob.Bucket), nil
}

func openOn(t *testing.T, bucket *blob.Bucket) *store.Store {
	t.Helper()
	s, err := store.Open(context.WithValue(t.Context(), given{}, bucket), "given://")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// cloudState is how a mock server answers.
type cloudState string

const (
	emptyBucket   cloudState = "an empty bucket"
	missingBucket cloudState = "a missing bucket"
	forbidden     cloudState = "no permission"
	// unreadable lists each object and refuses to serve it.
	unreadable cloudState = "a listed object that is not served"
	noSuchHost cloudState = "a DNS fault"
	silent     cloudState = "no answer"
)

// answer is an error as a provider words it.
type answer struct {
	status int
	code   string
}

// cloud is a provider's driver, and enough of its protocol to list, to take a write and to refuse the rest.
type cloud struct {
	open    func(t *testing.T, address string, client *http.Client) (*blob.Bucket, error)
	isList  func(*url.URL) bool
	listing string
	entry   string
	// failure is the body of an error, with its code to fill in.
	failure string
	answers map[cloudState]answer
}

var clouds = map[string]cloud{
	"S3": {
		open: func(t *testing.T, address string, _ *http.Client) (*blob.Bucket, error) {
			for name, value := range seaweed.Env {
				t.Setenv(name, value)
			}
			return blob.OpenBucket(t.Context(), "s3://b?use_path_style=true&endpoint="+address)
		},
		isList:  func(u *url.URL) bool { return u.Query().Has("list-type") },
		listing: `<ListBucketResult>%s</ListBucketResult>`,
		entry:   `<Contents><Key>%s</Key><Size>1</Size><LastModified>2020-01-01T00:00:00Z</LastModified></Contents>`,
		failure: `<Error><Code>%s</Code></Error>`,
		answers: map[cloudState]answer{
			emptyBucket: {404, "NoSuchKey"}, missingBucket: {404, "NoSuchBucket"}, forbidden: {403, "AccessDenied"}, unreadable: {403, "ObjectNotInActiveTierError"},
		},
	},
	"GCS": {
		open: func(t *testing.T, address string, client *http.Client) (*blob.Bucket, error) {
			t.Setenv("STORAGE_EMULATOR_HOST", strings.TrimPrefix(address, "http://"))
			return gcsblob.OpenBucket(t.Context(), &gcp.HTTPClient{Client: *client}, "b", nil)
		},
		isList:  func(u *url.URL) bool { return strings.HasSuffix(u.Path, "/b/b/o") },
		listing: `{"items":[%s]}`,
		entry:   `{"name":"%s"}`,
		failure: `{"error":{"message":"%s"}}`,
		answers: map[cloudState]answer{
			emptyBucket: {404, "No such object"}, missingBucket: {404, "No such bucket"}, forbidden: {403, "Denied"}, unreadable: {403, "Denied"},
		},
	},
	"Azure": {
		open: func(t *testing.T, address string, client *http.Client) (*blob.Bucket, error) {
			options := &container.ClientOptions{ClientOptions: policy.ClientOptions{Transport: client, Retry: policy.RetryOptions{MaxRetries: -1}}}
			opened, err := container.NewClientWithNoCredential(address+"/account/b", options)
			if err != nil {
				return nil, err
			}
			return azureblob.OpenBucket(t.Context(), opened, nil)
		},
		isList:  func(u *url.URL) bool { return u.Query().Get("comp") == "list" },
		listing: `<EnumerationResults><Blobs>%s</Blobs></EnumerationResults>`,
		entry:   `<Blob><Name>%s</Name><Properties><Last-Modified>Wed, 01 Jan 2020 00:00:00 GMT</Last-Modified><Content-Length>1</Content-Length></Properties></Blob>`,
		failure: `<Error><Code>%s</Code></Error>`,
		answers: map[cloudState]answer{
			emptyBucket: {404, "BlobNotFound"}, missingBucket: {404, "ContainerNotFound"}, forbidden: {403, "AuthorizationFailure"}, noSuchHost: {},
		},
	},
}

// mockCloud is a local server, and the transport of a client of it.
type mockCloud struct {
	cloud
	state atomic.Value
}

func (c cloud) start(t *testing.T) (*store.Store, *mockCloud) {
	t.Helper()
	mock := &mockCloud{cloud: c}
	mock.state.Store(emptyBucket)
	server := httptest.NewServer(mock)
	t.Cleanup(server.Close)
	bucket, err := c.open(t, server.URL, &http.Client{Transport: mock})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return openOn(t, bucket), mock
}

func (m *mockCloud) RoundTrip(r *http.Request) (*http.Response, error) {
	if m.state.Load() == noSuchHost || r.URL.Hostname() != "127.0.0.1" {
		return nil, &net.DNSError{Err: "no such host", Name: r.URL.Hostname(), IsNotFound: true}
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (m *mockCloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	switch state := m.state.Load().(cloudState); {
	case state == silent:
		<-r.Context().Done()
	case state == emptyBucket && (r.Method == http.MethodPut || r.Method == http.MethodPost):
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, "{}")
	case state == emptyBucket && m.isList(r.URL):
		_, _ = fmt.Fprintf(w, m.listing, "")
	case state == unreadable && m.isList(r.URL):
		_, _ = fmt.Fprintf(w, m.listing, fmt.Sprintf(m.entry, r.URL.Query().Get("prefix")))
	default:
		w.Header().Set("X-Ms-Error-Code", m.answers[state].code)
		w.WriteHeader(m.answers[state].status)
		_, _ = fmt.Fprintf(w, m.failure, m.answers[state].code)
	}
}

func TestOnlyAnAbsentObjectIsMissing(t *testing.T) {
	for name, cloud := range clouds {
		for state := range cloud.answers {
			t.Run(name+" with "+string(state), func(t *testing.T) {
				g, ctx := NewWithT(t), t.Context()
				s, mock := cloud.start(t)
				mock.state.Store(state)
				run := s.Run("ns", "a")
				_, blobErr := run.Area(journalID).ReadRange(ctx, content.Sum(nil), 0, 1)
				mark, markErr := run.ReadMark(ctx, "head")
				unmarkErr := run.Unmark(ctx, store.OrphanMark)
				if state == emptyBucket {
					g.Expect(blobErr).To(MatchError(content.ErrMissing))
					g.Expect(mark, markErr, unmarkErr).To(BeNil())
					return
				}
				g.Expect([]error{blobErr, markErr, unmarkErr}).To(HaveEach(HaveOccurred()))
				g.Expect(blobErr).NotTo(Or(MatchError(content.ErrMissing), MatchError(content.ErrCorrupt)))
			})
		}
	}
}

func TestAServerThatNeverAnswersIsGivenUp(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	var requests sync.WaitGroup
	errs := make(chan error, 3*len(clouds))
	for _, cloud := range clouds {
		s, mock := cloud.start(t)
		mock.state.Store(silent)
		run := s.Run("ns", "a")
		requests.Go(func() { errs <- run.SetMark(ctx, "head", []byte("x")) })
		requests.Go(func() { errs <- run.Unmark(ctx, store.OrphanMark) })
		requests.Go(func() { errs <- run.Remove(ctx) })
	}
	requests.Wait()
	close(errs)
	for err := range errs {
		g.Expect(err).To(MatchError(store.ErrStalled))
	}
}

func TestASmallWriteGetsASmallBuffer(t *testing.T) {
	for name, cloud := range clouds {
		t.Run(name, func(t *testing.T) {
			const writes = 10
			g := NewWithT(t)
			s, _ := cloud.start(t)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for i := range writes {
				g.Expect(s.Run("ns", "a").Area(journalID).PutLog(t.Context(), 1, int64(i), []byte("a line"))).To(Succeed())
			}
			runtime.ReadMemStats(&after)
			g.Expect((after.TotalAlloc - before.TotalAlloc) / writes).To(BeNumerically("<", 2<<20))
		})
	}
}
