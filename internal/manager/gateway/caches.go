package gateway

import (
	"errors"
	"net/http"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
)

var (
	errNoSuchCache = statusError{http.StatusConflict, errors.New("this runner has no attempt that uses the cache")}
	errReadOnly    = statusError{http.StatusConflict, errors.New("this attempt may only read the cache")}
)

// cacheUse is a request's lease, and what the journal grants its attempt.
type cacheUse struct {
	*cacheindex.Lease
	namespace string
	folder    *record.CacheFolder
}

func (g *Gateway) addCacheRoutes(mux *http.ServeMux) {
	mux.Handle(protocol.RouteFindCache, g.forCache(g.findCache))
	mux.Handle(protocol.RouteGetCacheBlob, g.forCache(func(w http.ResponseWriter, r *http.Request, use cacheUse) error { return serveBlob(w, r, use) }))
	mux.Handle(protocol.RoutePutCacheBlob, g.forCache(g.putCacheBlob))
	mux.Handle(protocol.RouteSaveCache, g.forCache(saveCache))
	mux.Handle(protocol.RouteListEntries, g.forNamespace(g.listEntries))
	mux.Handle(protocol.RouteRemoveEntry, g.forNamespace(g.removeEntry))
}

// forCache takes the scope and the Secrets from the journal, so nothing in a request can widen them.
func (g *Gateway) forCache(handle func(http.ResponseWriter, *http.Request, cacheUse) error) http.Handler {
	return g.forRunner(func(w http.ResponseWriter, r *http.Request, from caller) error {
		access := g.Inbox.accessOf(from.run)
		if access == nil {
			return errLater
		}
		id, _ := strconv.ParseInt(r.PathValue("attempt"), 10, 64) // no attempt has the id 0
		attempt, name := access.CacheUsers[protocol.AttemptID(id)], r.PathValue("name")
		if attempt == nil || attempt.Runner.UID != from.pod || attempt.Runner.Session != from.session || attempt.Caches.Folder(name) == nil {
			return errNoSuchCache
		}
		// It may still store blobs, which merging the entries of parallel ancestors takes. No entry comes to list them.
		if attempt.Caches.ReadOnly && r.Pattern == protocol.RouteSaveCache {
			return errReadOnly
		}
		holder := cacheindex.Holder{Run: from.run, Attempt: attempt.ID, Task: attempt.Task.String(), Name: name}
		lease, err := g.Cache.Lease(r.Context(), holder, attempt.Caches.Access)
		if err == nil {
			// The run may have released its leases just before this one was made.
			g.Cache.Release(from.run, g.Inbox.accessOf(from.run).UsesCaches)
			err = handle(w, r, cacheUse{lease, from.run.Namespace, attempt.Caches.Folder(name)})
		}
		if _, told := errors.AsType[statusError](err); err == nil || told || r.Context().Err() != nil {
			return err
		}
		return statusError{http.StatusFailedDependency, err}
	})
}

// UsesCaches reports whether an attempt may still read or save a cache. With a nil Access none may.
func (a *Access) UsesCaches(attempt protocol.AttemptID) bool {
	return a != nil && a.CacheUsers[attempt] != nil
}

func (g *Gateway) findCache(w http.ResponseWriter, r *http.Request, use cacheUse) error {
	var query protocol.CacheQuery
	if err := protocol.ReadCall(r.Body, &query); err != nil {
		return badRequest(err)
	}
	if query.Damaged != "" {
		if err := g.Cache.Suspect(r.Context(), use.namespace, query.Damaged); err != nil {
			return err
		}
	}
	var left []content.Digest
	for _, ancestor := range use.folder.Left {
		left = append(left, ancestor.Entry)
	}
	return serveJSON(w, use.Find(r.Context(), query.Key, left))
}

func (g *Gateway) putCacheBlob(w http.ResponseWriter, r *http.Request, use cacheUse) error {
	digest, err := digestOf(r)
	if err != nil {
		return err
	}
	if r.ContentLength < 0 || r.ContentLength > content.MaxBlobSize {
		return badRequest(errors.New("a blob needs a length of at most 64 MiB"))
	}
	done, err := admit(r, &g.Store.Cache(use.namespace).Area)
	if err != nil {
		return err
	}
	defer done()
	if err := use.Put(r.Context(), content.Ref{Digest: digest, Size: r.ContentLength}, r.Body); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func saveCache(w http.ResponseWriter, r *http.Request, use cacheUse) error {
	var tree protocol.CacheTree
	if err := protocol.ReadCall(r.Body, &tree); err != nil {
		return badRequest(err)
	}
	id, err := use.Save(r.Context(), tree.Key, tree.Files)
	if err != nil {
		return err
	}
	return serveJSON(w, id)
}

// forNamespace serves people, whom the API server has authorized for the namespace in the path.
func (g *Gateway) forNamespace(handle func(http.ResponseWriter, *http.Request, string) error) http.Handler {
	return g.Readers.proxied(func(w http.ResponseWriter, r *http.Request) error {
		namespace := r.PathValue("namespace")
		if validation.IsDNS1123Label(namespace) != nil || (g.Cache.Namespace != "" && namespace != g.Cache.Namespace) {
			return badRequest(errors.New("the manager does not serve this namespace"))
		}
		return handle(w, r, namespace)
	})
}

// listEntries leaves out what the entries hold, since the right to list them is no right to read outputs.
func (g *Gateway) listEntries(w http.ResponseWriter, r *http.Request, namespace string) error {
	listing, err := g.Cache.List(r.Context(), namespace)
	if err != nil {
		return err
	}
	for i := range listing.Entries {
		listing.Entries[i].Entry = listing.Entries[i].Label()
	}
	return serveJSON(w, listing)
}

func (g *Gateway) removeEntry(_ http.ResponseWriter, r *http.Request, namespace string) error {
	id, err := digestOf(r)
	if err != nil {
		return err
	}
	return g.Cache.Remove(r.Context(), namespace, id)
}
