package view

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Reproduction says how each step of a finished reproduction came out.
type Reproduction struct {
	Namespace string           `json:"namespace"`
	Run       string           `json:"run"`
	Parent    string           `json:"parent"`
	Identical bool             `json:"identical"`
	Steps     []ReproducedStep `json:"steps"`
}

// ReproducedStep is one step of a Reproduction.
type ReproducedStep struct {
	Name   string          `json:"name"`
	Origin v1alpha1.Origin `json:"origin,omitempty"`
	// Unpinned says that the parent has no image digest on record for it, so that it ran by its tag.
	Unpinned bool `json:"unpinned,omitempty"`
	// Differences holds the step's own, and those of its items.
	Differences []v1alpha1.Difference `json:"differences,omitempty"`
}

// Reproduction returns the comparison with which a reproduction ended.
func (s Source) Reproduction(ctx context.Context, key types.NamespacedName) (*Reproduction, error) {
	j, err := s.Journal(ctx, key)
	if err != nil {
		return nil, err
	}
	state := j.State
	if state.Comparison == nil || !state.Succeeded() {
		return nil, BadRequest("run %s is no finished reproduction", key.Name)
	}
	var steps []ReproducedStep
	places := map[string]int{}
	step := func(name string) *ReproducedStep {
		if _, known := places[name]; !known {
			places[name], steps = len(steps), append(steps, ReproducedStep{Name: name})
		}
		return &steps[places[name]]
	}
	for _, task := range j.tasks() {
		shown := step(task.ID.Step)
		if task.Result != nil && task.ID.Item == "" {
			shown.Origin = task.Result.Origin
		}
		if task.Producer() != nil && state.Original(task.ID).Image() == "" {
			shown.Unpinned = true
		}
	}
	for _, difference := range state.Comparison.Differences {
		shown := step(TaskNamed(difference.Step).Step)
		shown.Differences = append(shown.Differences, difference)
	}
	return &Reproduction{Namespace: key.Namespace, Run: key.Name, Parent: state.Fork.Parent, Identical: len(state.Comparison.Differences) == 0, Steps: steps}, nil
}
