package manager

import (
	"cmp"
	"context"
	"crypto/rand"
	"net"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"github.com/reprise-dev/reprise/internal/manager/gateway"
)

const leaseName = "reprise-manager"

// lease is the leader's lock. Its holder's name carries the address of the holder's gateway, which
// standbys learn as they wait for their turn.
type lease struct {
	resourcelock.Interface
	relay *gateway.Relay
}

func newLease(config *rest.Config, options Options, relay *gateway.Relay) (*lease, error) {
	host, port, err := net.SplitHostPort(relay.Addr().String())
	if err != nil {
		return nil, err
	}
	// One request that hangs must not cost the lease.
	config = rest.CopyConfig(config)
	config.Timeout = 5 * time.Second
	leases, err := coordinationv1.NewForConfig(config)
	return &lease{relay: relay, Interface: &resourcelock.LeaseLock{
		LeaseMeta: metav1.ObjectMeta{Namespace: options.Namespace, Name: leaseName}, Client: leases,
		LockConfig: resourcelock.ResourceLockConfig{Identity: rand.Text() + "@" + net.JoinHostPort(cmp.Or(options.AdvertiseAddress, host), port)},
	}}, err
}

func (l *lease) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := l.Interface.Get(ctx)
	if err == nil {
		_, leader, _ := strings.Cut(record.HolderIdentity, "@")
		// After a crash the lease may still name this very address, and a relay to itself would never end.
		if strings.HasSuffix(l.Identity(), "@"+leader) {
			leader = ""
		}
		l.relay.Follow(leader)
	}
	return record, raw, err
}
