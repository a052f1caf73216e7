package outline

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// The expressions that an Author writes are so few that they can be evaluated without CEL.
const (
	parameterVariable = "inputs." + Parameter
	constant          = "run.namespace"
	defaultArgument   = "default"
	untilPrefix       = "pass >= "
	imagePrefix       = "'image-' + "
	stepImage         = "image"
	groupImage        = "defaults.image"
	// BaseImage is the image of a step that no set reaches.
	BaseImage = "base"
)

func until(passes int) string { return fmt.Sprint(untilPrefix, passes) }

func asText(variable string) string { return "string(" + variable + ")" }

func variableIn(expression string) string {
	_, variable, _ := strings.Cut(strings.TrimSuffix(expression, ")"), "string(")
	return variable
}

// items returns the keys of a step's items or passes, or one empty key.
func (s *Step) items() (keys []string) {
	switch {
	case s.ForEach != nil:
		return decode[[]string](s.ForEach.Items)[0]
	case s.Loop != nil:
		passes, _ := strconv.Atoi(strings.TrimPrefix(s.Loop.Until, untilPrefix))
		for pass := range passes {
			keys = append(keys, strconv.Itoa(pass+1))
		}
		return keys
	default:
		return []string{""}
	}
}

// Chained reports whether each item of the step starts on the files of the one before.
func (s *Step) Chained() bool { return s.Loop != nil || (s.ForEach != nil && s.ForEach.Sequential) }

// Task is a step or one of its items, at one path.
type Task struct {
	*Step
	ID record.TaskID
	// Around holds the items of the groups around it, the outermost first.
	Around []*Task
	// Before holds the tasks that come before it, and Reads those whose outputs it takes. Neither holds groups.
	Before, Reads Tasks
	// Image is what it runs in, and Value what it gets in that variable.
	Image, Value string
}

// Tasks is a list of tasks.
type Tasks []*Task

// surroundings is what the steps of one item inherit.
type surroundings struct {
	prefix, image string
	around        []*Task
	before        Tasks
	variables     map[string]string
	// shown holds, for each step that can be named, the tasks whose outputs are in its value.
	shown map[string]Tasks
}

// Tasks returns all that a run comes to if no step is skipped or fails. It leaves the groups out.
func (s *Step) Tasks() Tasks {
	tasks, _ := s.expandBody(surroundings{image: BaseImage, variables: map[string]string{constant: "ns"}, shown: map[string]Tasks{}})
	return tasks
}

func (s *Step) expandBody(outer surroundings) (tasks, shown Tasks) {
	outer.shown = maps.Clone(outer.shown)
	of := map[*Step]Tasks{}
	for i, step := range s.Body {
		at := outer
		for _, ancestor := range s.ancestors(i) {
			at.before = slices.Concat(at.before, of[ancestor])
		}
		shown = nil
		for _, item := range step.items() {
			own, ownShown := step.expandItem(item, at)
			if of[step], shown = append(of[step], own...), append(shown, ownShown...); step.Chained() {
				at.before = slices.Concat(at.before, own)
			}
		}
		tasks, outer.shown[step.Name] = append(tasks, of[step]...), shown
	}
	return tasks, shown
}

func (s *Step) expandItem(item string, at surroundings) (tasks, shown Tasks) {
	if at.variables = maps.Clone(at.variables); s.ForEach != nil {
		at.variables["item"] = item
	} else if s.Loop != nil {
		at.variables["pass"] = item
	}
	for _, expression := range s.Set {
		at.image = "image-" + at.variables[variableIn(expression)]
	}
	task := &Task{
		Step: s, ID: record.TaskID{Step: at.prefix + s.Name, Item: item}, Around: at.around, Before: at.before,
		Image: at.image, Value: at.variables[variableIn(s.With[Value])],
	}
	if !s.IsGroup() {
		for name := range s.With {
			task.Reads = append(task.Reads, at.shown[name]...)
		}
		return Tasks{task}, Tasks{task}
	}
	if given, isGiven := s.With[Parameter]; isGiven {
		at.variables[parameterVariable] = at.variables[variableIn(given)]
	} else if s.Uses != "" {
		at.variables[parameterVariable] = defaultArgument
	}
	at.prefix, at.around = task.ID.String()+"/", append(slices.Clone(at.around), task)
	return s.expandBody(at)
}

// Find returns the task with an id in any role, or nil.
func (all Tasks) Find(id record.TaskID) *Task {
	if i := slices.IndexFunc(all, func(t *Task) bool { return t.ID == id.As(record.RoleStep) }); i >= 0 {
		return all[i]
	}
	return nil
}

var keys = regexp.MustCompile(`\[[^]]*]`)

// Definition returns a path without its keys.
func Definition(path string) string { return keys.ReplaceAllString(path, "") }

// Covers reports whether a path is outer or lies inside it. Where outer has no key, it stands for every item.
func Covers(outer, path string) bool {
	wanted, segments := strings.Split(outer, "/"), strings.Split(path, "/")
	return len(wanted) <= len(segments) && slices.EqualFunc(wanted, segments[:len(wanted)], func(want, segment string) bool {
		return segment == want || strings.HasPrefix(segment, want+"[")
	})
}

// Follows reports whether a task is at a path, or comes after one that is.
func (t *Task) Follows(path string) bool {
	return Covers(path, t.ID.String()) || slices.ContainsFunc(t.Before, func(before *Task) bool { return Covers(path, before.ID.String()) })
}

// CutOff reports whether a group around the task has been skipped or has failed, so that the task need
// not run and its work goes no further. The groups in except do not count.
func (t *Task) CutOff(state *record.State, except ...*Task) bool {
	return slices.ContainsFunc(t.Around, func(group *Task) bool {
		item, whole := state.Task(group.ID).Result, state.Result(group.ID.Step)
		if item != nil {
			return item.Origin != v1alpha1.OriginRan && !slices.Contains(except, group)
		}
		return whole != nil && (whole.Origin == v1alpha1.OriginSkipped || (whole.Origin == v1alpha1.OriginFailed && group.Loop != nil))
	})
}

// Done reports whether nothing is left to do for a task.
func (t *Task) Done(state *record.State) bool {
	whole := state.Result(t.ID.Step)
	return state.Task(t.ID).Result != nil || (whole != nil && whole.Origin == v1alpha1.OriginSkipped) || t.CutOff(state)
}

// Held returns a task of a paused run that waits although it has no pause and all before it are done, or nil.
// It says nothing if the run has any other pause than a failure or a question, since those may hold more.
func (all Tasks) Held(state *record.State) *Task {
	for _, pause := range state.Pauses {
		if (pause.Reason != v1alpha1.ReasonStepFailed && pause.Reason != v1alpha1.ReasonDecisionRequired) ||
			!slices.ContainsFunc(all, func(t *Task) bool { return t.ID.Step == pause.Step && t.Check == nil && t.Requires == nil }) {
			return nil
		}
	}
	// A fan-out keeps its pause until a resume, even if an edit has removed the item that failed.
	unfinished := func(t *Task) bool { return !t.Done(state) || state.StepPause(t.ID.Step) != nil }
	for _, t := range all {
		limited := slices.ContainsFunc(t.Around, func(group *Task) bool { return group.ForEach != nil && group.ForEach.MaxFailures > 0 })
		if !limited && !t.Done(state) && state.StepPause(t.ID.Step) == nil && !slices.ContainsFunc(t.Before, unfinished) {
			return t
		}
	}
	return nil
}

// Outdone reports whether a check has been run again by a later pass or sequential item, whose verdict takes its place.
func (all Tasks) Outdone(check *Task, state *record.State) bool {
	return slices.ContainsFunc(all, func(later *Task) bool {
		return later.Step == check.Step && later.ID.Step != check.ID.Step && slices.Contains(later.Before, check) && state.Task(later.ID).Result != nil
	})
}
