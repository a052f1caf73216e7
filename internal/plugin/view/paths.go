package view

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// Graph returns the graph that the run follows, or nil if it has accepted no spec.
func (j *Journal) Graph() *graph.Graph { return j.engine().Accepted() }

// find returns the step that a path ends in, or nil, and the key of its item if the path names one.
func (j *Journal) find(text string) (step *graph.Step, item string) {
	path, err := taskpath.Parse(text)
	if err != nil || j.Graph() == nil {
		return nil, ""
	}
	return j.Graph().Find(path)
}

// checkStep reports a path at which the run does not have and never had a step.
func (j *Journal) checkStep(path string) error {
	if step, _ := j.find(path); step != nil || j.State.Workflow == nil || j.State.Steps[path] != nil {
		return nil
	}
	return BadRequest("run %s has no step %q", j.chain.Run.Name, path)
}

// CheckPath reports a run that is not there, or a path at which it has no step. The path may be empty.
func (s Source) CheckPath(ctx context.Context, key types.NamespacedName, path string) error {
	if path == "" {
		_, err := s.Get(ctx, key)
		return err
	}
	j, err := s.Journal(ctx, key)
	if err != nil {
		return err
	}
	return j.checkStep(path)
}

// unkeyedGroup returns the outermost group with items around a step of which its path names no item, or nil.
// The step then stands for the same step in every item.
func unkeyedGroup(step *graph.Step) (group *graph.Step) {
	for scope := range step.Scope.Outward() {
		if scope.Group != nil && scope.Group.HasItems() && scope.Item == "" {
			group = scope.Group
		}
	}
	return group
}

// begunItems returns the items of a group that have begun: in the order of its list once it has finished, and
// until then in the order in which they began.
func (j *Journal) begunItems(group *graph.Step) []string {
	if result := j.State.Result(group.Name); result != nil {
		return result.Items
	}
	return j.State.EnteredItems(group)
}

// tasks returns those of the run's steps and items, in the order of its spec.
func (j *Journal) tasks() (tasks []*record.Task) {
	for step := range j.Graph().Walk(j.begunItems) {
		own := slices.DeleteFunc(slices.Clone(j.State.Step(step.Name).Tasks), func(task *record.Task) bool { return task.ID.Role != record.RoleStep })
		slices.SortFunc(own, func(a, b *record.Task) int { return strings.Compare(a.ID.Item, b.ID.Item) })
		tasks = append(tasks, own...)
	}
	return tasks
}

// definitionOf returns a path without its keys, and how many groups lie around its step.
func definitionOf(text string) (definition string, depth int) {
	path, err := taskpath.Parse(text)
	if err != nil {
		return text, 0
	}
	return path.Definition().String(), len(path) - 1
}

// Depth returns how many groups lie around the step at a path.
func Depth(path string) int {
	_, depth := definitionOf(path)
	return depth
}

// StepsAt returns the status of every step at or inside a path, in the items that have begun.
func (s Source) StepsAt(ctx context.Context, key types.NamespacedName, path string) ([]v1alpha1.StepStatus, error) {
	j, err := s.Journal(ctx, key)
	if err != nil {
		return nil, err
	} else if err := j.checkStep(path); err != nil {
		return nil, err
	}
	_, steps := j.engine().Steps(j.begunItems)
	steps = slices.DeleteFunc(steps, func(step v1alpha1.StepStatus) bool { return !taskpath.Covers(path, step.Name) })
	if len(steps) == 0 {
		return nil, BadRequest("no step at %s has begun", path)
	}
	return steps, nil
}

// Paths returns the paths of a run's steps, for a user who has typed a prefix. It has those of a group's
// items only once the prefix has the bracket.
func (s Source) Paths(ctx context.Context, key types.NamespacedName, prefix string) (paths []string, _ error) {
	j, err := s.Journal(ctx, key)
	if err != nil || j.Graph() == nil {
		return nil, err
	}
	for step := range j.Graph().Walk(func(group *graph.Step) []string {
		if strings.HasPrefix(prefix, group.Name+"[") {
			return j.begunItems(group)
		}
		return []string{""}
	}) {
		if paths = append(paths, step.Name); strings.HasPrefix(prefix, step.Name+"[") {
			for _, task := range j.State.Step(step.Name).Tasks {
				if task.ID.Item != "" && task.ID.Role == itemRole(step) {
					paths = append(paths, taskpath.Item(step.Name, task.ID.Item))
				}
			}
		}
	}
	return paths, nil
}

// itemRole returns the role of the task that each of a step's items has from its start.
func itemRole(step *graph.Step) record.Role {
	if step.Group != nil {
		return record.RoleInput
	}
	return record.RoleStep
}

// ItemTask is the task of a step in one item.
type ItemTask struct {
	Task record.TaskID
	// Keys holds those that the step's path left open, outermost first.
	Keys []string
}

// ItemsAt returns the tasks that a path stands for in all items that have begun.
func (j *Journal) ItemsAt(id record.TaskID) (items []ItemTask, _ error) {
	if err := j.checkStep(id.Step); err != nil {
		return nil, err
	}
	step, _ := j.find(id.Step)
	wanted, err := taskpath.Parse(id.String())
	if err != nil || step == nil || (unkeyedGroup(step) == nil && (!step.HasItems() || id.Item != "")) {
		return nil, BadRequest("%s is neither a fan-out nor a step in every item of one", id)
	}
	for _, task := range j.tasks() {
		path, err := taskpath.Parse(task.ID.String())
		if err != nil || len(path) != len(wanted) || !wanted.Covers(path) || step.HasItems() == (task.ID.Item == "") {
			continue
		}
		item := ItemTask{Task: task.ID}
		for i, segment := range path {
			if segment.Key != wanted[i].Key {
				item.Keys = append(item.Keys, segment.Key)
			}
		}
		items = append(items, item)
	}
	if len(items) == 0 {
		return nil, BadRequest("no item of %s has begun", id)
	}
	return items, nil
}
