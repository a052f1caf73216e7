package fork

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// Inherit works out what a child takes from the state of its parent, which it does not change. pinned holds
// the child's templates. The answers must come from the parent's store.
func Inherit(parent *record.State, child *v1alpha1.WorkflowRun, pinned graph.Pinned, known *facts.Facts, answer facts.Answerer) (*facts.Inheritance, error) {
	from := child.Spec.Parent
	switch reproduces := from.ModeOrDefault() == v1alpha1.ModeReproduce; {
	case parent.Workflow == nil:
		return facts.NoInheritance(v1alpha1.ReasonInvalidSpec, from.Name, "has no checkpoints of any work in this namespace. The run goes on by itself once it has"), nil
	case reproduces && !parent.Succeeded():
		return facts.NoInheritance(v1alpha1.ReasonInvalidSpec, from.Name, "has not succeeded, so there is nothing to reproduce. The run goes on by itself once it has"), nil
	case reproduces && parent.AwaitsImages(known.Now):
		return &facts.Inheritance{}, nil
	}
	// The child has accepted no spec, so its plan goes by keys alone.
	loaded := run.Load(parent)
	workflow := loaded.Accepted
	if loaded.Accepted = nil; from.Mode != v1alpha1.ModeReproduce {
		loaded.Pinned = pinned
	}
	return facts.Resolve(known, answer, func() (*facts.Inheritance, *facts.Wants) {
		view := loaded.View(child, known)
		view.Expand.Parent = workflow
		return &facts.Inheritance{Forked: newPlanner(view, workflow).inherit()}, &view.Facts.Wants
	})
}

// planner collects one child's inheritance. Its view has the parent's state and the child's spec.
type planner struct {
	*run.View
	// parent is the workflow that the parent follows.
	parent *graph.Graph
	forked *record.Forked
}

func newPlanner(view *run.View, parent *graph.Graph) *planner {
	from := view.Object.Spec.Parent
	return &planner{view, parent, &record.Forked{
		Parent: from.Name, Mode: from.ModeOrDefault(), Depth: cmp.Or(view.State.Fork, &record.Forked{}).Depth + 1, Position: view.State.Position,
		Fixes: map[string]*record.FixStart{}, Prefer: map[string][]string{}, Requests: map[string][]record.Request{},
		Secrets: view.State.Secrets, CacheScope: view.State.CacheScope,
	}}
}

func (p *planner) inherit() *record.Forked {
	p.forked.ApprovalEdits = slices.Concat(p.State.ApprovalEdits, graph.ApprovalEdits(p.parent, p.Desired))
	if p.forked.Mode == v1alpha1.ModeReproduce {
		for _, name := range slices.Sorted(maps.Keys(p.State.Steps)) {
			p.addResults(name, func(task *record.Task) bool { return task.ID.Role == record.RoleStep && !record.IsHelper(name) })
		}
		p.addChoices("")
		p.forked.Pinned = p.State.Pinned
	} else if reuse, err := plan.NewPlanner(p.View).Plan(plan.Request{Resume: true, Fork: true, From: p.Object.Spec.Parent.From}); err == nil {
		p.addStanding(reuse)
	}
	return p.forked
}

// addStanding adds the results that stand, and the effects next in line that may have happened.
func (p *planner) addStanding(reuse *plan.Plan) {
	falls := func(step *graph.Step) bool { return !reuse.Step(step.Name).Stands }
	for _, planned := range reuse.Steps {
		step := planned.Definition()
		if step == nil {
			continue
		}
		if slices.ContainsFunc(step.Needs, falls) || !keepsInput(reuse, step.Scope) {
			continue
		}
		p.addResults(step.Name, func(task *record.Task) bool {
			return (task.ID.Role == record.RoleStep || (task.ID.Role == record.RoleInput && step.Group != nil)) && reuse.Keeps(task.ID)
		})
		p.addPossibleEffects(step.Name)
	}
	if !slices.ContainsFunc(p.Desired.Steps, falls) {
		p.addChoices("")
	}
	for _, judge := range p.Judges(p.Desired, p.awaitsPass) {
		if len(p.forked.Fixes) > 0 && p.fixerCouldSkip(judge) {
			p.forked.RefusedInParent = append(p.forked.RefusedInParent, judge.Name)
		}
	}
	p.addAncestry()
}

func keepsInput(reuse *plan.Plan, scope *graph.Scope) bool {
	return scope.Group == nil || reuse.Keeps(record.TaskID{Step: scope.Group.Name, Item: scope.Item, Role: record.RoleInput})
}

// addAncestry adds the results that the inherited ones were built on, and that are not inherited themselves.
func (p *planner) addAncestry() {
	var bases, own []int64
	for _, inherited := range p.forked.Inherited {
		if result := inherited.Result; result != nil {
			bases, own, p.forked.Anchors = append(bases, result.Basis...), append(own, result.ID), p.State.Anchors
		}
	}
	built := p.State.Lineage(bases...)
	for _, id := range own {
		delete(built, id)
	}
	for _, id := range slices.Sorted(maps.Keys(built)) {
		p.forked.Ancestry = append(p.forked.Ancestry, p.State.Results[id])
	}
}

// awaitsPass reports whether a step has refused in the parent or before, and has not passed since.
func (p *planner) awaitsPass(step string) bool {
	return p.State.Result(step) == nil && (p.State.Refusing(step) || p.State.Step(step).RefusedInParent)
}

// fixerCouldSkip reports whether a fixer's outputs could skip a check or a group around it, by conditions that the fork has not changed.
func (p *planner) fixerCouldSkip(judge *graph.Step) (could bool) {
	for step := judge; step != nil; step = step.Scope.Group {
		if step.When == nil {
			continue
		}
		if !step.SameCondition(p.parent.Step(step.Name)) {
			return false
		}
		// Inside a group, an item or a parameter may be made from outputs too.
		could = could || slices.ContainsFunc(step.When.Refs, func(ref expr.Ref) bool { return ref.Variable == expr.Steps || step.Scope.Group != nil })
	}
	return could
}

// addPossibleEffects adds the tasks of a step that may have had their effect, and have no success to show for it.
func (p *planner) addPossibleEffects(step string) {
	for _, task := range p.State.Step(step).Tasks {
		if task.PossibleEffect != nil && (task.Result == nil || task.Result.Origin == v1alpha1.OriginFailed) {
			p.forked.Inherited = append(p.forked.Inherited, &record.InheritedTask{Task: task.ID, Attempt: p.pastEffect(task), PossibleEffect: true})
		}
	}
}

// pastEffect returns the attempt that may have had a task's effect, or nil. For a reproduction that is its own parent's.
func (p *planner) pastEffect(task *record.Task) *record.PastAttempt {
	if task.PossibleEffect != nil {
		return task.PossibleEffect.ForChild(p.forked.Parent, p.State.FirstOwner)
	}
	if original := p.State.Original(task.ID); original.PossibleEffect {
		return original.Attempt
	}
	return nil
}

// addChoices adds what has shaped a step's work besides its definition. The step "" is the run's end.
func (p *planner) addChoices(name string) {
	step := p.State.Step(name)
	if step.Fix != nil {
		p.forked.Fixes[name] = step.Fix
	}
	if len(step.Prefer) > 0 {
		p.forked.Prefer[name] = step.Prefer
	}
	if len(step.Requests) > 0 {
		p.forked.Requests[name] = step.Requests
	}
}

func (p *planner) addResults(step string, keep func(*record.Task) bool) {
	for _, task := range p.State.Step(step).Tasks {
		if task.Result == nil || !keep(task) {
			continue
		}
		inherited := &record.InheritedTask{Task: task.ID, Result: task.Result, Attempt: p.pastEffect(task)}
		inherited.PossibleEffect = inherited.Attempt != nil
		if p.State.Step(step).Fix != nil {
			inherited.EarlierRounds = task.EarlierRounds
		}
		if task.Last != nil && (task.Producer() != nil || task.Result.Origin == v1alpha1.OriginFailed) {
			inherited.Attempt = task.Last.ForChild(p.forked.Parent, p.State.FirstOwner)
		}
		inherited.Deferred = slices.DeleteFunc(slices.Clone(task.Review.Findings), func(f *record.Finding) bool { return f.State != v1alpha1.FindingDeferred })
		p.forked.Inherited = append(p.forked.Inherited, inherited)
		p.addChoices(step)
		p.addChoices(taskpath.Item(step, task.ID.Item)) // an item of a group has preferences of its own
	}
}
