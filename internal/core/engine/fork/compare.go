package fork

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Compare returns where the results of a reproduction differ from its parent's.
func Compare(v *run.View) (compared *record.Compared, failure error) {
	compared = &record.Compared{}
	for _, id := range tasksToCompare(v) {
		original, result := v.State.OriginalWork(id), v.State.Work(id)
		difference, err := Differ(id, original, result, func() (facts.Difference, error) {
			return v.Facts.Diverge(facts.Divergence{FromA: original.Input, ToA: original.Files, FromB: result.Input, ToB: result.Files})
		})
		if failure = cmp.Or(failure, err); difference != nil {
			compared.Differences = append(compared.Differences, *difference)
		}
	}
	return compared, failure
}

// tasksToCompare returns the tasks that have a result in a reproduction or in its parent.
func tasksToCompare(v *run.View) (ids []record.TaskID) {
	for step := range v.Steps(v.Accepted) {
		ids = append(ids, v.State.TasksOf(step.Name, func(task *record.Task) bool { return task.ID.Role == record.RoleStep && task.Result != nil })...)
	}
	for _, original := range v.State.Fork.Inherited {
		if v.State.Task(original.Task).Result == nil {
			ids = append(ids, original.Task)
		}
	}
	return ids
}

// Differ returns how two results of a task differ, or nil if they do not. Either may be nil. diverge compares
// their files, and is called only if that can tell something.
func Differ(id record.TaskID, a, b *record.Result, diverge func() (facts.Difference, error)) (*v1alpha1.Difference, error) {
	difference := &v1alpha1.Difference{Step: id.String()}
	if outcomeOf(a) != outcomeOf(b) {
		difference.Outcome = outcomeOf(a) + ", then " + outcomeOf(b)
	}
	if a != nil && b != nil {
		difference.Outputs = differentOutputs(a.Outputs, b.Outputs)
		// The files of a fan-out as a whole differ only where those of its items do.
		gathered := len(a.Items) > 0 && len(b.Items) > 0
		if !gathered && a.Files != b.Files && (a.Input != a.Files || b.Input != b.Files) {
			paths, err := diverge()
			if err != nil {
				return nil, err
			}
			difference.Paths, difference.PathCount = paths.Paths, int32(paths.Count)
		}
	}
	if difference.Outcome == "" && len(difference.Outputs) == 0 && difference.PathCount == 0 {
		return nil, nil
	}
	return difference, nil
}

func differentOutputs(a, b map[string]content.Value) (names []string) {
	for _, name := range sets.List(sets.KeySet(a).Union(sets.KeySet(b))) {
		one, inA := a[name]
		if other, inB := b[name]; (inA != inB || one.Ref() != other.Ref()) && len(names) < phrase.MaxNames {
			names = append(names, phrase.Excerpt(name, phrase.MaxCause/4))
		}
	}
	return names
}

func outcomeOf(result *record.Result) string {
	if result == nil {
		return "no result"
	}
	return strings.ToLower(string(result.Origin.Phase()))
}
