package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/singleflight"
	"k8s.io/apimachinery/pkg/types"
)

const (
	// ownerKey holds the ownerRecord. Its dot keeps it from clashing with a namespace.
	ownerKey = "reprise-owner.json"
	// ownerCacheTTL is how long a manager relies on having read the record. A new owner waits as long before
	// it uses the store, so by then the former owner starts no more writes.
	ownerCacheTTL = 2 * time.Second
)

// ErrNotOwner reports that this cluster may not write to the store or delete from it.
var ErrNotOwner = errors.New("the store belongs to another cluster")

// Claim says on whose behalf a store is used.
type Claim struct {
	// Cluster identifies the cluster.
	Cluster string
	// TakeOver is a label that takes the store over, unless it is empty or the store has seen it before.
	TakeOver string
	// TakeOverCommand is shown to users when the store belongs to another cluster.
	TakeOverCommand string
	// JournalOf returns the ID of a run's journal if this cluster has worked on the run, and else nothing.
	// It decides who adopts a store that has no owner on record.
	JournalOf func(context.Context, types.NamespacedName) (string, error)
}

// ownerRecord is the stored record of which cluster owns a store.
type ownerRecord struct {
	Cluster string `json:"cluster"`
	// TakeOvers holds the label of each take-over, oldest first.
	TakeOvers   []string  `json:"takeOvers,omitempty"`
	TakenOverAt time.Time `json:"takenOverAt,omitzero"`
}

// ownerCheck is what a reading of the record showed.
type ownerCheck struct {
	ownerRecord
	notOwner error
	expires  time.Time
}

// ownership decides whether this cluster may change the store.
type ownership struct {
	backend backend
	// refresh reads the record again. It is nil for a store that is used without a claim.
	refresh   func() (any, error)
	refreshes singleflight.Group
	latest    atomic.Pointer[ownerCheck]
	// unadoptable remembers why a store without a record is not this cluster's, which is costly to find out.
	unadoptable error
}

// Claim makes every later write, deletion and use of a mark depend on the cluster's owning the store. The first
// of those adopts the store or takes it over, if that is due. Call it before the store is used, with a
// context that lasts as long as the store.
func (s *Store) Claim(ctx context.Context, claim Claim) {
	s.owner.refresh = func() (any, error) { return nil, s.owner.reconcileOwner(ctx, claim) }
}

// CheckOwner returns ErrNotOwner if the store belongs to another cluster.
func (s *Store) CheckOwner(ctx context.Context) error { return s.owner.check(ctx) }

// Disowned reports whether the latest check found that the store belongs to another cluster. It does no I/O.
func (s *Store) Disowned() bool {
	latest := s.owner.latest.Load()
	return latest != nil && latest.notOwner != nil
}

// TakeOvers says how often the store has been taken over. It does no I/O, and is current once a mark has been read.
func (s *Store) TakeOvers() int { return len(s.owner.record().TakeOvers) }

// TakenOverAt returns the time of the latest take-over, or zero. Like TakeOvers, it does no I/O.
func (s *Store) TakenOverAt() time.Time { return s.owner.record().TakenOverAt }

func (o *ownership) record() ownerRecord {
	if latest := o.latest.Load(); latest != nil {
		return latest.ownerRecord
	}
	return ownerRecord{}
}

func (o *ownership) check(ctx context.Context) error {
	if o.refresh == nil {
		return nil
	}
	if latest := o.latest.Load(); latest != nil && time.Now().Before(latest.expires) {
		return latest.notOwner
	}
	select {
	case result := <-o.refreshes.DoChan("", o.refresh):
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// reconcileOwner reads the record, after changing it if the claim calls for that, and returns ErrNotOwner if
// another cluster owns the store.
func (o *ownership) reconcileOwner(ctx context.Context, claim Claim) error {
	check, err := o.read(ctx)
	switch {
	case err != nil:
	case claim.TakeOver != "" && !slices.Contains(check.TakeOvers, claim.TakeOver):
		check, err = o.takeOver(ctx, claim, check.ownerRecord)
	case check.Cluster == "":
		check, err = o.adopt(ctx, claim)
	}
	if err != nil {
		return fmt.Errorf("finding out which cluster owns the store: %w", err)
	}
	if check.Cluster != claim.Cluster {
		why := fmt.Errorf("its kube-system namespace has the UID %s", check.Cluster)
		if check.Cluster == "" {
			why = o.unadoptable
		}
		check.notOwner = fmt.Errorf("%w (%w), so this cluster writes and deletes nothing in it. Give this cluster a store of its own, or take this one over with: %s",
			ErrNotOwner, why, claim.TakeOverCommand)
	}
	o.latest.Store(check)
	return check.notOwner
}

// read returns an empty record for a store that has none.
func (o *ownership) read(ctx context.Context) (*ownerCheck, error) {
	check := &ownerCheck{expires: time.Now().Add(ownerCacheTTL)}
	data, err := readAll(ctx, o.backend, ownerKey)
	if errors.Is(err, fs.ErrNotExist) {
		return check, nil
	} else if err != nil {
		return nil, err
	}
	if json.Unmarshal(data, &check.ownerRecord) != nil || check.Cluster == "" {
		return nil, fmt.Errorf("%s is damaged; restore it from a backup, or delete it", ownerKey)
	}
	return check, nil
}

func (o *ownership) write(ctx context.Context, record ownerRecord, mode writeMode) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return o.backend.write(ctx, ownerKey, bytes.NewReader(data), mode)
}

func (o *ownership) takeOver(ctx context.Context, claim Claim, former ownerRecord) (*ownerCheck, error) {
	record := ownerRecord{Cluster: claim.Cluster, TakeOvers: append(former.TakeOvers, claim.TakeOver), TakenOverAt: time.Now().UTC()}
	if err := o.write(ctx, record, replace); err != nil {
		return nil, err
	}
	logr.FromContextOrDiscard(ctx).Info("Took the store over", "label", claim.TakeOver, "cluster", claim.Cluster, "formerCluster", former.Cluster)
	if former.Cluster != "" && former.Cluster != claim.Cluster {
		select {
		case <-time.After(ownerCacheTTL):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return o.read(ctx)
}

// ownedBackend is a backend that only the store's owner can change.
type ownedBackend struct {
	backend
	owner *ownership
}

func (m ownedBackend) write(ctx context.Context, key string, body io.Reader, mode writeMode) error {
	if err := m.owner.check(ctx); err != nil {
		return err
	}
	return m.backend.write(ctx, key, body, mode)
}

// remove checks again after each batch, so that a take-over stops a long removal.
func (m ownedBackend) remove(ctx context.Context, keys ...string) error {
	const batchSize = 64
	for batch := range slices.Chunk(keys, batchSize) {
		if err := m.owner.check(ctx); err != nil {
			return err
		}
		if err := m.backend.remove(ctx, batch...); err != nil {
			return err
		}
	}
	return nil
}
