package ui

import (
	"cmp"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"strconv"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

const maxRequestSize = 1 << 20

func (s *site) addRoutes(mux *http.ServeMux) {
	const namespace, run = "/api/namespaces/{namespace}", "/api/runs/{namespace}/{name}"
	for pattern, handler := range map[string]http.Handler{
		"GET /api/about": answer(s, s.describe),
		"GET /api/runs":  answer(s, s.listRuns),

		"GET " + namespace + "/templates": answer(s, listTemplates),
		"GET " + namespace + "/triggers":  answer(s, listTriggers),
		"GET " + namespace + "/locks":     answer(s, listLocks),
		"GET " + namespace + "/caches":    answer(s, listCaches),
		"POST " + namespace + "/start":    answer(s, withBody(start)),

		"GET " + run:                 answer(s, s.page),
		"GET " + run + "/step":       answer(s, stepDetail),
		"GET " + run + "/step-text":  answer(s, stepText),
		"GET " + run + "/inputs":     answer(s, inputs),
		"GET " + run + "/reports":    answer(s, reports),
		"GET " + run + "/compare":    answer(s, compare),
		"GET " + run + "/output":     answer(s, output),
		"GET " + run + "/log":        answer(s, s.logWindow),
		"GET " + run + "/log-search": answer(s, s.searchLog),
		"GET " + run + "/whole-log":  answer(s, wholeLog),
		"GET " + run + "/changes":    answer(s, changes),
		"GET " + run + "/diff":       answer(s, diff),
		"GET " + run + "/browse":     answer(s, browse),
		"GET " + run + "/download":   answer(s, downloadFile),
		"POST " + run + "/act":       answer(s, withBody(act)),
		"POST " + run + "/repair":    answer(s, withBody(repair)),
		"POST " + run + "/suspend":   answer(s, withBody(suspend)),
		"POST " + run + "/cancel":    answer(s, withBody(cancel)),
		"POST " + run + "/fork":      answer(s, withBody(fork)),
	} {
		mux.Handle(pattern, handler)
	}
}

// request is a call of the API. Only one about a run has a session and a selector, and a name in its key.
type request struct {
	*http.Request
	*viewer
	key      types.NamespacedName
	session  *view.Session
	selector view.Selector
}

// answer returns the handler of a call.
func answer[T any](s *site, respond func(request) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxRequestSize)
		call, err := s.read(r)
		if err != nil {
			replyWithError(w, err)
			return
		}
		value, err := respond(call)
		reply(w, value, err)
	})
}

func (s *site) read(r *http.Request) (call request, err error) {
	call.Request, call.key = r, types.NamespacedName{Namespace: r.PathValue("namespace"), Name: r.PathValue("name")}
	if call.viewer, err = s.viewerOf(r); err != nil || call.key.Namespace == "" {
		return call, err
	}
	if err := checkNamespace(call.key.Namespace); err != nil || call.key.Name == "" {
		return call, err
	}
	query := r.URL.Query()
	attempt, err := strconv.Atoi(cmp.Or(query.Get("attempt"), "0"))
	if err != nil || validation.IsDNS1123Subdomain(call.key.Name) != nil {
		return call, view.BadRequest("the address names no run or attempt")
	}
	task := view.TaskNamed(query.Get("step"))
	task.Item, task.Role = cmp.Or(query.Get("item"), task.Item), record.Role(query.Get("role"))
	call.session, call.selector = s.session(call.viewer, call.key), view.Selector{Task: task, Attempt: attempt}
	return call, nil
}

func checkNamespace(name string) error {
	if validation.IsDNS1123Label(name) != nil {
		return view.BadRequest("%.80q is not the name of a namespace", name)
	}
	return nil
}

// withBody gives a call's JSON to the function that answers it.
func withBody[B, T any](respond func(request, B) (T, error)) func(request) (T, error) {
	return func(r request) (none T, _ error) {
		var body B
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			return none, view.BadRequest("the request cannot be read: %v", err)
		}
		return respond(r, body)
	}
}

// download is a reply with content from a run, which a browser must save or show as a picture, and never open.
type download struct {
	name string
	// pictureType is the media type of a picture, or empty.
	pictureType string
	write       func(io.Writer) error
}

func downloadOf(name string, data []byte) download {
	return download{name: name, write: func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	}}
}

func reply(w http.ResponseWriter, value any, err error) {
	switch file, isDownload := value.(download); {
	case err != nil:
		replyWithError(w, err)
	case isDownload:
		w.Header().Set("Content-Security-Policy", filePolicy)
		w.Header().Set("Content-Type", cmp.Or(file.pictureType, "application/octet-stream"))
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.name}))
		if file.write(w) != nil {
			panic(http.ErrAbortHandler) // so that the browser does not take a part for the whole
		}
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(value) // the page has gone
	}
}

func (s *site) describe(r request) (about, error) {
	served := s.about
	served.User, served.SignedIn = r.user.Username, served.Team && r.Header.Get("Authorization") == ""
	return served, nil
}
