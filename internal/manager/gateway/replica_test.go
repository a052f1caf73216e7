package gateway

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

type tally struct{ atomic.Int64 }

func (t *tally) Add(amount float64) { t.Int64.Add(int64(amount)) }

// pair is a leader and a standby on one store, and a runner that calls the standby.
type pair struct {
	*WithT
	ctx              context.Context //nolint:containedctx // that of the test
	leader           *Gateway
	relay            *Relay
	roots            *x509.CertPool
	served, received tally
	// standbyFolder is the standby's way to the store.
	standbyFolder string
}

const runnerSession = "the session of the runner"

var pairRun = types.NamespacedName{Namespace: "team", Name: "run"}

func startPair(t *testing.T) *pair {
	p, api, folder := &pair{WithT: NewWithT(t), ctx: t.Context(), roots: x509.NewCertPool(), standbyFolder: t.TempDir() + "/store"}, fake.NewFakeClient(), t.TempDir()
	p.Expect(os.Symlink(folder, p.standbyFolder)).To(Succeed())
	listen := func() net.Listener {
		listener, err := new(net.ListenConfig).Listen(p.ctx, "tcp", "127.0.0.1:0")
		p.Expect(err).NotTo(HaveOccurred())
		return listener
	}
	open := func(folder string) *store.Store {
		blobs, err := store.Open(p.ctx, folder)
		p.Expect(err).NotTo(HaveOccurred())
		return blobs
	}
	certificate, ca, err := IssueCertificate(p.ctx, api, types.NamespacedName{Namespace: "system", Name: "gateway"})
	p.Expect(err).NotTo(HaveOccurred())
	p.roots.AppendCertsFromPEM([]byte(ca))
	p.leader = &Gateway{
		Inbox: NewInbox(func(types.NamespacedName) {}), Store: open(folder), Authenticator: NewAuthenticator(api, api), Readers: &Readers{},
		Listener: listen(), Certificate: certificate,
	}
	p.leader.Store.SetLimits(store.Limits{Default: 1 << 20})
	p.leader.Authenticator.reviews.Add(content.Sum([]byte("token")), caller{run: pairRun, pod: "pod"}, time.Hour)
	attempt := &record.Attempt{}
	attempt.Runner.Session = content.Sum([]byte(runnerSession))
	p.leader.Inbox.Answer(pairRun, nil, nil, &Access{Journal: strings.Repeat("j", 26), Runners: map[types.UID]*record.Attempt{"pod": attempt}})
	p.relay = NewRelay(listen())
	p.relay.Follow(p.leader.Listener.Addr().String())
	replica := NewReplica(p.relay, open(p.standbyFolder), certificate, ca, &p.served, &p.received)
	var servers sync.WaitGroup
	t.Cleanup(servers.Wait)
	for _, start := range []func(context.Context) error{p.leader.Start, p.relay.Start, replica.Start} {
		servers.Go(func() { _ = start(p.ctx) })
	}
	return p
}

// call returns the status and the body of the answer to a request that goes to the standby.
func (p *pair) call(serverName, session, method, path, body string) string {
	request, err := http.NewRequestWithContext(p.ctx, method, "https://"+p.relay.Addr().String()+path, strings.NewReader(body))
	p.Expect(err).NotTo(HaveOccurred())
	request.Header.Set("Authorization", "Bearer token")
	request.Header.Set(protocol.SessionHeader, session)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: p.roots, ServerName: serverName, MinVersion: tls.VersionTLS13}}
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(request)
	p.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	p.Expect(err).NotTo(HaveOccurred())
	return strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", string(text)))
}

func blobPath(data string) string { return "/v1/blobs/" + string(content.Sum([]byte(data))) }

func (p *pair) put(data string) string {
	return p.call(protocol.ServerName, runnerSession, http.MethodPut, blobPath(data), data)
}

func (p *pair) get(data string) string {
	return p.call(protocol.ServerName, runnerSession, http.MethodGet, fmt.Sprint(blobPath(data), "?offset=0&length=", len(data)), "")
}

func TestAStandbyCarriesBlobsItselfUnderTheLeadersRules(t *testing.T) {
	p := startPair(t)
	p.Expect(p.get("data")).To(HavePrefix("404"))
	p.Expect(p.put("data")).To(Equal("204"))
	p.Expect(p.get("data")).To(Equal("200 data"))
	p.Expect(p.call(protocol.ServerName, runnerSession, http.MethodPut, blobPath("data"), "other")).To(HavePrefix("400"))
	p.Expect(p.call(protocol.ServerName, "the session of a step", http.MethodPut, blobPath("more"), "more")).To(HavePrefix("403"))
	p.Expect(p.call(protocol.ServerName, "", http.MethodGet, blobPath("data")+"?offset=0&length=4", "")).To(HavePrefix("401"))
	p.Expect([]int64{p.served.Load(), p.received.Load()}).To(HaveEach(BeEquivalentTo(4)))

	p.Expect(p.put(strings.Repeat("a", 600<<10))).To(Equal("204"))
	p.Expect(p.put(strings.Repeat("b", 600<<10))).To(HavePrefix("413 namespace team has reached its limit"))
	p.Eventually(p.leader.Store.Usage).WithArguments(p.ctx, "team").Should(HaveExactElements(HaveField("Bytes", int64(600<<10+4))))

	p.Expect(p.call(protocol.ServerName, runnerSession, http.MethodPut, "/v1/logs/0/0", "a line")).To(Equal("204"), "the leader gets all else")
	p.Expect(p.call("gateway.system.svc", runnerSession, http.MethodPut, blobPath("passed on"), "passed on")).To(Equal("204"))
	p.Expect(p.received.Load()).To(BeEquivalentTo(600<<10+4), "a connection under the API server's name for the gateway is not opened")
}

func TestAStandbyThatCannotReachTheStoreLeavesBlobsToTheLeader(t *testing.T) {
	p := startPair(t)
	p.Expect(os.Remove(p.standbyFolder)).To(Succeed())
	p.Expect(p.put("data")).To(HavePrefix("503"))
	p.Expect(p.put("data")).To(Equal("204"))
	p.Expect(p.get("data")).To(Equal("200 data"))
	p.Expect(p.served.Load() + p.received.Load()).To(BeZero())
}
