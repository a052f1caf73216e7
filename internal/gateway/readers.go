package gateway

import (
	"context"
	"crypto/hmac"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/journal"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/store"
)

const (
	// A first checkpoint is read again after this long, so that a deleted one soon opens nothing.
	originLifetime = 10 * time.Second
	originsKept    = 1000
)

var errUnproven = statusError{http.StatusForbidden, errors.New("the request does not prove that its author can read the run's checkpoints")}

// Readers admits those who can read a run's checkpoints to that run's part of the store.
type Readers struct {
	api     client.Reader
	origins *cache.LRUExpireCache
}

// NewReaders returns Readers that check proofs against the API server.
func NewReaders(api client.Reader) *Readers {
	return &Readers{api: api, origins: cache.NewLRUExpireCache(originsKept)}
}

// origin is what a proof is made from.
type origin struct{ journal, digest string }

func (o origin) provenBy(r *http.Request) bool {
	return hmac.Equal([]byte(r.Header.Get(protocol.ProofHeader)), []byte(protocol.Proof(o.journal, o.digest, r.URL.Path)))
}

// admit returns the id of the journal that a request may read.
func (s *Readers) admit(r *http.Request, run types.NamespacedName) (string, error) {
	if r.Header.Get(protocol.ProofHeader) == "" || validation.IsDNS1123Label(run.Namespace) != nil || validation.IsDNS1123Subdomain(run.Name) != nil {
		return "", errUnproven
	}
	// A miss is not final: the name may have been cleaned and used again.
	cached, _ := s.origins.Get(run)
	if known, ok := cached.(origin); ok && known.provenBy(r) {
		return known.journal, nil
	}
	current, err := s.origin(r.Context(), run)
	if err != nil {
		return "", err
	}
	if !current.provenBy(r) {
		return "", errUnproven
	}
	s.origins.Add(run, current, originLifetime)
	return current.journal, nil
}

func (s *Readers) origin(ctx context.Context, run types.NamespacedName) (origin, error) {
	first, err := journal.First(ctx, s.api, run)
	if err == nil && first == nil {
		return origin{}, errUnproven
	} else if err != nil {
		// The cause is not for someone who has proved nothing yet.
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot check a reader's proof", "run", run)
		return origin{}, errors.New("the gateway cannot read checkpoints now; try again")
	}
	return origin{first.Spec.Journal, first.Spec.Digest}, nil
}

func (g *Gateway) forReader(handle func(http.ResponseWriter, *http.Request, *store.Journal) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(protocol.AnswerHeader, "true")
		run := types.NamespacedName{Namespace: r.PathValue("namespace"), Name: r.PathValue("run")}
		id, err := g.Readers.admit(r, run)
		if err == nil {
			err = handle(w, r, g.Store.Run(run.Namespace, run.Name).Journal(id))
		}
		respond(w, err)
	})
}

func serveSizes(w http.ResponseWriter, r *http.Request, journal *store.Journal) error {
	sizes, err := journal.Sizes(r.Context())
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(sizes)
}

func serveLog(w http.ResponseWriter, r *http.Request, journal *store.Journal) error {
	attempt, attemptErr := strconv.ParseUint(r.PathValue("attempt"), 10, 63)
	offset, offsetErr := strconv.ParseUint(r.URL.Query().Get("offset"), 10, 63)
	if attemptErr != nil || offsetErr != nil {
		return badRequest(errors.New("the attempt and the offset must be given as numbers"))
	}
	next := int64(offset)
	parts, err := journal.ReadLog(r.Context(), int64(attempt), next)
	if err != nil {
		return err
	}
	var log []byte
	for _, part := range parts {
		end := part.Offset + int64(len(part.Data))
		if part.Offset > next || end < next {
			break // parts vanish in any order once the whole log is journalled
		}
		log, next = append(log, part.Data[next-part.Offset:]...), end
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(len(log)))
	_, _ = w.Write(log) // a body that falls short of its length is an error to the client
	return nil
}
