package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// Store reads what one run has stored, each blob with the least right that allows it. It is safe
// for concurrent use.
type Store struct {
	cluster *Cluster
	run     types.NamespacedName
	// listedIn maps each blob that needs no right to files to the number of a checkpoint that says so.
	listedIn sync.Map

	mu      sync.Mutex
	journal string
}

var (
	_ content.Inventory = (*Store)(nil)
	_ content.Store     = (*Store)(nil)
)

// Store returns the store of a run, which serves the journal that the run has at the first read.
func (c *Cluster) Store(run types.NamespacedName) *Store { return &Store{cluster: c, run: run} }

// JournalSource returns the source of the run's journal. As that is read, the store learns which
// blobs are spilled commits, logs and outputs that hold no Secret's value. observe may be nil.
func (s *Store) JournalSource(observe func(int64, record.Commit, *record.State)) journal.Source {
	return journal.Source{
		API: s.cluster.API, Blobs: func(string) content.Reader { return s },
		BeforeSpill: func(sequence int64, spill content.Digest) { s.listedIn.Store(spill, sequence) },
		Observe: func(sequence int64, commit record.Commit, state *record.State) {
			for _, blob := range commit.Viewable() {
				s.listedIn.LoadOrStore(blob, sequence)
			}
			if observe != nil {
				observe(sequence, commit, state)
			}
		},
	}
}

// Files returns a reader that uses the right to files for every blob. That spares the gateway the
// look-up of a checkpoint for each log and output.
func (s *Store) Files() content.Inventory { return s.cluster.Store(s.run) }

// ReadRange implements content.Reader.
func (s *Store) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	if !blob.Valid() {
		return nil, fmt.Errorf("%.80q is not a digest: %w", blob, content.ErrCorrupt)
	}
	resource, what := protocol.RunFiles, "blobs"
	if sequence, listed := s.listedIn.Load(blob); listed {
		resource, what = protocol.RunLogs, fmt.Sprint("checkpoints/", sequence)
	}
	data, err := s.get(ctx, resource, path.Join(what, string(blob)), url.Values{"offset": {decimal(offset)}, "length": {decimal(length)}})
	if err == nil && int64(len(data)) != length {
		err = io.ErrUnexpectedEOF
	}
	if apierrors.IsForbidden(err) {
		return nil, err
	} else if err != nil {
		return nil, &content.BlobError{Blob: blob, Err: err}
	}
	return data, nil
}

// Sizes implements content.Inventory.
func (s *Store) Sizes(ctx context.Context) (sizes map[content.Digest]int64, err error) {
	listing, err := s.get(ctx, protocol.RunLogs, "sizes", nil)
	if err != nil {
		return nil, fmt.Errorf("listing blobs: %w", err)
	}
	err = json.Unmarshal(listing, &sizes)
	return sizes, err
}

// Put implements content.Store.
func (s *Store) Put(ctx context.Context, data []byte) (content.Ref, error) {
	ref := content.RefOf(data)
	if _, err := s.send(ctx, request{method: http.MethodPut, resource: protocol.RunFiles, what: "blobs/" + string(ref.Digest), body: data}); err != nil {
		return content.Ref{}, err
	}
	return ref, nil
}

// ReadLog returns what has been streamed of an attempt's log from an offset on.
func (s *Store) ReadLog(ctx context.Context, attempt protocol.AttemptID, offset int64) ([]byte, error) {
	return s.get(ctx, protocol.RunLogs, "attempts/"+decimal(int64(attempt)), url.Values{"offset": {decimal(offset)}})
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

func (s *Store) get(ctx context.Context, resource protocol.Resource, what string, query url.Values) ([]byte, error) {
	return s.send(ctx, request{method: http.MethodGet, resource: resource, what: what, query: query})
}

func (s *Store) send(ctx context.Context, r request) (body []byte, err error) {
	if r.journal, err = s.journalID(ctx); err != nil {
		return nil, err
	}
	r.run = s.run
	return s.cluster.send(ctx, r)
}

func (s *Store) journalID(ctx context.Context) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.journal == "" {
		first, err := journal.First(ctx, s.cluster.API, s.run)
		if err != nil {
			return "", err
		} else if first == nil {
			return "", apierrors.NewNotFound(v1alpha1.GroupVersion.WithResource("runcheckpoints").GroupResource(), journal.Name(s.run.Name, 1))
		}
		s.journal = first.Spec.Journal
	}
	return s.journal, nil
}
