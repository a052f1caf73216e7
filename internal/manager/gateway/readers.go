package gateway

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/semaphore"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

const (
	// A run's journal is looked up again after this long, so that a deleted one is soon closed.
	journalLifetime = 10 * time.Second
	journalsKept    = 1000
)

var errNoJournal = statusError{http.StatusGone, errors.New("the run has no such journal; it may have been cleaned")}

// Readers serves the aggregated API for logs and files. The API server has authorized each request
// for the namespace, resource and run in its path, so a handler serves nothing beyond those.
type Readers struct {
	// FrontProxy admits only the API server's requests. A Registration keeps it up to date.
	FrontProxy FrontProxy
	// OnUpload, if set, is called before a person's upload to a run is stored.
	OnUpload func(types.NamespacedName)

	api      client.Reader
	store    *store.Store
	journals *cache.LRUExpireCache
	listings *cache.LRUExpireCache
	decoding *semaphore.Weighted
}

// NewReaders returns Readers for a store. api must not be a cache.
func NewReaders(api client.Reader, blobs *store.Store) *Readers {
	return &Readers{
		api: api, store: blobs, decoding: semaphore.NewWeighted(1),
		journals: cache.NewLRUExpireCache(journalsKept), listings: cache.NewLRUExpireCache(listingsKept),
	}
}

// readTarget is the run and the journal that a request is about.
type readTarget struct {
	run     types.NamespacedName
	journal string
	blobs   *store.Area
}

func (s *Readers) addRoutes(mux *http.ServeMux) {
	for route, document := range discovery {
		mux.Handle(route, s.proxied(func(w http.ResponseWriter, _ *http.Request) error { return serveJSON(w, document) }))
	}
	mux.Handle(protocol.RouteReadLog, s.forJournal(serveLog))
	mux.Handle(protocol.RouteReadListed, s.forJournal(s.serveListed))
	mux.Handle(protocol.RouteReadSizes, s.forJournal(serveSizes))
	mux.Handle(protocol.RouteReadBlob, s.forJournal(func(w http.ResponseWriter, r *http.Request, read readTarget) error {
		return serveBlob(w, r, read.blobs)
	}))
	mux.Handle(protocol.RouteUpload, s.forJournal(func(_ http.ResponseWriter, r *http.Request, read readTarget) error {
		if s.OnUpload != nil {
			s.OnUpload(read.run)
		}
		return receiveBlob(r, read.blobs)
	}))
}

func (s *Readers) proxied(handle func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(protocol.AnswerHeader, "true")
		err := s.FrontProxy.verify(r)
		if err == nil {
			err = handle(w, r)
		}
		respond(w, err)
	})
}

func (s *Readers) forJournal(handle func(http.ResponseWriter, *http.Request, readTarget) error) http.Handler {
	return s.proxied(func(w http.ResponseWriter, r *http.Request) error {
		run, id := types.NamespacedName{Namespace: r.PathValue("namespace"), Name: r.PathValue("run")}, r.PathValue("journal")
		if validation.IsDNS1123Label(run.Namespace) != nil || validation.IsDNS1123Subdomain(run.Name) != nil {
			return badRequest(errors.New("the path names no run"))
		}
		if err := s.checkJournal(r.Context(), run, id); err != nil {
			return err
		}
		return handle(w, r, readTarget{run, id, s.store.Run(run.Namespace, run.Name).Area(id)})
	})
}

// checkJournal makes sure that a journal is the one that a run has now. The store may still hold
// that of an earlier run, even from an earlier namespace of the same name.
func (s *Readers) checkJournal(ctx context.Context, run types.NamespacedName, id string) error {
	if known, _ := s.journals.Get(run); known == id {
		return nil
	}
	first, err := journal.First(ctx, s.api, run)
	if err != nil {
		return err
	}
	if first == nil || first.Spec.Journal != id {
		return errNoJournal
	}
	s.journals.Add(run, id, journalLifetime)
	return nil
}

func serveSizes(w http.ResponseWriter, r *http.Request, read readTarget) error {
	sizes, err := read.blobs.Sizes(r.Context())
	if err != nil {
		return err
	}
	return serveJSON(w, sizes)
}

func serveLog(w http.ResponseWriter, r *http.Request, read readTarget) error {
	attempt, attemptErr := strconv.ParseUint(r.PathValue("attempt"), 10, 63)
	offset, offsetErr := strconv.ParseUint(r.URL.Query().Get("offset"), 10, 63)
	if attemptErr != nil || offsetErr != nil {
		return badRequest(errors.New("the attempt and the offset must be given as numbers"))
	}
	next := int64(offset)
	parts, err := read.blobs.ReadLog(r.Context(), int64(attempt), next)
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

// usage tells what a namespace holds in the store, or for an empty name what each one does.
func (g *Gateway) usage(w http.ResponseWriter, r *http.Request, namespace string) error {
	usages, err := g.Store.Usage(r.Context(), namespace)
	if err != nil {
		return err
	}
	return serveJSON(w, usages)
}
