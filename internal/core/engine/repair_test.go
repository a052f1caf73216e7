package engine_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"pgregory.net/rapid"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// TestRepair takes random graphs through random failures and edits. At each resume the preview must
// be what then happens, and only an edit's descendants may run again, or what a check sends back. In
// the end the files and outputs must be those of a fresh run of the final spec, and every check must
// have passed on them. A failure prints its seed.
func TestRepair(t *testing.T) {
	t.Run("without checks", rapid.MakeCheck(func(t *rapid.T) { checkRepair(t, false) }))
	t.Run("with checks", rapid.MakeCheck(func(t *rapid.T) { checkRepair(t, true) }))
	t.Run("groups without checks", rapid.MakeCheck(func(t *rapid.T) { checkNestedRepair(t, false) }))
	t.Run("groups with checks", rapid.MakeCheck(func(t *rapid.T) { checkNestedRepair(t, true) }))
}

func checkRepair(t *rapid.T, checks bool) {
	r := &repair{world: newWorld(t), rapid: t, checks: checks, passedOn: map[record.TaskID][]map[string]string{}}
	for range rapid.IntRange(2, 7).Draw(t, "steps") {
		r.addStep(len(r.steps))
	}
	r.apply()
	r.play(true)
	for range rapid.IntRange(1, 4).Draw(t, "rounds") {
		r.round()
	}
	r.seeThrough()

	fresh := &repair{world: newWorld(t), rapid: t, checks: checks, steps: r.steps, passedOn: map[record.TaskID][]map[string]string{}}
	fresh.apply()
	fresh.seeThrough()
	if diff := cmp.Diff(fresh.outcome(), r.outcome()); diff != "" {
		t.Fatalf("the repaired run differs from a fresh one (-fresh +repaired):\n%s\n%s", diff, strings.Join(r.told, "\n"))
	}
	r.checkEvidence()
}

// modelStep is a step that is simple enough to reason about without the engine.
type modelStep struct {
	name    string
	version int
	// needs is nil for every step above.
	needs []string
	// reads is an ancestor whose output it takes, if it has ancestors.
	reads   bool
	items   []string
	skipped bool
	timeout int
	// demands makes it a check. It refuses until the files hold that many marks of a fixer's work.
	demands int
}

type mark struct{ path, step string }

type repair struct {
	*world
	rapid *rapid.T
	steps []modelStep
	named int
	// checks says that steps may be checks.
	checks bool
	// marks holds each mark that a fixer has written.
	marks []mark
	// passedOn holds the files of each pass of each check.
	passedOn map[record.TaskID][]map[string]string
}

func (r *repair) addStep(at int) {
	r.named++
	step := modelStep{
		name: fmt.Sprint("s-", r.named), reads: rapid.Bool().Draw(r.rapid, "reads"), needs: r.drawNeeds(at),
		skipped: rapid.IntRange(0, 9).Draw(r.rapid, "skipped") == 9,
	}
	if rapid.IntRange(0, 3).Draw(r.rapid, "fans out") == 3 {
		step.items = []string{"x", "y"}
	}
	if r.checks && rapid.Bool().Draw(r.rapid, "checks") {
		step.demands = rapid.IntRange(1, 2).Draw(r.rapid, "demands")
	}
	r.steps = slices.Insert(r.steps, at, step)
}

func (r *repair) drawNeeds(at int) []string {
	if rapid.IntRange(0, 2).Draw(r.rapid, "explicit") == 0 {
		return nil
	}
	needs := []string{}
	for _, above := range r.steps[:at] {
		if rapid.Bool().Draw(r.rapid, "needs "+above.name) {
			needs = append(needs, above.name)
		}
	}
	return needs
}

// ancestors returns the sorted ancestors of each step.
func ancestors(steps []modelStep) map[string][]string {
	all := map[string][]string{}
	for i, step := range steps {
		var found []string
		for _, above := range steps[:i] {
			if step.needs == nil || slices.Contains(step.needs, above.name) {
				found = append(append(found, above.name), all[above.name]...)
			}
		}
		all[step.name] = slices.Compact(slices.Sorted(slices.Values(found)))
	}
	return all
}

func (r *repair) apply(resumes ...v1alpha1.Resume) {
	spec := v1alpha1.WorkflowRunSpec{Controls: v1alpha1.Controls{Resume: resumes}}
	spec.Defaults = &v1alpha1.Settings{Image: "base"}
	for _, model := range r.steps {
		step := v1alpha1.Step{Name: model.name, Run: fmt.Sprint(model.name, " version ", model.version), Needs: model.needs}
		step.Timeout = v1alpha1.Duration(fmt.Sprint(model.timeout+1, "h"))
		if before := ancestors(r.steps)[model.name]; model.reads && len(before) > 0 {
			step.With = map[string]string{"BEFORE": "steps." + before[0]}
		}
		if model.items != nil {
			step.ForEach = &v1alpha1.ForEach{Items: apiextensionsv1.JSON{Raw: must(json.Marshal(model.items))}}
		}
		if model.skipped {
			step.When = &apiextensionsv1.JSON{Raw: []byte("false")}
		}
		if fixers := r.fixers(model.name); model.demands > 0 {
			step.Check = &v1alpha1.Check{Fix: fixers[max(0, len(fixers)-1):]}
		}
		spec.Steps = append(spec.Steps, step)
	}
	r.setSpec(must(json.Marshal(spec)))
	r.settle()
	r.checkSettled()
}

// play ends attempts in a random order until none runs.
func (r *repair) play(mayFail bool) {
	for len(r.working()) > 0 {
		r.endOne(mayFail)
	}
	r.checkSettled()
}

// seeThrough resumes and plays, without failures, until the run succeeds.
func (r *repair) seeThrough() {
	for range 50 {
		if r.play(false); r.object.Status.Phase == v1alpha1.PhaseSucceeded {
			return
		}
		r.resume("")
	}
	r.t.Fatalf("the run does not end:\n%s", strings.Join(r.told, "\n"))
}

func (r *repair) step(name string) modelStep {
	if i := slices.IndexFunc(r.steps, func(step modelStep) bool { return step.name == name }); i >= 0 {
		return r.steps[i]
	}
	return modelStep{}
}

// fixers returns the ancestors that could mend what a check finds.
func (r *repair) fixers(check string) []string {
	return slices.DeleteFunc(ancestors(r.steps)[check], func(name string) bool { return r.step(name).demands > 0 || r.step(name).skipped })
}

// own returns those of the files that a step or its ancestors write. A fixer starts from the files
// that its check saw, so with checks there are others, which depend on the run's history.
func (r *repair) own(name string, files map[string]string, itself bool) map[string]string {
	if !r.checks {
		return files
	}
	writers, own := ancestors(r.steps)[name], map[string]string{}
	if itself {
		writers = append(writers, name)
	}
	for _, writer := range writers {
		items := r.step(writer).items
		if items == nil {
			items = []string{""}
		}
		for _, item := range items {
			if path := "of " + (record.TaskID{Step: writer, Item: item}).String(); !r.step(writer).skipped && r.step(writer).demands == 0 {
				own[path] = files[path]
			}
		}
	}
	return own
}

// endOne has a step write a digest of all that it can see, so that any difference in what it is
// given shows in the end.
func (r *repair) endOne(mayFail bool) {
	working := r.working()
	p := working[rapid.IntRange(0, len(working)-1).Draw(r.rapid, "next")]
	task, files := r.taskOf(p), r.files(p.working.Files)
	seen := string(content.Sum(fmt.Append(nil, p.working.Script, p.working.Inputs, task, r.own(task.Step, files, false)))[:8])
	does := doings{Outputs: map[string]string{"seen": seen}, Files: map[string]string{"of " + task.String(): seen}}
	// Removing an ancestor's file is a write that unrelated steps agree on.
	if names := slices.Sorted(maps.Keys(files)); len(names) > 1 && seen[0] < '6' && !r.checks {
		does.Files[names[0]] = "-"
	}
	for _, finding := range p.working.Context.Findings {
		does.Files[finding.ID], r.marks = "mark", append(r.marks, mark{finding.ID, task.Step})
	}
	switch {
	case mayFail && rapid.IntRange(0, 3).Draw(r.rapid, "fails") == 0:
		does.Exit, does.Files["debris"] = 139, seen
	case p.working.Check != nil:
		does.Findings = r.judge(task, files)
	}
	does.Dirty = rapid.Bool().Draw(r.rapid, "dirty")
	r.finish(p, does)
	r.settle()
}

// judge returns the first mark that a check misses, so that each takes a round.
func (r *repair) judge(task record.TaskID, files map[string]string) []protocol.Finding {
	for i := range r.step(task.Step).demands {
		path := fmt.Sprint("mark-", task.Step, "-", i)
		if files[path] == "" && len(r.fixers(task.Step)) > 0 && task.Role == record.RoleStep && r.accepted() {
			return []protocol.Finding{{ID: path, Message: "missing"}}
		}
	}
	r.passedOn[task.As(record.RoleStep)] = append(r.passedOn[task.As(record.RoleStep)], files)
	return nil
}

// checkEvidence checks that each check has passed on files that hold what every step last wrote.
func (r *repair) checkEvidence() {
	final := map[string]string{}
	for _, step := range r.steps {
		maps.Copy(final, r.own(step.name, r.files(r.run.State().Result(step.name).Files), true))
	}
	for task := range r.results() {
		step := r.step(task.Step)
		if step.demands == 0 || step.skipped || (step.items != nil && task.Item == "") {
			continue
		}
		if !slices.ContainsFunc(r.passedOn[task], func(files map[string]string) bool {
			return !slices.ContainsFunc(slices.Collect(maps.Keys(final)), func(path string) bool { return files[path] != final[path] })
		}) {
			r.t.Fatalf("%s never passed on the final files %v:\n%s", task, final, strings.Join(r.told, "\n"))
		}
	}
}

// round edits the spec, resumes, and holds what then happens to the preview and to the model.
func (r *repair) round() {
	before, results := slices.Clone(r.steps), r.results()
	for range rapid.IntRange(0, 2).Draw(r.rapid, "edits") {
		r.edit()
	}
	r.delivered, r.reworked = nil, nil
	r.apply()
	status := r.object.Status
	if len(r.working()) > 0 || status.Plan == nil {
		r.play(true)
		r.checkKept(before, results)
		return
	}
	previewed := r.results()
	for len(r.object.Status.Pauses) > 0 {
		r.resume("")
	}
	r.seeThrough()
	r.checkKept(before, results)
	r.checkPreview(status.Plan, previewed)

	// Leave the run somewhere else for the next round: edited while it moves, or run again in part.
	r.edit()
	r.apply()
	if len(r.object.Status.Pauses) > 0 {
		r.resume(rapid.SampledFrom(append(r.names(), "")).Draw(r.rapid, "from"))
	}
	if len(r.working()) > 0 {
		r.endOne(true)
		r.edit()
		r.apply()
	}
	if r.object.Status.Plan != nil {
		r.resume("")
	}
	r.play(true)
	for r.object.Status.Plan != nil && (r.object.Status.Plan.Requires != "" || !r.accepted()) {
		r.resume("")
		r.play(true)
	}
}

func (r *repair) accepted() bool {
	return string(must(json.Marshal(r.run.State().Workflow))) == string(must(json.Marshal(r.object.Spec.Workflow)))
}

func (r *repair) names() (names []string) {
	for _, step := range r.steps {
		names = append(names, step.name)
	}
	return names
}

func (r *repair) resume(from string) {
	status := r.object.Status
	r.apply(v1alpha1.Resume{Pause: status.Pauses[0].ID, Adopt: status.Plan.Requires == "adopt", From: from, Prefer: r.preferred(status.Pauses[0])})
	if verdict := r.object.Status.Resumes[len(r.object.Status.Resumes)-1]; !verdict.Accepted {
		r.t.Fatalf("a resume that follows the preview was refused: %s\n%s", verdict.Message, strings.Join(r.told, "\n"))
	}
}

// preferred answers the one conflict that the model can make: two unrelated fixers have written a
// mark, and one of them has run again without it.
func (r *repair) preferred(pause v1alpha1.Pause) string {
	for _, a := range r.marks {
		for _, b := range r.marks {
			if a.path == b.path && strings.Contains(pause.Message, fmt.Sprintf("%q (%s and %s)", a.path, a.step, b.step)) && a.step != b.step {
				return a.step
			}
		}
	}
	return ""
}

func (r *repair) edit() {
	r.steps = slices.Clone(r.steps)
	at := rapid.IntRange(0, len(r.steps)-1).Draw(r.rapid, "edited")
	step := &r.steps[at]
	switch rapid.SampledFrom([]string{"script", "timeout", "needs", "when", "item", "fan-out", "insert", "remove"}).Draw(r.rapid, "edit") {
	case "script":
		step.version++
	case "timeout":
		step.timeout++
	case "needs":
		step.needs = r.drawNeeds(at)
	case "when":
		step.skipped = !step.skipped
	case "item":
		r.named++
		step.items = append([]string{fmt.Sprint("i", r.named)}, step.items...)
	case "fan-out":
		step.items = nil
	case "insert":
		r.addStep(at + rapid.IntRange(0, 1).Draw(r.rapid, "below"))
	case "remove":
		if gone := step.name; len(r.steps) > 1 {
			r.steps = slices.Delete(r.steps, at, at+1)
			for i := range r.steps {
				r.steps[i].needs = slices.DeleteFunc(slices.Clone(r.steps[i].needs), func(need string) bool { return need == gone })
			}
		}
	}
}

func (r *repair) results() map[record.TaskID]int64 { return resultsOf(r.run.State()) }

// resultsOf returns the identity of each result.
func resultsOf(state *record.State) map[record.TaskID]int64 {
	results := map[record.TaskID]int64{}
	for _, step := range state.Steps {
		for _, task := range step.Tasks {
			if task.Result != nil && task.ID.Role == record.RoleStep {
				results[task.ID] = task.Result.ID
			}
		}
	}
	return results
}

// checkKept checks that each result stands which the model says the edits did not touch.
func (r *repair) checkKept(before []modelStep, results map[record.TaskID]int64) {
	oldAncestors, newAncestors, now := ancestors(before), ancestors(r.steps), r.results()
	touched := map[string]bool{}
	for _, step := range r.steps {
		i := slices.IndexFunc(before, func(old modelStep) bool { return old.name == step.name })
		if touched[step.name] = i < 0; i < 0 {
			continue
		}
		old := before[i]
		itself := (old.version != step.version && !step.skipped) || old.skipped != step.skipped ||
			(old.items == nil) != (step.items == nil) || !slices.Equal(oldAncestors[step.name], newAncestors[step.name]) ||
			slices.ContainsFunc(newAncestors[step.name], func(name string) bool { return touched[name] })
		touched[step.name] = itself || (!slices.Equal(old.items, step.items) && !step.skipped)
		for task, id := range results {
			untouched := !touched[step.name] || (!itself && slices.Contains(step.items, task.Item))
			if task.Step == step.name && !slices.Contains(r.reworked, step.name) && untouched && (now[task] != id || slices.Contains(r.delivered, task)) {
				r.t.Fatalf("%s lost its result to an edit that does not touch it:\n%s", task, strings.Join(r.told, "\n"))
			}
		}
	}
}

func (r *repair) checkPreview(plan *v1alpha1.Plan, results map[record.TaskID]int64) {
	// No preview can know what a check will send back.
	reworked := func(name string) bool { return slices.Contains(r.reworked, name) }
	happened, now, names := &v1alpha1.Plan{}, r.results(), slices.DeleteFunc(r.names(), reworked)
	for _, name := range names {
		if whole := (record.TaskID{Step: name}); now[whole] == results[whole] {
			happened.Reuse = append(happened.Reuse, name)
			continue
		}
		step := v1alpha1.PlannedStep{Step: name}
		for task, id := range results {
			if task.Step == name && now[task] == id {
				step.ReusedItems++
			} else if task.Step == name {
				step.Again = true
			}
		}
		happened.Run = append(happened.Run, step)
	}
	previewed := &v1alpha1.Plan{Reuse: slices.DeleteFunc(slices.Clone(plan.Reuse), reworked)}
	for _, name := range names {
		if i := slices.IndexFunc(plan.Run, func(step v1alpha1.PlannedStep) bool { return step.Step == name }); i >= 0 {
			previewed.Run = append(previewed.Run, v1alpha1.PlannedStep{Step: name, Again: plan.Run[i].Again, ReusedItems: plan.Run[i].ReusedItems})
		}
	}
	if diff := cmp.Diff(previewed, happened, cmpopts.EquateEmpty()); diff != "" {
		r.t.Fatalf("(-previewed +happened):\n%s\n%s", diff, strings.Join(r.told, "\n"))
	}
	for _, task := range r.delivered {
		if slices.Contains(previewed.Reuse, task.Step) && task.Role == record.RoleStep {
			r.t.Fatalf("%s ran, though the preview reused it", task)
		}
	}
}

// outcome returns the files and outputs of every result.
func (r *repair) outcome() map[string]string {
	if r.object.Status.Phase != v1alpha1.PhaseSucceeded {
		r.t.Fatalf("the run is %s:\n%s", r.object.Status.Phase, strings.Join(r.told, "\n"))
	}
	outcome := map[string]string{}
	for task := range r.results() {
		result := r.run.State().Task(task).Result
		files := r.own(task.Step, r.files(result.Files), task.Item == "")
		outcome[task.String()] = fmt.Sprint(result.Origin, files, result.Outputs, result.Items)
	}
	return outcome
}
