package ui

import (
	"cmp"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
)

// newRun is what the page says about any run that it starts.
type newRun struct {
	// Name is made up if it is empty.
	Name   string            `json:"name"`
	Inputs map[string]string `json:"inputs"`
}

// started names a run that has been created.
type started struct {
	Name string `json:"name"`
}

type startRequest struct {
	newRun
	Template string `json:"template"`
}

func start(r request, asked startRequest) (started, error) {
	from, err := r.runs.ManifestOfTemplate(r.Context(), r.key.Namespace, asked.Template, manifest.Overrides{Name: asked.Name, Inputs: asked.Inputs})
	if err != nil {
		return started{}, err
	}
	from.Object.SetNamespace(r.key.Namespace)
	_, _, err = r.runs.Start(r.Context(), from, operate.FailIfExists)
	return started{from.Run.Name}, err
}

type forkRequest struct {
	newRun
	From      string `json:"from"`
	Reproduce bool   `json:"reproduce"`
	Anew      bool   `json:"anew"`
}

func fork(r request, asked forkRequest) (started, error) {
	parent := v1alpha1.Parent{Name: r.key.Name, Mode: v1alpha1.ModeContinue, From: asked.From}
	if asked.Reproduce {
		parent.Mode = v1alpha1.ModeReproduce
	}
	name := operate.ForkName(parent)
	if asked.Anew {
		name = operate.NewName(parent.Name, "")
	}
	overrides := manifest.Overrides{Name: cmp.Or(asked.Name, name), Inputs: asked.Inputs}
	_, err := r.runs.Fork(r.Context(), r.key.Namespace, operate.Fork{Parent: parent, Overrides: overrides, Anew: asked.Anew})
	return started{overrides.Name}, err
}

func inputs(r request) (map[string]string, error) { return r.session.Inputs(r.Context()) }
