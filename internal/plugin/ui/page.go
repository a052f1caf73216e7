package ui

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reprise-dev/reprise/internal/plugin/ui/render"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// maxAlsoPaused is how many steps without a card are named.
const maxAlsoPaused = 10

// page is all that a run's page shows but the panel of the chosen step.
type page struct {
	*view.Overview
	Levels []level     `json:"levels"`
	Rights view.Rights `json:"rights"`
	// Suspended says that the spec holds all new starts.
	Suspended bool `json:"suspended,omitempty"`
	// AlsoPaused names the first of the AlsoPausedCount steps whose pauses have no card.
	AlsoPaused      []string `json:"alsoPaused,omitempty"`
	AlsoPausedCount int      `json:"alsoPausedCount,omitempty"`
	// Offers holds what the viewer can do about each pause, by its id.
	Offers map[string]*offer `json:"offers"`
	// CardStates holds the state of each pause that the page has a card for and status does not list.
	CardStates map[string]view.PauseState `json:"cardStates"`
}

// level is one graph of the page.
type level struct {
	view.Level
	// Layout is absent if the graph is too large to draw.
	Layout *layout `json:"layout,omitempty"`
}

func (s *site) page(r request) (*page, error) {
	overview, err := r.session.Overview(r.Context(), r.selector.Task.As("").String())
	if err != nil {
		return nil, err
	}
	p := &page{Overview: overview, Offers: map[string]*offer{}, Suspended: overview.Run != nil && overview.Run.Spec.Suspend}
	if p.Rights, err = r.rightsIn(r.Context(), r.key.Namespace); err != nil {
		return nil, err
	}
	for _, open := range overview.Levels {
		p.Levels = append(p.Levels, level{open, s.layOut(open.Nodes)})
	}
	for _, pause := range overview.Pauses {
		p.Offers[pause.ID] = r.offerFor(overview, pause, p.Rights)
	}
	unlisted := slices.DeleteFunc(r.URL.Query()["card"], func(id string) bool { return p.Offers[id] != nil })
	for _, paused := range overview.Paused {
		if p.Offers[paused.Pause] != nil || slices.Contains(unlisted, paused.Pause) {
			continue
		}
		if p.AlsoPausedCount++; len(p.AlsoPaused) < maxAlsoPaused {
			p.AlsoPaused = append(p.AlsoPaused, paused.Step.Name)
		}
	}
	p.CardStates, err = r.session.PauseStates(r.Context(), unlisted)
	return p, err
}

func stepDetail(r request) (*view.StepDetail, error) {
	return r.session.Step(r.Context(), r.selector, r.FormValue("search"))
}

func output(r request) (download, error) {
	name := r.FormValue("output")
	data, err := r.session.Output(r.Context(), r.selector, name)
	return downloadOf(r.fileName(r.selector)+"-"+name, data), err
}

// renderedReports has its summaries ready to be drawn.
type renderedReports struct {
	*view.Reports
	Summaries []summary `json:"summaries"`
}

type summary struct {
	Path  string        `json:"path"`
	Nodes []render.Node `json:"nodes"`
}

func reports(r request) (rendered renderedReports, err error) {
	if rendered.Reports, err = r.session.Reports(r.Context(), r.selector); err != nil {
		return rendered, err
	}
	for _, written := range rendered.Reports.Summaries {
		rendered.Summaries = append(rendered.Summaries, summary{written.Path, render.Markdown([]byte(written.Text), "")})
	}
	return rendered, nil
}

func compare(r request) (*view.Comparison, error) {
	other := r.FormValue("with")
	if validation.IsDNS1123Subdomain(other) != nil {
		return nil, view.BadRequest("%.80q is not the name of a run", other)
	}
	return r.runs.Compare(r.Context(), r.key, types.NamespacedName{Namespace: r.key.Namespace, Name: other})
}
