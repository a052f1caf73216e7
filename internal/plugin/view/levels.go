package view

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// Level is the steps of a run, of a group that is open, or of one item of it.
type Level struct {
	// Group and Item are empty for the run's own steps.
	Group string `json:"group,omitempty"`
	Item  string `json:"item,omitempty"`
	// Template is the one that the group uses, if it does.
	Template string `json:"template,omitempty"`
	Nodes    []Node `json:"nodes"`
}

// Node is a step in the graph.
type Node struct {
	v1alpha1.StepStatus
	// Label is the last name in its path.
	Label string `json:"label"`
	// Kind is check, ask, effect, group or loop, if it is one of those.
	Kind  string   `json:"kind,omitempty"`
	Needs []string `json:"needs,omitempty"`
	// HasItems says that it is a fan-out or a loop.
	HasItems bool `json:"hasItems,omitempty"`
	// PassedOver counts the items that failed, and that allowFailure or a resume has let the run go on without.
	PassedOver int `json:"passedOver,omitempty"`
	// Reason is that of its pause, or of one inside a group that is paused.
	Reason v1alpha1.Reason `json:"reason,omitempty"`
	// Stale says why its result no longer stands, if it does not.
	Stale string `json:"stale,omitempty"`
}

// focusOn returns the step and the item that a path leads to, or nil. A step in every item leads to the group that has the items.
func (j *Journal) focusOn(path string) (step *graph.Step, item string) {
	if step, item = j.find(path); step != nil && unkeyedGroup(step) != nil {
		return unkeyedGroup(step), ""
	}
	return step, item
}

// levels returns the run's own steps, then those of each group down to a step, and then the step's own if it
// has any. So of a group's items it holds at most one. focus may be nil.
func (j *Journal) levels(focus *graph.Step, item string) []Level {
	if j.Graph() == nil {
		return []Level{{Nodes: []Node{}}}
	}
	innermost := j.Graph().Scope
	if focus != nil && focus.Group != nil && focus.HasItems() == (item != "") {
		innermost = focus.Inside(item)
	} else if focus != nil {
		innermost = focus.Scope
	}
	scopes := slices.Collect(innermost.Outward())
	slices.Reverse(scopes)
	levels, openItem := make([]Level, len(scopes)), map[*graph.Step][]string{}
	for i, scope := range scopes[1:] {
		levels[i+1], openItem[scope.Group] = Level{Group: scope.Group.Name, Item: scope.Item, Template: scope.Group.Group.Template}, []string{scope.Item}
	}
	steps, statuses := j.engine().Steps(func(group *graph.Step) []string { return openItem[group] })
	for i, step := range steps {
		if depth := slices.Index(scopes, step.Scope); depth >= 0 {
			levels[depth].Nodes = append(levels[depth].Nodes, j.nodeOf(step, statuses[i]))
		}
	}
	return levels
}

func (j *Journal) nodeOf(step *graph.Step, status v1alpha1.StepStatus) Node {
	node := Node{StepStatus: status, Label: step.LocalName, Kind: kindOf(step), HasItems: step.HasItems()}
	for _, need := range step.Needs {
		node.Needs = append(node.Needs, need.Name)
	}
	for _, task := range j.State.Step(step.Name).Tasks {
		if result := task.Result; task.ID.Item != "" && task.ID.Role == record.RoleStep && result != nil &&
			(result.Origin.Phase() == v1alpha1.StepFailed || result.Origin == v1alpha1.OriginOmitted) {
			node.PassedOver++
		}
	}
	if i := slices.IndexFunc(j.State.Pauses, func(pause *record.Pause) bool {
		return pause.Step == step.Name || step.Group != nil && status.Phase == v1alpha1.StepPaused && taskpath.Covers(step.Name, pause.Step)
	}); i >= 0 {
		node.Reason = j.State.Pauses[i].Reason
	}
	return node
}

func kindOf(step *graph.Step) string {
	switch {
	case step.Group != nil && step.Group.Loop != nil:
		return "loop"
	case step.Group != nil:
		return "group"
	case step.Check != nil:
		return "check"
	case step.Ask != nil:
		return "ask"
	case step.Effect:
		return "effect"
	default:
		return ""
	}
}

// groupItems returns the items of a group that have begun. One without a result has the reason of a pause
// inside it as its outcome, or else its phase.
func (j *Journal) groupItems(group *graph.Step) (items []Item) {
	depth, outcomes := Depth(group.Name), map[string]string{}
	note := func(step, outcome string) {
		if path, err := taskpath.Parse(step); err == nil && taskpath.Covers(group.Name, step) {
			outcomes[path[depth].Key] = outcome
		}
	}
	for _, attempt := range j.State.Running {
		note(attempt.Task.Step, string(v1alpha1.StepRunning))
	}
	for _, pause := range j.State.Pauses {
		note(pause.Step, string(pause.Reason))
	}
	for _, key := range j.begunItems(group) {
		item := Item{key, string(v1alpha1.StepPending)}
		if result := j.State.Task(record.TaskID{Step: group.Name, Item: key}).Result; result != nil {
			item.Outcome = string(result.Origin.Phase())
		} else if outcomes[key] != "" {
			item.Outcome = outcomes[key]
		}
		if key != "" {
			items = append(items, item)
		}
	}
	return items
}

// pausesOfSteps returns the open pauses that steps have, in the order of the spec.
func (j *Journal) pausesOfSteps() (pauses []PausedStep) {
	for _, pause := range j.State.Pauses {
		if step := j.Graph().Step(pause.Step); step != nil {
			pauses = append(pauses, PausedStep{Pause: pause.ID, Step: step})
		}
	}
	slices.SortStableFunc(pauses, func(a, b PausedStep) int { return graph.Compare(a.Step, b.Step) })
	return pauses
}

// PausedStep is a step and the id of its pause.
type PausedStep struct {
	Pause string
	Step  *graph.Step
}
