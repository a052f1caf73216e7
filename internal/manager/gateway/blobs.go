package gateway

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// maxLogPart allows for a part that holds all that is kept of a log.
const maxLogPart = protocol.LogHeadSize + protocol.LogTailSize + 1<<10

// areaOf returns the store area and the latest attempt of a caller that has been assigned work.
func (g *Gateway) areaOf(from caller) (*store.Area, *record.Attempt, error) {
	access := g.Inbox.accessOf(from.run)
	if access == nil {
		return nil, nil, errLater // the manager has just started
	}
	attempt := access.Runners[from.pod]
	if attempt == nil || attempt.Runner.Session != from.session {
		return nil, nil, errDismissed
	}
	return g.Store.Run(from.run.Namespace, from.run.Name).Area(access.Journal), attempt, nil
}

func digestOf(r *http.Request) (content.Digest, error) {
	digest := content.Digest(r.PathValue("digest"))
	if !digest.Valid() {
		return "", badRequest(errors.New("a digest is 64 hexadecimal digits"))
	}
	return digest, nil
}

func (g *Gateway) putBlob(w http.ResponseWriter, r *http.Request, from caller) error {
	area, _, err := g.areaOf(from)
	if err != nil {
		return err
	}
	err = receiveBlob(r, area)
	if _, told := errors.AsType[statusError](err); told {
		return err
	}
	return g.noteWrite(w, r, from, err)
}

// admit reserves room for a request's body.
func admit(r *http.Request, area *store.Area) (done func(), _ error) {
	size := r.ContentLength
	if size < 0 || size > content.MaxBlobSize {
		size = content.MaxBlobSize
	}
	done, err := area.Admit(r.Context(), size)
	if err != nil {
		discardBody(r)
	}
	return done, err
}

// discardBody reads the rest of a blob. A client that is still sending may otherwise never see the answer.
func discardBody(r *http.Request) { _, _ = io.CopyN(io.Discard, r.Body, content.MaxBlobSize) }

func receiveBlob(r *http.Request, area *store.Area) error {
	done, err := admit(r, area)
	if err != nil {
		return err
	}
	defer done()
	return storeBlob(r, area)
}

func storeBlob(r *http.Request, area *store.Area) error {
	digest, err := digestOf(r)
	if err != nil {
		return err
	}
	err = area.PutStream(r.Context(), digest, r.Body)
	if errors.Is(err, content.ErrCorrupt) || errors.Is(err, store.ErrTooLarge) {
		return badRequest(err)
	}
	return err
}

// noteWrite answers a write to the store, and records a failure for the run's status.
func (g *Gateway) noteWrite(w http.ResponseWriter, r *http.Request, from caller, err error) error {
	if r.Context().Err() == nil {
		g.Inbox.noteStore(from.run, r.ContentLength, err)
	}
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// areaToRead returns the area of a caller that has been assigned work, or is preparing for it.
func (g *Gateway) areaToRead(ctx context.Context, from caller) (*store.Area, error) {
	access := g.Inbox.accessOf(from.run) // read once, since work may be bound to the pod at any moment
	if access != nil && access.Runners[from.pod] == nil {
		if err := g.checkPreparing(ctx, from); err != nil {
			return nil, err
		}
		return g.Store.Run(from.run.Namespace, from.run.Name).Area(access.Journal), nil
	}
	area, _, err := g.areaOf(from)
	return area, err
}

func (g *Gateway) getBlob(w http.ResponseWriter, r *http.Request, from caller) error {
	area, err := g.areaToRead(r.Context(), from)
	if err != nil {
		return err
	}
	err = serveBlob(w, r, area)
	if _, told := errors.AsType[statusError](err); err != nil && !told && r.Context().Err() == nil {
		g.Inbox.noteStore(from.run, 0, err)
	}
	return err
}

// blobSource is a run's area, or the lease of a cache.
type blobSource interface {
	OpenRange(ctx context.Context, blob content.Digest, offset, length int64) (io.ReadCloser, error)
}

func serveBlob(w http.ResponseWriter, r *http.Request, area blobSource) error {
	digest, err := digestOf(r)
	if err != nil {
		return err
	}
	offset, offsetErr := strconv.ParseUint(r.URL.Query().Get("offset"), 10, 63)
	length, lengthErr := strconv.ParseUint(r.URL.Query().Get("length"), 10, 63)
	if offsetErr != nil || lengthErr != nil {
		return badRequest(errors.New("offset and length must be given as numbers"))
	}
	part, err := area.OpenRange(r.Context(), digest, int64(offset), int64(length))
	switch {
	case errors.Is(err, content.ErrMissing):
		return statusError{http.StatusNotFound, err}
	case errors.Is(err, content.ErrCorrupt):
		return statusError{http.StatusRequestedRangeNotSatisfiable, err}
	case err != nil:
		return err
	}
	defer part.Close()
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.FormatUint(length, 10))
	_, _ = io.Copy(w, part) // a body that falls short of its length is an error to the client
	return nil
}

func (g *Gateway) putLog(w http.ResponseWriter, r *http.Request, from caller) error {
	area, attempt, err := g.areaOf(from)
	if err != nil {
		return err
	}
	offset, err := strconv.ParseUint(r.PathValue("offset"), 10, 63)
	if err != nil || offset > maxLogPart {
		return badRequest(errors.New("the offset lies outside what is kept of a log"))
	}
	if r.PathValue("attempt") != strconv.FormatInt(int64(attempt.ID), 10) {
		return statusError{http.StatusConflict, errors.New("that is not this runner's attempt")}
	}
	part, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxLogPart))
	if err != nil {
		return badRequest(err)
	}
	return g.noteWrite(w, r, from, area.PutLog(r.Context(), int64(attempt.ID), int64(offset), part))
}
