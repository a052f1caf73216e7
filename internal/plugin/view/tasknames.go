package view

import (
	"cmp"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// TaskNamed returns the task at a path, such as test[linux] or sample[s1]/align.
func TaskNamed(name string) record.TaskID {
	path, err := taskpath.Parse(name)
	if err != nil {
		return record.TaskID{Step: name}
	}
	step, item := path.Split()
	return record.TaskID{Step: step, Item: item}
}

func tasksNamedIn(status *Status) map[string]record.TaskID {
	tasks := map[string]record.TaskID{}
	add := func(name string) { tasks[name] = TaskNamed(name) }
	for _, finding := range status.Findings {
		add(finding.Check)
	}
	for _, gap := range status.Gaps {
		add(gap.Check)
	}
	for _, difference := range cmp.Or(status.Lineage, &v1alpha1.Lineage{}).Differences {
		add(difference.Step)
	}
	return tasks
}
