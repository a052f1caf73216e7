package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// profile is what there is to compare of a run, less its files.
type profile struct {
	order      []propertyKey
	properties map[propertyKey]property
}

type propertyKey struct {
	aspect  Aspect
	subject string
}

// property is shown as its text, and compared by its identity.
type property struct{ text, identity string }

func (p *profile) add(aspect Aspect, subject, text string) { p.addAs(aspect, subject, text, text) }

func (p *profile) addAs(aspect Aspect, subject, text, identity string) {
	if key := (propertyKey{aspect, subject}); text != "" {
		p.order, p.properties[key] = append(p.order, key), property{text, identity}
	}
}

func profileOf(j *Journal) *profile {
	p, accepted := &profile{properties: map[propertyKey]property{}}, j.Graph()
	p.addFields(AspectInput, "", accepted.Inputs)
	p.addDefinitions(accepted)
	for step := range accepted.Walk(j.begunItems) {
		p.add(AspectDecision, step.Name+" prefers", strings.Join(j.State.Step(step.Name).Prefer, ", "))
	}
	for _, task := range j.tasks() {
		p.addResult(task)
		p.addReview(task, accepted.Step(task.ID.Step).Check != nil)
	}
	p.addEffort(j.State)
	p.addTimes(j)
	return p
}

// addDefinitions adds the pipeline that a run follows, and the templates that its steps use.
func (p *profile) addDefinitions(accepted *graph.Graph) {
	pipeline := accepted.Pipeline
	p.addFields(AspectDefinition, "defaults.", pipeline.Defaults)
	p.addFields(AspectDefinition, "git.", pipeline.Git)
	p.addFields(AspectDefinition, "workspace.", pipeline.Workspace)
	p.addDefinition("", "", fieldsOf(v1alpha1.Pipeline{Steps: pipeline.Steps, Templates: pipeline.Templates, Outputs: pipeline.Outputs}))
	for _, name := range slices.Sorted(maps.Keys(accepted.Pinned.Templates)) {
		if title := "template " + name + ": "; name != accepted.Workflow.Template {
			p.addDefinition(title, title, fieldsOf(accepted.Pinned.Templates[name]))
		}
	}
}

// addDefinition adds the fields of a step or a template after one prefix, and its steps after another.
func (p *profile) addDefinition(prefix, stepPrefix string, fields map[string]any) {
	steps, _ := fields["steps"].([]any)
	templates, _ := fields["templates"].([]any)
	for _, name := range []string{"steps", "templates", "description"} {
		delete(fields, name)
	}
	p.addFields(AspectDefinition, prefix, fields)
	for _, step := range steps {
		inner, _ := step.(map[string]any)
		path := fmt.Sprint(stepPrefix, inner["name"])
		p.addDefinition(path+".", path+"/", inner)
	}
	for _, template := range templates {
		inner, _ := template.(map[string]any)
		title := fmt.Sprintf("%stemplate %v: ", prefix, inner["name"])
		p.addDefinition(title, title, inner)
	}
}

func fieldsOf(object any) map[string]any {
	decoded, _ := protocol.DecodeJSON(expr.Encode(object))
	fields, _ := decoded.(map[string]any)
	return fields
}

// addFields adds each field of an object.
func (p *profile) addFields(aspect Aspect, prefix string, object any) {
	fields := fieldsOf(object)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if aspect == AspectInput || name != "name" {
			p.addAs(aspect, prefix+name, cmp.Or(string(expr.Render(fields[name])), `""`), string(expr.Encode(fields[name])))
		}
	}
}

func (p *profile) addResult(task *record.Task) {
	name, result := task.ID.String(), task.Result
	if result == nil {
		return
	}
	p.addAs(AspectResult, name, string(result.Origin), string(result.Origin.Phase()))
	for _, key := range slices.Sorted(maps.Keys(result.Records)) {
		p.add(AspectRecord, name+": "+key, result.Records[key])
	}
	p.add(AspectDecision, name+": files changed by", strings.Join(result.ChangedBy, ", "))
	p.add(AspectHistory, name+": joined by", strings.Join(result.JoinedBy, ", "))
	if producer := task.Producer(); producer != nil {
		p.addImage(name, producer.Image)
	} else if result.Memo != nil {
		p.addImage(name, result.Memo.Image)
	}
	for _, output := range slices.Sorted(maps.Keys(result.Outputs)) {
		value := result.Outputs[output]
		text := cmp.Or(value.Text, `""`)
		if value.Secret {
			text = "(secret)"
		} else if !value.Blob.IsZero() {
			text = fmt.Sprintf("%d bytes, %.12s", value.Size(), value.Blob.Digest)
		}
		p.addAs(AspectOutput, name+": "+output, text, string(value.Ref().Digest))
	}
	decision := strings.TrimSpace(result.Outputs[graph.OutputChoice].Text + " " + result.Outputs[graph.OutputAnswer].Text)
	if _, asked := result.Outputs[graph.OutputExpired]; result.Origin == v1alpha1.OriginImported {
		decision = "imported from " + result.Source
	} else if !asked || result.Origin == v1alpha1.OriginRan {
		return
	}
	p.addAs(AspectDecision, name, strings.TrimSuffix(decision+", by "+cmp.Or(result.Resume, &record.Cause{}).By, ", by "), decision)
}

func (p *profile) addImage(task, image string) {
	p.addAs(AspectImage, task, cmp.Or(image, "not recorded"), image[strings.LastIndex(image, "@")+1:]) // one image can have several names
}

func (p *profile) addReview(task *record.Task, isCheck bool) {
	name := task.ID.String()
	for _, finding := range task.Review.Findings {
		// One that was mended is part of how the run got there, and not of where it got.
		aspect := AspectHistory
		if finding.State == v1alpha1.FindingOpen || finding.State == v1alpha1.FindingDeferred {
			aspect = AspectFinding
		}
		p.addAs(aspect, name+": "+finding.ID, string(finding.State)+": "+finding.Message, string(finding.State))
	}
	switch {
	case !isCheck:
	case task.Review.Refusal != nil:
		p.add(AspectCheck, name, "refuses")
	case task.Result != nil && task.Result.Origin == v1alpha1.OriginDeferred:
		p.add(AspectCheck, name, "passed with deferred findings")
	case task.Result != nil && task.Result.Origin == v1alpha1.OriginRan:
		p.add(AspectCheck, name, "passed")
	}
}

func (p *profile) addEffort(state *record.State) {
	var resumes int
	for _, verdict := range state.Verdicts {
		if verdict.Accepted() {
			resumes++
			p.add(AspectHistory, fmt.Sprint("resume ", resumes), strings.Join(strings.Fields(verdict.Entry.Pause+" "+verdict.Entry.By+" "+verdict.Entry.Note), " "))
		}
	}
	for _, meter := range slices.Sorted(maps.Keys(state.Spend)) {
		p.add(AspectSpend, meter, strconv.FormatFloat(state.Spend[meter], 'f', -1, 64))
	}
}

// addTimes adds how long each step took, in all items together.
func (p *profile) addTimes(j *Journal) {
	state, attemptsOf := j.State, attemptsByDefinition(j.State)
	for step := range j.Graph().Walk(nil) {
		var total time.Duration
		attempts := attemptsOf[step.Name]
		for _, attempt := range attempts {
			total += cmp.Or(attempt.End, &record.Ended{}).Duration
		}
		if len(attempts) > 0 {
			p.add(AspectTime, step.Name, strings.TrimSuffix(fmt.Sprintf("%s in %d attempts", total.Round(time.Millisecond), len(attempts)), " in 1 attempts"))
		}
	}
	p.add(AspectTime, "(the run)", state.Busy(time.Now()).Round(time.Millisecond).String())
}
