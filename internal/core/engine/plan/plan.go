// Package plan says which work stands under the desired spec, and which runs again. The preview in status,
// the judgement of an edit, the effect of a resume and a fork's share of its parent are all this one plan.
// Making a plan changes nothing. Only Apply and Discard write events.
package plan

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// The options without which a resume is rejected.
const (
	OptionAdopt = "adopt"
	OptionFresh = "fresh"
)

// Request is what is asked to run again. The zero Request judges an edit by itself.
type Request struct {
	// Resume also compares the ConfigMaps that results have read.
	Resume bool
	Fresh  bool
	From   string
	// Ask names the question whose answer, Choice, sends work back. AllItems gives that answer in its other items too.
	Ask, Choice string
	AllItems    bool
	// Skip holds the paths to go on without, one to a line.
	Skip string
	// Fork plans another run, which reuses no failure.
	Fork bool
}

// Plan says what becomes of each step.
type Plan struct {
	// Steps holds the desired graph's steps, and then those that have work and are no longer in it. It leaves
	// out the steps of items that have not begun, and of finished groups and items that nothing touches.
	Steps []*Step
	// Overrides tells how the plan would get past checks that refuse.
	Overrides []string
	// ApprovalEdits tells how it would change approvals.
	ApprovalEdits []graph.ApprovalEdit
	// Requires is the option that a resume needs to carry the plan out, if any.
	Requires string

	// from is that of the request.
	from   string
	state  *record.State
	byName map[string]*Step
}

func newPlan(state *record.State) *Plan { return &Plan{state: state, byName: map[string]*Step{}} }

// Step returns what becomes of a step. That is nothing if the plan does not mention it.
func (p *Plan) Step(name string) *Step { return cmp.Or(p.byName[name], &Step{Name: name}) }

// entry returns the plan of a step, and adds it if there is none yet.
func (p *Plan) entry(step *graph.Step) *Step {
	if planned := p.byName[step.Name]; planned != nil {
		return planned
	}
	return p.append(&Step{Name: step.Name, step: step, Discard: sets.Set[string]{}, Reopen: sets.Set[string]{}})
}

func (p *Plan) append(step *Step) *Step {
	p.Steps, p.byName[step.Name] = append(p.Steps, step), step
	return step
}

// touches reports whether the plan discards anything of a group, or of one of its items.
func (p *Plan) touches(group, item string) bool {
	planned := p.byName[group]
	return planned != nil && (item == "" || planned.whole || planned.Discard.Has(item) || planned.Reopen.Has(item))
}

// Keeps reports whether the plan leaves a task as it is.
func (p *Plan) Keeps(id record.TaskID) bool {
	planned := p.Step(id.Step)
	return !planned.DiscardAll && !planned.Discard.Has(id.Item) && (id.Role == record.RoleInput || !planned.Reopen.Has(id.Item))
}

// Counts returns how many steps are reused, and how many run. Groups do not count, but the steps in them do.
func (p *Plan) Counts() (reused, toRun int32) {
	for _, planned := range p.Steps {
		switch {
		case planned.Removed || planned.omitted || planned.step.IsEnd():
		case planned.step.Group != nil:
			reused, toRun = reused+int32(planned.reusedSteps), toRun+int32(planned.newSteps)
		case planned.Stands:
			reused++
		default:
			toRun++
		}
	}
	return reused, toRun
}

// Objection tells why the plan needs the option that it requires.
func (p *Plan) Objection() string {
	if p.Requires == OptionFresh {
		return "spec.inputs changed, and inputs are fixed once a run has started. Revert them, or resume with fresh: true."
	}
	if len(p.Overrides) > 0 {
		return "Going on would get past a check that refuses: " + phrase.Names(p.Overrides) + ". Revert the change, or resume with adopt: true."
	}
	if len(p.ApprovalEdits) > 0 {
		return "Going on would change an approval, which stays on record: " + phrase.Clip(p.ApprovalEdits[0].String(), phrase.MaxCause) + ". Revert the change, or resume with adopt: true."
	}
	var lost, added []string
	for _, step := range p.Steps {
		if step.Loses && !step.Asked {
			lost = append(lost, fmt.Sprintf("%s (%s)", step.Name, step.Cause))
		} else if step.ToRun() {
			added = append(added, step.Name)
		}
	}
	what := "discard the work of " + phrase.Names(lost)
	if len(lost) == 0 {
		what = "reopen the finished run for " + phrase.Names(added)
	}
	return "Going on would " + what + ". Revert the change, or resume with adopt: true."
}

// Planner makes the plans of one decision.
type Planner struct {
	view *run.View
	// plans holds those that were made when the journal stood at position.
	plans    map[Request]*Plan
	position int64
}

// NewPlanner returns a planner for a run.
func NewPlanner(view *run.View) *Planner { return &Planner{view: view} }

// Plan returns the plan for a request. The run's spec must have no problems. It fails only if it has to ask for facts.
func (p *Planner) Plan(request Request) (*Plan, error) {
	if p.plans == nil || p.position != p.view.State.Position {
		p.plans, p.position = map[Request]*Plan{}, p.view.State.Position
	}
	if p.plans[request] == nil {
		b := &builder{View: p.view, request: request, plan: newPlan(p.view.State), editedItems: map[*graph.Scope]string{}}
		b.plan.from = request.From
		if err := b.build(); err != nil {
			return nil, err
		}
		p.plans[request] = b.plan
	}
	return p.plans[request], nil
}

// ForResume returns the plan for an entry of spec.resume.
func (p *Planner) ForResume(entry v1alpha1.Resume) (*Plan, error) {
	request := Request{Resume: true, Fresh: entry.Fresh, From: entry.From, Skip: strings.Join(entry.Skip, "\n")}
	if pause := p.view.State.Pause(entry.Pause); pause != nil && entry.Choice != "" {
		if p.view.Desired.Step(pause.Step).FixerFor(entry.Choice) != "" {
			request.Ask, request.Choice, request.AllItems = pause.Step, entry.Choice, entry.AllItems
		}
	}
	return p.Plan(request)
}
