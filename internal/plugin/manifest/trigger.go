package manifest

import (
	"cmp"
	"encoding/json"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/trigger"
)

// Trigger is a RunTrigger. Its Graph is that of its runs, without the values that an event gives them.
type Trigger struct{ source }

func (c *checker) checkTrigger(t *Trigger) {
	object := &v1alpha1.RunTrigger{}
	if !t.isWrittenAs(v1alpha1.TriggerKind) || !t.decode(object) {
		return
	}
	object.Namespace = c.namespaceOf(&t.source)
	compiled, problems := trigger.Compile(object)
	for _, problem := range problems {
		t.report(Problem{Field: problem.Field, Detail: problem.Detail})
	}
	if compiled == nil {
		return
	}
	if run := t.admitRun(compiled); run != nil {
		c.compile(&t.source, func(environment graph.Environment) (*graph.Graph, graph.Problems) {
			return compiled.Admit(run, environment)
		})
	}
}

// admitRun returns a run of the trigger, or nil if the API server would refuse it.
func (t *Trigger) admitRun(compiled *trigger.Trigger) *v1alpha1.WorkflowRun {
	sample, run := compiled.Sample(), &v1alpha1.WorkflowRun{}
	problems := schemas[v1alpha1.RunKind]().admit(sample)
	for i := range problems {
		problems[i].Field = compiled.FieldOf(problems[i].Field)
	}
	if !t.report(problems...) {
		return nil
	}
	encoded, err := json.Marshal(sample)
	if err = cmp.Or(err, json.Unmarshal(encoded, run)); err != nil {
		t.report(Problem{Field: "spec.run", Detail: err.Error()})
		return nil
	}
	return run
}
