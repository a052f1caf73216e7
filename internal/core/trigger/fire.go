package trigger

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

const (
	// MaxValuesSize bounds the values of with, as JSON.
	MaxValuesSize = 256 << 10
	// MaxCost bounds the operations that with takes for one event.
	MaxCost = 5_000_000

	supersedeField  = "supersede"
	cacheScopeField = "cacheScope"
)

var defaultEvents = []string{TypePush, TypeTag, TypePullRequest}

// RunName returns the name that an event's run has, if it has one.
func RunName(trigger string, event Event) string { return trigger + "-" + event.ID }

// Decide returns the run to create for an event, and what to record once it exists. Without a run, the record says why.
func (t *Trigger) Decide(event Event) (*unstructured.Unstructured, v1alpha1.TriggerEvent) {
	scope := expr.Scope{expr.Event: t.fieldsOf(event)}
	unwanted, err := t.filter(event, scope)
	if unwanted != "" {
		return nil, event.Outcome(v1alpha1.OutcomeIgnored, "", "started nothing, because %s", unwanted)
	}
	var values map[string]any
	if err == nil {
		values, err = evaluate(t.with, scope)
	}
	if err != nil {
		return nil, Failed(event, err)
	}
	run := t.newRun(event, values)
	return run, event.Outcome(v1alpha1.OutcomeCreated, run.GetName(), "started run %s", run.GetName())
}

// Failed returns the record of an event of which no run can be made.
func Failed(event Event, cause error) v1alpha1.TriggerEvent {
	return event.Outcome(v1alpha1.OutcomeFailed, "", "could not start a run: %v", cause)
}

// Repeated returns the record of an event whose run has been created before.
func Repeated(event Event, run string) v1alpha1.TriggerEvent {
	return event.Outcome(v1alpha1.OutcomeRepeated, run, "has already started run %s", run)
}

// filter says why the trigger wants no run for an event, or returns "" if it wants one.
func (t *Trigger) filter(event Event, scope expr.Scope) (string, error) {
	switch spec := t.Object.Spec; {
	case event.Type == TypePing:
		return "it only tests the webhook", nil
	case spec.Suspend:
		return "the trigger is suspended", nil
	case !t.takes(event.Type):
		return fmt.Sprintf("its type, %s, is not in webhook.events", event.Type), nil
	case event.Fork && !spec.Webhook.AllowForks:
		return "it may come from a fork and webhook.allowForks is not set", nil
	case t.when == nil:
		return "", nil
	}
	switch value, _, err := t.when.Eval(scope); {
	case err != nil:
		return "", fmt.Errorf("spec.when: %w", err)
	case value == true:
		return "", nil
	case value == false:
		return "spec.when is false", nil
	default:
		return "", fmt.Errorf("spec.when gives %.40s, and must give true or false", expr.Encode(value))
	}
}

func (t *Trigger) takes(eventType string) bool {
	if eventType == TypeTick || eventType == TypeDelivery {
		return true
	}
	if listed := t.Object.Spec.Webhook.Events; listed != nil {
		return slices.Contains(listed, eventType)
	}
	return slices.Contains(defaultEvents, eventType)
}

func evaluate(with map[string]*expr.Expr, scope expr.Scope) (map[string]any, error) {
	values, size, spent := map[string]any{}, 0, int64(0)
	for _, name := range slices.Sorted(maps.Keys(with)) {
		value, cost, err := with[name].Eval(scope)
		if err != nil {
			return nil, fmt.Errorf("spec.with.%s: %w", name, err)
		}
		if spent += cost; spent > MaxCost {
			return nil, fmt.Errorf("spec.with takes more than %d operations", MaxCost)
		}
		if size += len(expr.Encode(value)); size > MaxValuesSize {
			return nil, fmt.Errorf("the values of spec.with have more than %d KiB; pass only the parts of the event that the run needs", MaxValuesSize>>10)
		}
		values[name] = value
	}
	return values, nil
}

// newRun returns an event's run. What the event says reaches it only as inputs, which are data.
func (t *Trigger) newRun(event Event, values map[string]any) *unstructured.Unstructured {
	spec := runtime.DeepCopyJSON(t.run)
	if len(values) > 0 {
		written, _ := spec["inputs"].(map[string]any)
		maps.Copy(values, written)
		spec["inputs"] = values
	}
	if t.Object.Spec.Overlap == v1alpha1.OverlapReplace {
		spec[supersedeField] = strconv.Quote("trigger/" + t.Object.Name)
	}
	if event.Fork {
		spec[cacheScopeField] = forkScope(event)
	}
	labels := v1alpha1.InheritedLabels(t.Object.Labels)
	labels[v1alpha1.TriggerLabel] = t.Object.Name
	run := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	run.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.RunKind))
	run.SetNamespace(t.Object.Namespace)
	run.SetName(RunName(t.Object.Name, event))
	run.SetLabels(labels)
	return run
}

// forkScope returns a cache scope that only the runs of one pull request have.
func forkScope(event Event) string {
	return fmt.Sprintf("fork/%.250s/%d", event.Repository, event.Number)
}

// Manual returns the run for a person's request, which neither suspend nor when holds back. The entries of with
// that read a delivery have no value then. It leaves them out and returns their names.
func (t *Trigger) Manual(id string, now time.Time) (run *unstructured.Unstructured, leftOut []string, err error) {
	event := Event{Type: TypeManual, ID: id, Time: now}
	common, with := event.commonFields(time.UTC), maps.Clone(t.with)
	for _, name := range slices.Sorted(maps.Keys(with)) {
		if t.Schedule == nil && slices.ContainsFunc(with[name].Refs, func(ref expr.Ref) bool { return !has(common, firstName(ref)) }) {
			leftOut = append(leftOut, name)
			delete(with, name)
		}
	}
	values, err := evaluate(with, expr.Scope{expr.Event: t.fieldsOf(event)})
	if err != nil {
		return nil, nil, err
	}
	return t.newRun(event, values), leftOut, nil
}

// Sample returns a run of the trigger without the values of with, to be checked against the schema and then by Admit.
func (t *Trigger) Sample() *unstructured.Unstructured { return t.newRun(Event{ID: "sample"}, nil) }

// Admit compiles the spec of Sample, and so finds what would be wrong with the run of every event.
func (t *Trigger) Admit(sample *v1alpha1.WorkflowRun, environment graph.Environment) (*graph.Graph, graph.Problems) {
	environment.Run = graph.RunInfo{Name: sample.Name, Namespace: sample.Namespace, Labels: sample.Labels}
	compiled, problems := graph.AdmitWithout(slices.Sorted(maps.Keys(t.with)), &sample.Spec, environment)
	for i, problem := range problems {
		problems[i] = t.relocate(problem)
	}
	if compiled != nil {
		for i, warning := range compiled.Warnings {
			compiled.Warnings[i] = t.relocate(warning)
		}
	}
	return compiled, problems
}

func (t *Trigger) relocate(problem graph.Problem) graph.Problem {
	if problem.Template == "" {
		problem.Field = t.FieldOf(problem.Field)
	}
	return problem
}

// FieldOf returns the trigger's field from which a field of its runs comes.
func (t *Trigger) FieldOf(ofRun string) string {
	if name, isInput := strings.CutPrefix(ofRun, "spec.inputs."); isInput && t.with[name] != nil {
		return "spec.with." + name
	}
	if rest, inSpec := strings.CutPrefix(ofRun, "spec"); inSpec {
		return "spec.run" + rest
	}
	return ofRun
}
