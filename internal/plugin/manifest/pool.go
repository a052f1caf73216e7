package manifest

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// Pool is a RunnerPool. It has no Graph.
type Pool struct {
	source
	// Spec is nil if it has problems.
	Spec *graph.Pool
}

// checkPool comes after the other objects have been compiled.
func (c *checker) checkPool(p *Pool) {
	object := &v1alpha1.RunnerPool{}
	if !p.isWrittenAs(v1alpha1.PoolKind) || !p.decode(object) {
		return
	}
	var problems graph.Problems
	p.Spec, problems = graph.CompilePool(&object.Spec)
	for _, problem := range problems {
		p.report(Problem{Field: problem.Field, Detail: problem.Detail})
	}
	if graphs := c.graphsOfRuns(); p.Spec != nil && len(graphs) > 0 && !slices.ContainsFunc(graphs, p.Spec.MayServe) {
		p.Warnings = append(p.Warnings, p.place(Problem{
			Field:  "spec.defaults",
			Detail: "no step of these runs has the same pod settings, so none would take a pod; compare the image, resources, mounts, variables with valueFrom, and pod",
		}))
	}
}

// graphsOfRuns returns those of the runs in the files, and of the runs that their triggers would start.
func (c *checker) graphsOfRuns() (graphs []*graph.Graph) {
	for _, file := range c.files {
		for _, run := range file.Runs {
			graphs = append(graphs, run.Graph)
		}
		for _, trigger := range file.Triggers {
			graphs = append(graphs, trigger.Graph)
		}
	}
	return slices.DeleteFunc(graphs, func(compiled *graph.Graph) bool { return compiled == nil })
}
