package ui

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// logWindow is how much of a log the page holds at once.
const logWindow = 128 << 10

// request is a call about one run.
type request struct {
	*http.Request
	key      types.NamespacedName
	session  *view.Session
	selector view.Selector
}

func (s *Server) addRoutes(mux *http.ServeMux) {
	const run = "/api/runs/{namespace}/{name}"
	mux.HandleFunc("GET /reasons.js", serveReasons)
	mux.HandleFunc("GET /api/runs", func(w http.ResponseWriter, r *http.Request) {
		runs, err := s.watcher.List(r.Context())
		reply(w, listing{Namespace: s.namespace, Runs: runs}, err)
	})
	mux.Handle("GET "+run, runHandler(s, s.page))
	mux.Handle("GET "+run+"/step", runHandler(s, func(r request) (*view.StepDetail, error) {
		return r.session.Step(r.Context(), r.selector, r.FormValue("search"))
	}))
	mux.Handle("GET "+run+"/changes", runHandler(s, func(r request) (*view.Changes, error) { return r.session.Changes(r.Context(), r.selector) }))
	mux.Handle("GET "+run+"/diff", runHandler(s, func(r request) (*view.Diff, error) {
		return r.session.Diff(r.Context(), r.selector, r.FormValue("path"))
	}))
	mux.Handle("GET "+run+"/log", runHandler(s, logPart))
	mux.Handle("GET "+run+"/whole-log", runHandler(s, func(r request) (plainText, error) {
		log, err := r.session.Log(r.Context(), r.selector, 0, content.MaxBlobSize)
		return log.Data, err
	}))
	mux.Handle("GET "+run+"/output", runHandler(s, func(r request) (plainText, error) {
		return r.session.Output(r.Context(), r.selector, r.FormValue("output"))
	}))
	mux.Handle("POST "+run+"/act", runHandler(s, s.act))
	mux.Handle("POST "+run+"/cancel", runHandler(s, s.cancel))
}

// runHandler returns the handler of a call about one run.
func runHandler[T any](s *Server, answer func(request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		key := types.NamespacedName{Namespace: r.PathValue("namespace"), Name: r.PathValue("name")}
		attempt, err := strconv.Atoi(cmp.Or(query.Get("attempt"), "0"))
		if err != nil || validation.IsDNS1123Label(key.Namespace) != nil || validation.IsDNS1123Subdomain(key.Name) != nil {
			reply(w, nil, view.BadRequest("the address names no run or attempt"))
			return
		}
		selector := view.Selector{Task: record.TaskID{Step: query.Get("step"), Item: query.Get("item")}, Attempt: attempt}
		value, err := answer(request{r, key, s.session(key), selector})
		reply(w, value, err)
	}
}

// plainText is a reply that is sent as it is.
type plainText []byte

func reply(w http.ResponseWriter, value any, err error) {
	switch text, plain := value.(plainText); {
	case err != nil:
		http.Error(w, err.Error(), statusOf(err))
	case plain:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = w.Write(text) // the page has gone
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(value) // likewise
	}
}

func statusOf(err error) int {
	switch {
	case errors.As(err, new(*view.RequestError)):
		return http.StatusNotFound
	case errors.As(err, new(*operate.RejectedError)):
		return http.StatusConflict
	case apierrors.IsForbidden(err):
		return http.StatusForbidden
	default:
		return http.StatusBadGateway
	}
}

type listing struct {
	// Namespace is the only one that is listed, if not all are.
	Namespace string         `json:"namespace"`
	Runs      []view.Summary `json:"runs"`
}

// page is all that a run's page shows but the panel of the chosen step.
type page struct {
	*view.Overview
	Levels []level `json:"levels"`
	// AlsoPaused names the first of the AlsoPausedCount steps whose pauses have no card.
	AlsoPaused      []string `json:"alsoPaused,omitempty"`
	AlsoPausedCount int      `json:"alsoPausedCount,omitempty"`
	// Actions holds those of each pause, by its id.
	Actions map[string][]action `json:"actions"`
	// CardStates holds the state of each pause that the page has a card for and status does not list.
	CardStates map[string]view.PauseState `json:"cardStates"`
}

// level is one graph of the page.
type level struct {
	view.Level
	// Layout is absent if the graph is too large to draw.
	Layout *layout `json:"layout,omitempty"`
}

// maxAlsoPaused is how many steps without a card are named.
const maxAlsoPaused = 10

func (s *Server) page(r request) (*page, error) {
	overview, err := r.session.Overview(r.Context(), r.selector.Task.String())
	if err != nil {
		return nil, err
	}
	p := &page{Overview: overview, Actions: map[string][]action{}}
	for _, open := range overview.Levels {
		p.Levels = append(p.Levels, level{open, s.layOut(open.Nodes)})
	}
	for _, pause := range overview.Pauses {
		p.Actions[pause.ID] = actionsOf(pause.ID, pause.Commands)
	}
	unlisted := slices.DeleteFunc(r.URL.Query()["card"], func(id string) bool { return p.Actions[id] != nil })
	for _, paused := range overview.Paused {
		if p.Actions[paused.Pause] != nil || slices.Contains(unlisted, paused.Pause) {
			continue
		}
		if p.AlsoPausedCount++; len(p.AlsoPaused) < maxAlsoPaused {
			p.AlsoPaused = append(p.AlsoPaused, paused.Step.Name)
		}
	}
	p.CardStates, err = r.session.PauseStates(r.Context(), unlisted)
	return p, err
}

type logText struct {
	Text   string `json:"text"`
	Offset int64  `json:"offset"`
	End    int64  `json:"end"`
	Size   int64  `json:"size"`
	Window int64  `json:"window"`
}

// logPart returns a window of a log, which is its end unless an offset is given.
func logPart(r request) (logText, error) {
	offset, err := strconv.ParseInt(cmp.Or(r.FormValue("offset"), "-1"), 10, 64)
	if err != nil {
		return logText{}, view.BadRequest("the offset is no number")
	}
	log, err := r.session.Log(r.Context(), r.selector, offset, logWindow)
	return logText{string(log.Data), log.Offset, log.Offset + int64(len(log.Data)), log.Size, logWindow}, err
}
