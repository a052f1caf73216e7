package store_test

import (
	"context"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	_ "gocloud.dev/blob/s3blob"

	"github.com/reprise-dev/reprise/internal/storage/store"
	"github.com/reprise-dev/reprise/test/seaweed"
)

var server *seaweed.Server

func TestMain(m *testing.M) {
	if os.Getenv("WEED") == "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "seaweed-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if server, err = seaweed.Start(context.Background(), "127.0.0.1", dir); err != nil {
		panic(err)
	}
	defer server.Stop()
	m.Run()
}

func s3(t *testing.T) *seaweed.Server {
	if server == nil {
		t.Skip("WEED does not name SeaweedFS; see hack/seaweed")
	}
	for name, value := range seaweed.Env {
		t.Setenv(name, value)
	}
	return server
}

func TestOnlyAnEmptyOrMarkedBucketBecomesAStore(t *testing.T) {
	g, ctx, server := NewWithT(t), t.Context(), s3(t)
	first := open(t, server.URL("tests/shared/reprise"))
	g.Expect(first.Run("ns", "run").Area("j").Put(ctx, make([]byte, 6<<20))).Error().NotTo(HaveOccurred())
	g.Expect(open(t, server.URL("tests/shared/reprise/")).Size(ctx)).To(BeNumerically("~", 6<<20, 100))
	g.Expect(store.Open(ctx, server.URL("tests/shared"))).Error().To(MatchError(ContainSubstring("name an empty prefix")))
	g.Expect(store.Open(ctx, server.URL("absent"))).Error().To(MatchError(ContainSubstring("NoSuchBucket")))

	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	g.Expect(store.Open(ctx, server.URL("tests/other"))).Error().To(MatchError(ContainSubstring("403")))
}

func TestAServerWithAPrivateCAIsRefusedUnlessThatIsTrusted(t *testing.T) {
	server := s3(t)
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	NewWithT(t).Expect(store.Open(t.Context(), server.SecureURL("tests/secure"))).Error().To(MatchError(ContainSubstring("unknown authority")))
}
