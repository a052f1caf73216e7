// Package runtest sets up a run for the test of a single stage.
package runtest

import (
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Accept returns a run that has accepted a spec, given as YAML, and has done nothing else.
func Accept(t *testing.T, spec string) *run.Writer {
	t.Helper()
	object := &v1alpha1.WorkflowRun{}
	object.Name, object.UID, object.Generation = "run", "uid", 1
	if err := yaml.UnmarshalStrict([]byte(spec), &object.Spec); err != nil {
		t.Fatal(err)
	}
	known := &facts.Facts{Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), Answers: facts.NewAnswers()}
	w := run.NewWriter(run.Load(record.NewState()).View(object, known))
	if w.Desired == nil {
		t.Fatal(w.Problems)
	}
	w.Emit(&record.Claimed{Owner: object.UID})
	w.Accept(w.Desired, false)
	return w
}

// Finish gives steps a result.
func Finish(w *run.Writer, steps ...string) {
	for _, step := range steps {
		w.Emit(&record.Resolved{Task: record.TaskID{Step: step}, Origin: v1alpha1.OriginRan})
	}
}
