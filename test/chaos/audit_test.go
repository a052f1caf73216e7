//go:build e2e

package chaos

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// audit holds the witness against one run's journals and files.
type audit struct {
	*world
	run        string
	executions []*execution
	// written holds the run's checkpoints, of all its histories.
	written map[*checkpoint]bool
	// journalled holds the executions whose success is in one of those.
	journalled sets.Set[string]
	// cutShort holds the pods that were at work where a restore ended a history.
	cutShort sets.Set[string]
	// failures holds each once, though histories share their beginnings.
	failures sets.Set[string]
}

func (w *world) audit(run string) {
	a := &audit{
		world: w, run: run, executions: w.witness.of(run), written: map[*checkpoint]bool{},
		journalled: sets.New[string](), cutShort: sets.New[string](), failures: sets.New[string](),
	}
	var final *record.State
	histories := w.archive.histories(run, "")
	for _, path := range histories {
		final = a.follow(path)
	}
	a.checkForks(histories)
	a.checkStarts()
	a.checkFinishes()
	if final.Succeeded() {
		w.figures.add("runs that succeeded")
		a.checkEffects()
		a.checkFiles(final)
	} else {
		a.fail("its journal does not end in success")
	}
	for _, failure := range sets.List(a.failures) {
		w.Errorf("%s: %s", run, failure)
	}
}

func (a *audit) fail(format string, args ...any) { a.failures.Insert(fmt.Sprintf(format, args...)) }

func (a *audit) step(name string) *v1alpha1.Step {
	steps := a.driver.spec.Steps
	return &steps[slices.IndexFunc(steps, func(step v1alpha1.Step) bool { return step.Name == name })]
}

func (a *audit) destroyed(pod string) bool {
	_, hit := a.victims.Load(pod)
	return hit || a.cutShort.Has(pod)
}

func nameOf(task record.TaskID) string { return strings.TrimSuffix(task.Step+"."+task.Item, ".") }

func (c *checkpoint) has(matches func(record.Event) bool) bool {
	return slices.ContainsFunc(c.commit.Events, matches)
}

// checkForks demands that a run forgets a start only by a resume out of quarantine.
func (a *audit) checkForks(histories [][]*checkpoint) {
	for i := 1; i < len(histories); i++ {
		lost, kept := histories[i-1], histories[i]
		for lost[0] == kept[0] {
			lost, kept = lost[1:], kept[1:]
		}
		forgets := slices.ContainsFunc(lost, func(c *checkpoint) bool { return c.has(func(e record.Event) bool { return e.Started != nil }) })
		if forgets && !kept[0].has(func(e record.Event) bool { return e.Salvaged != nil }) {
			a.fail("second start: it lost checkpoints %d to %d, and went on without a quarantine", lost[0].Sequence, lost[len(lost)-1].Sequence)
		}
	}
}

// checkStarts demands a journalled start for each real one, and that no two of a task ran at once.
func (a *audit) checkStarts() {
	type place struct{ task, pod string }
	starts := map[place]int{}
	for c := range a.written {
		for _, event := range c.commit.Events {
			if started := event.Started; started != nil && started.Task.Role == record.RoleStep {
				starts[place{nameOf(started.Task), started.Runner.Pod}]++
			} else if judged := event.Judged; judged != nil && judged.Reason == v1alpha1.ReasonAccepted {
				a.figures.add("resumes of " + string(a.driver.given[judged.Entry.Note].Reason))
			}
		}
	}
	latest := map[string]*execution{}
	for _, e := range a.executions {
		a.figures.add("commands that started")
		if starts[place{e.task, e.pod}]--; starts[place{e.task, e.pod}] < 0 {
			a.fail("second start: no checkpoint has the start of %s in the pod %s", e.task, e.pod)
		}
		if before := latest[e.task]; before != nil && before.last > e.first {
			a.fail("second start: %s ran in the pods %s and %s at once", e.task, before.pod, e.pod)
		}
		latest[e.task] = e
	}
}

// checkFinishes demands a journalled success for each real one, unless its pod was taken before it could report.
func (a *audit) checkFinishes() {
	for _, e := range a.executions {
		switch {
		case !e.finished:
		case a.journalled.Has(e.id):
			a.figures.add("commands that finished and were journalled")
		case a.destroyed(e.pod):
			a.figures.add("commands that finished, and lost their pod before they could report")
		default:
			a.fail("lost result: %s finished in the pod %s, and no checkpoint says so", e.task, e.pod)
		}
	}
}

func (a *audit) checkEffects() {
	for _, step := range a.driver.spec.Steps {
		count := 0
		for _, e := range a.executions {
			if e.task == step.Name && e.affected {
				count++
				a.figures.add("effects that happened")
			}
		}
		if step.Effect && count != 1 {
			a.fail("the effect %s happened %d times", step.Name, count)
		}
	}
}

// producers holds the tasks that leave files, those whose files each must have seen, and how many rounds it works.
var producers = []struct {
	task   record.TaskID
	after  []string
	rounds int
}{
	{record.TaskID{Step: "prepare"}, nil, 1},
	{record.TaskID{Step: "shard", Item: "a"}, []string{"prepare"}, 1},
	{record.TaskID{Step: "shard", Item: "b"}, []string{"prepare"}, 1},
	{record.TaskID{Step: "shard", Item: "c"}, []string{"prepare"}, 1},
	{record.TaskID{Step: "shard", Item: "d"}, []string{"prepare"}, 1},
	{record.TaskID{Step: "flaky"}, []string{"prepare"}, 1},
	{record.TaskID{Step: "implement"}, []string{"prepare", "shard", "flaky"}, 2},
	{record.TaskID{Step: "report"}, []string{"prepare", "shard", "flaky", "implement"}, 1},
}

// checkFiles demands that the final files are those of a run that no fault had touched.
func (a *audit) checkFiles(final *record.State) {
	dir := a.TempDir()
	for _, command := range [][]string{{"verify", a.run}, {"cp", a.run, "report", dir}} {
		if _, err := execute("kubectl-reprise", append(command, "--namespace", a.namespace)...); err != nil {
			a.fail("lost result: %v", err)
			return
		}
	}
	traces := map[string][]string{}
	for _, producer := range producers {
		name := nameOf(producer.task)
		trace, _ := os.ReadFile(filepath.Join(dir, "trace", name))
		data, _ := os.ReadFile(filepath.Join(dir, "data", name))
		ids, result := strings.Fields(string(trace)), final.Task(producer.task).Result.Outputs["id"].Text
		i := slices.IndexFunc(a.executions, func(e *execution) bool { return e.id == result && e.task == name })
		if i < 0 || len(ids) != producer.rounds || ids[len(ids)-1] != result || a.executions[i].sum != string(content.Sum(data)) {
			a.fail("lost result: the files of %s, traced to %v, are not what its result %s made", name, ids, result)
			continue
		}
		expected := sets.New(ids[:len(ids)-1]...)
		for _, step := range producer.after {
			expected.Insert(traces[step]...)
		}
		if saw := a.executions[i].saw; !expected.Equal(sets.New(saw...)) {
			a.fail("lost result: %s began on the files of %v, and not of %v", name, saw, sets.List(expected))
		}
		traces[producer.task.Step] = append(traces[producer.task.Step], ids...)
	}
}
