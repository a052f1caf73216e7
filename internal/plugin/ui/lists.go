package ui

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

type runList struct {
	// Namespace is the only one that is listed, if not all are.
	Namespace string         `json:"namespace"`
	Runs      []view.Summary `json:"runs"`
}

// listRuns lists the runs of all namespaces if the viewer may, and else those of the one that the page asks for.
func (s *site) listRuns(r request) (list runList, _ error) {
	selector, err := labels.Parse(r.FormValue("labels"))
	if err != nil {
		return list, &statusError{http.StatusBadRequest, "Write labels as kubectl takes them, such as team=web, or team in (web, data)."}
	}
	if list.Namespace, err = s.listedNamespace(r); err != nil {
		return list, err
	}
	list.Runs, err = r.watch(list.Namespace).List(r.Context())
	list.Runs = slices.DeleteFunc(list.Runs, func(run view.Summary) bool { return !selector.Matches(labels.Set(run.Labels)) })
	return list, err
}

// listedNamespace also keeps a watch from serving someone who has lost the right to it.
func (s *site) listedNamespace(r request) (string, error) {
	namespace := s.about.Namespace
	if !s.about.OnlyNamespace {
		if everywhere, err := r.rightsIn(r.Context(), ""); everywhere.List || err != nil {
			return "", err
		}
		namespace = cmp.Or(r.FormValue("namespace"), namespace)
	}
	if err := checkNamespace(namespace); err != nil {
		return "", err
	}
	rights, err := r.rightsIn(r.Context(), namespace)
	if err == nil && !rights.List {
		err = &statusError{http.StatusForbidden, fmt.Sprintf("You may not list the runs of namespace %s. Enter another, or ask for the role reprise-view in it.", namespace)}
	}
	return namespace, err
}

type templateList struct {
	Templates []startable `json:"templates"`
	// Hidden says that the viewer may not list ClusterRunTemplates.
	Hidden bool `json:"hidden"`
}

type startable struct {
	view.Template
	MayStart bool `json:"mayStart"`
}

func listTemplates(r request) (templateList, error) {
	list := templateList{Templates: []startable{}}
	rights, err := r.rightsIn(r.Context(), r.key.Namespace)
	if err != nil {
		return list, err
	}
	templates, hidden, err := r.runs.Templates(r.Context(), r.key.Namespace)
	for _, template := range templates {
		mayStart, err := r.runs.MayStart(r.Context(), rights, r.key.Namespace, template.Name)
		if err != nil {
			return list, err
		}
		list.Templates = append(list.Templates, startable{template, mayStart})
	}
	list.Hidden = hidden
	return list, err
}

func listTriggers(r request) ([]view.Trigger, error) {
	return r.runs.Triggers(r.Context(), r.key.Namespace)
}

func listLocks(r request) ([]view.Lock, error) { return r.runs.Locks(r.Context(), r.key.Namespace, "") }

func listCaches(r request) (cache.Listing, error) {
	return r.runs.CacheEntries(r.Context(), r.key.Namespace)
}
