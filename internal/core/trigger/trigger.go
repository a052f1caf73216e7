// Package trigger decides what a RunTrigger does: which tick is due, what a delivery says, which run an event
// starts, and which finished runs go. It is pure, and the controller and the plugin act on what it returns.
//
// One event makes one run because the run's name follows from the event alone. Creating that name is the lock.
package trigger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Trigger is a RunTrigger whose own fields are valid.
type Trigger struct {
	Object *v1alpha1.RunTrigger
	// Schedule is nil for a webhook.
	Schedule *Schedule

	// run is spec.run as it was written. Go's types would not write it back unchanged.
	run  map[string]any
	when *expr.Expr
	with map[string]*expr.Expr
}

// compiler collects the problems of a trigger.
type compiler struct {
	*Trigger
	problems graph.Problems
}

func (c *compiler) report(field, format string, args ...any) {
	c.problems = append(c.problems, graph.Problem{Field: "spec." + field, Detail: fmt.Sprintf(format, args...)})
}

func (c *compiler) reportError(field string, err error) {
	if err != nil {
		c.report(field, "%v", err)
	}
}

// Compile returns a trigger, or what is wrong with its own fields. Admit checks its run.
func Compile(object *v1alpha1.RunTrigger) (*Trigger, graph.Problems) {
	spec := &object.Spec
	if spec.Unreadable != "" {
		return nil, graph.Problems{{Field: "spec", Detail: spec.Unreadable}}
	}
	c := &compiler{Trigger: &Trigger{Object: object, with: map[string]*expr.Expr{}}}
	if spec.Schedule != nil {
		c.compileSchedule(spec.Schedule)
	}
	if spec.Webhook != nil {
		c.checkWebhook(spec.Webhook)
	}
	if spec.When != "" {
		if c.when = c.expression("when", spec.When); c.when != nil && !c.when.MayBeBool() {
			c.report("when", "%q does not give true or false", spec.When)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.With)) {
		c.with[name] = c.expression("with."+name, spec.With[name])
	}
	if c.compileRun(spec); c.problems != nil {
		return nil, c.problems
	}
	return c.Trigger, nil
}

func (c *compiler) compileSchedule(spec *v1alpha1.Schedule) {
	fields, cronErr := parseCron(spec.Cron)
	zone, zoneErr := loadZone(spec.TimeZone)
	deadline, err := spec.Deadline.Parse()
	if err == nil && spec.Deadline != "" && deadline < minDeadline {
		err = fmt.Errorf("it must be at least %v, or ticks that are on time would be missed", minDeadline)
	}
	c.reportError("schedule.cron", cronErr)
	c.reportError("schedule.timeZone", zoneErr)
	c.reportError("schedule.deadline", err)
	c.Schedule = &Schedule{cron: fields, zone: cmp.Or(zone, time.UTC), deadline: cmp.Or(deadline, defaultDeadline)}
}

func (c *compiler) checkWebhook(spec *v1alpha1.TriggerWebhook) {
	if spec.Sender == protocol.SenderHMAC && (spec.Events != nil || spec.AllowForks) {
		c.report("webhook", "events and allowForks are for GitHub and GitLab; choose among other deliveries with when")
	}
	if spec.Sender != protocol.SenderHMAC && spec.SignatureHeader+spec.DeliveryHeader != "" {
		c.report("webhook", "signatureHeader and deliveryHeader are for the sender HMAC; %s has headers of its own", spec.Sender)
	}
}

// expression returns nil if the expression cannot be parsed.
func (c *compiler) expression(field, source string) *expr.Expr {
	compiled, err := expr.CompileForTrigger(strings.TrimSpace(source))
	if err != nil {
		c.report(field, "%q: %v", source, err)
		return nil
	}
	known := c.fieldsOf(Event{})
	for _, ref := range compiled.Refs {
		if ref.Variable != expr.Event {
			c.report(field, "%q: a trigger's expressions can read only event", source)
			break
		}
		if name := firstName(ref); name != "" && !has(known, name) {
			c.report(field, "%q: event has no %q, only %s", source, name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
			break
		}
	}
	return compiled
}

// firstName returns the field that a use of event reads, or "" if it takes the whole event.
func firstName(ref expr.Ref) string {
	if len(ref.Path) == 0 {
		return ""
	}
	return ref.Path[0]
}

func has(object map[string]any, name string) bool {
	_, found := object[name]
	return found
}

// fieldsOf returns what expressions read as event.
func (t *Trigger) fieldsOf(event Event) map[string]any {
	if t.Schedule != nil {
		return event.commonFields(t.Schedule.zone)
	}
	fields := event.commonFields(time.UTC)
	maps.Copy(fields, event.deliveryFields())
	return fields
}

// personalFields are those of a run's spec by which a person acts on one run. In a trigger's run they would be
// written under the manager's name and with its rights.
var personalFields = []string{"cancel", "debug", "notes", "resume"}

func (c *compiler) compileRun(spec *v1alpha1.TriggerSpec) {
	if err := utiljson.Unmarshal(spec.Run.Raw, &c.run); err != nil || len(c.run) == 0 {
		c.report("run", "it must be the spec of a WorkflowRun, such as {template: NAME}")
		return
	}
	for _, field := range personalFields {
		if has(c.run, field) {
			c.report("run."+field, "this field is for a run that exists, so a trigger cannot set it")
		}
	}
	if has(c.run, "clean") {
		c.report("run.clean", "a cleaned run leaves nothing by which to know its event again; use keep or ttlAfterFinished")
	}
	if spec.Overlap == v1alpha1.OverlapReplace && has(c.run, supersedeField) {
		c.report("run."+supersedeField, "overlap: Replace sets this field; leave one of the two out")
	}
	inputs, isMap := c.run["inputs"].(map[string]any)
	if !isMap && c.run["inputs"] != nil {
		c.report("run.inputs", "it must be a map")
	}
	for _, name := range slices.Sorted(maps.Keys(spec.With)) {
		if has(inputs, name) {
			c.report("with."+name, "run.inputs has this name too; leave one of the two out")
		}
	}
}
