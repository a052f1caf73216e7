package engine_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	gocmp "github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/outline"
)

// nestedRepair is TestRepair for runs with groups, loops and templates. What a run ought to do is worked out by package outline.
type nestedRepair struct {
	*world
	rapid  *rapid.T
	author outline.Author
	checks bool
	// tasks is what the latest spec comes to. The run may still follow an earlier one.
	tasks outline.Tasks
	// refused holds the checks that have refused, which each does once, and spent the effects that have no leave to start.
	refused, spent map[record.TaskID]bool
	passedOn       map[record.TaskID][]map[string]string
}

func checkNestedRepair(t *rapid.T, checks bool) {
	r, names := &nestedRepair{rapid: t, checks: checks, passedOn: map[record.TaskID][]map[string]string{}}, 0
	r.author = outline.Author{Root: &outline.Step{}, Draw: r.draw, Next: func() int { names++; return names }, Fill: r.fill, Nests: true}
	for i := range 1 + r.draw(3) {
		r.author.Insert(r.author.Root, i)
	}
	r.author.Mend()
	r.start(nil)
	for range 1 + r.draw(3) {
		r.round()
	}
	r.seeThrough()
	repaired := r.outcome()
	r.start(nil)
	r.seeThrough()
	if diff := gocmp.Diff(r.outcome(), repaired); diff != "" {
		r.fail("the repaired run differs from a fresh one (-fresh +repaired):\n%s", diff)
	}
}

func (r *nestedRepair) draw(n int) int { return rapid.IntRange(0, n-1).Draw(r.rapid, "") }

func (r *nestedRepair) fail(format string, args ...any) {
	r.t.Fatalf("%s\n%s", fmt.Sprintf(format, args...), strings.Join(r.told, "\n"))
}

func (r *nestedRepair) fill(step outline.Place) {
	producers := step.Producers()
	switch step.Run = "work"; r.draw(10) {
	case 9:
		step.Run, step.Ask = "", &v1alpha1.Ask{Question: "Go on?", Choices: []string{"yes"}}
		return
	case 8:
		step.Effect = true
	case 7:
		step.Run, step.AllowFailure = "broken", !step.MayFail
	case 3, 4, 5, 6:
		if r.checks && len(producers) > 0 && !step.MayFail {
			step.Check = &v1alpha1.Check{Fix: []string{producers[r.draw(len(producers))]}}
		}
	}
	if len(producers) > 0 && r.draw(3) == 2 {
		name := producers[r.draw(len(producers))]
		step.With = map[string]string{name: "steps." + name}
	}
	if r.draw(5) == 4 {
		step.ForEach = &v1alpha1.ForEach{Items: outline.JSON([]string{"x", "y"})}
	}
}

// start makes a new run of the tree as it is now, which is a fork if it has a parent.
func (r *nestedRepair) start(parent *world) {
	w := newWorld(r.rapid)
	if r.refused, r.spent = map[record.TaskID]bool{}, map[record.TaskID]bool{}; r.world != nil {
		w.told = r.told
		w.tell("a new run starts")
	}
	if r.world = w; parent != nil {
		w.parents["parent"], w.object.Spec.Parent = parent, &v1alpha1.Parent{Name: "parent"}
	}
	r.write()
}

// write puts the tree in the run's spec and in the stored templates, and deletes the templates that it does not use.
func (r *nestedRepair) write() {
	r.update(func(spec *v1alpha1.WorkflowRunSpec) {
		spec.Defaults, r.templates = &v1alpha1.Settings{Image: outline.BaseImage}, r.author.Root.Write(&spec.Workflow)
		r.tasks = outline.Read(&spec.Workflow, r.templates).Tasks()
		r.tell("the spec is %s, with the templates %s", must(json.Marshal(spec.Workflow)), must(json.Marshal(r.templates)))
	})
}

func (r *nestedRepair) update(edit func(*v1alpha1.WorkflowRunSpec)) {
	r.object = r.object.DeepCopy()
	r.object.Generation++
	edit(&r.object.Spec)
	r.settle()
	r.checkRestart()
}

func (r *nestedRepair) resume(entry v1alpha1.Resume) {
	r.tell("the resume is %s", must(json.Marshal(entry)))
	maps.DeleteFunc(r.spent, func(task record.TaskID, _ bool) bool {
		return slices.ContainsFunc(entry.Repeat, func(path string) bool { return outline.Covers(path, task.String()) })
	})
	r.update(func(spec *v1alpha1.WorkflowRunSpec) { spec.Resume = []v1alpha1.Resume{entry} })
	if verdict := r.object.Status.VerdictOn(entry.Pause); !verdict.Accepted {
		r.fail("the resume was refused: %s", verdict.Message)
	}
}

// printed returns one of the resumes that a pause prints. It leaves nothing out, discards no more than it must, and does not refresh.
func (r *nestedRepair) printed() v1alpha1.Resume {
	pause := r.object.Status.Pauses[0]
	commands := slices.DeleteFunc(slices.Clone(pause.Commands), func(command v1alpha1.Command) bool {
		entry := command.Resume
		return entry == nil || entry.Abandon || entry.Fresh || entry.KeepFiles || entry.Refresh || entry.From != "" || entry.Import != nil || entry.Skip != nil
	})
	if len(commands) == 0 {
		r.fail("there is no way on from %+v", pause)
	}
	return *commands[r.draw(len(commands))].Resume
}

func (r *nestedRepair) followed() outline.Tasks {
	return outline.Read(r.run.State().Workflow, r.run.State().Pinned.Templates).Tasks()
}

// play ends attempts in a random order until none runs.
func (r *nestedRepair) play(mayFail bool) {
	tasks := r.followed()
	for len(r.working()) > 0 {
		r.endOne(tasks, mayFail)
	}
	// Trying every printed command costs more than all the rest.
	if r.checkRestart(); mayFail {
		r.checkSettled()
	}
	if phase := r.object.Status.Phase; phase != v1alpha1.PhasePaused && phase != v1alpha1.PhaseSucceeded {
		r.fail("the run is %s, and nothing runs", phase)
	} else if held := tasks.Held(r.run.State()); held != nil {
		r.fail("%s waits for a pause that is not before it", held.ID)
	}
}

// seeThrough resumes and plays until the run succeeds.
func (r *nestedRepair) seeThrough() {
	for range 200 {
		if r.play(false); r.object.Status.Phase == v1alpha1.PhaseSucceeded {
			return
		}
		r.resume(r.printed())
	}
	r.fail("the run does not end")
}

func fileOf(task record.TaskID) string { return "of " + strings.ReplaceAll(task.String(), "/", ".") }

// left returns the file that each of these tasks hands on to a step inside some groups.
func (r *nestedRepair) left(tasks outline.Tasks, inside ...*outline.Task) map[string]string {
	files, state := map[string]string{}, r.run.State()
	for _, task := range tasks {
		if result := state.Task(task.ID).Result; result != nil && result.Origin == v1alpha1.OriginRan && task.Check == nil && !task.CutOff(state, inside...) {
			files[fileOf(task.ID)] = result.Outputs["seen"].Text
		}
	}
	return files
}

func holdsAll(files, wanted map[string]string) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Keys(wanted)), func(path string) bool { return files[path] != wanted[path] })
}

func seenBy(task *outline.Task, script, image, value string, before map[string]string) string {
	return string(content.Sum(fmt.Append(nil, task.ID, script, image, value, before))[:8])
}

// endOne has a step write a digest of all that it is given. A fixer starts from the files that its check saw, so
// only without checks must a step have no other files than those of the steps before it.
func (r *nestedRepair) endOne(tasks outline.Tasks, mayFail bool) {
	p := r.working()[r.draw(len(r.working()))]
	id, files, attempt := r.taskOf(p), r.files(p.working.Files), r.run.State().Attempts[p.working.Attempt]
	task, does := tasks.Find(id), doings{Outcome: protocol.Interrupted}
	if !attempt.Superseded && !attempt.Stopping {
		before := r.left(task.Before, task.Around...)
		if !holdsAll(files, before) || (!r.checks && len(files) != len(before)) {
			r.fail("%s has the files %v, and those before it left %v", id, files, before)
		}
		seen := seenBy(task, p.working.Script, task.Image, string(p.working.Inputs[outline.Value]), before)
		does = doings{Outputs: map[string]string{"seen": seen}, Files: map[string]string{fileOf(task.ID): seen}}
		r.work(task, p, &does, mayFail)
	}
	r.finish(p, does)
	r.settle()
}

func (r *nestedRepair) work(task *outline.Task, p *pod, does *doings, mayFail bool) {
	if r.spent[task.ID] {
		r.fail("the effect %s is repeated", task.ID)
	}
	r.spent[task.ID] = task.Effect
	for _, finding := range p.working.Context.Findings {
		does.Files["fix of "+finding.ID] = "done"
	}
	allowed := task.AllowFailure || slices.ContainsFunc(task.Around, func(group *outline.Task) bool { return group.AllowFailure })
	switch {
	case (allowed && strings.HasPrefix(task.Run, "broken")) || (mayFail && !allowed && r.draw(5) == 4):
		does.Exit, does.Files["debris"] = 139, "left"
	case task.Check != nil && !r.refused[task.ID] && r.draw(2) == 1:
		r.refused[task.ID], does.Findings = true, []protocol.Finding{{ID: fmt.Sprint(p.working.Attempt), Message: "wrong"}}
	case task.Check != nil:
		r.passedOn[task.ID] = append(r.passedOn[task.ID], r.files(p.working.Files))
	}
}

// round plays the run some way, and then edits it, forks it or sends it back.
func (r *nestedRepair) round() {
	if r.play(true); r.draw(2) == 0 {
		r.seeThrough()
	}
	before, results := r.tasks, r.results()
	r.reworked = nil
	switch kind := r.draw(5); {
	case kind == 4:
		r.edit()
		r.start(r.world)
		r.checkKept(before, results, true)
	case kind == 3 && len(r.object.Status.Pauses) > 0:
		r.goBack(results)
	default:
		r.edit()
		r.write()
		r.acceptEdit()
		r.checkKept(before, results, false)
	}
}

func (r *nestedRepair) edit() {
	for range 1 + r.draw(2) {
		if r.draw(4) > 0 && r.author.Reshape() != "" {
			continue
		}
		if step, _ := r.author.Pick(func(outline.Place) bool { return true }); step.Run != "" && r.draw(3) > 0 {
			step.Run += " anew"
		} else if step.When == nil {
			step.When = new(outline.JSON(false))
		} else {
			step.When = nil
		}
	}
}

// acceptEdit has the run follow the latest spec and templates, and holds that to the preview.
func (r *nestedRepair) acceptEdit() {
	for name, pinned := range r.run.State().Pinned.Templates {
		if r.templates[name] != nil && string(must(json.Marshal(pinned))) != string(must(json.Marshal(r.templates[name]))) {
			r.refresh()
			return
		}
	}
	if r.accepted() {
		return
	}
	// An edit to a paused step waits for a resume, and work may go on until then.
	if r.play(false); r.accepted() {
		return
	}
	plan, results := r.object.Status.Plan, r.results()
	r.reworked = nil
	r.resume(r.printed())
	r.checkPreview(plan, results)
}

func (r *nestedRepair) accepted() bool {
	return string(must(json.Marshal(r.run.State().Workflow))) == string(must(json.Marshal(r.object.Spec.Workflow)))
}

// refresh needs a pause, and a suspension would not do. So it adds a step that is not valid, and takes it out with the resume.
func (r *nestedRepair) refresh() {
	r.play(false)
	steps := r.object.Spec.Steps
	r.update(func(spec *v1alpha1.WorkflowRunSpec) { spec.Steps = append(spec.Steps, v1alpha1.Step{Name: "invalid"}) })
	r.object.Spec.Steps = steps
	r.resume(v1alpha1.Resume{Pause: r.run.State().RunPause(v1alpha1.ReasonInvalidSpec).ID, Refresh: true, Adopt: true})
}

// goBack resumes from a task that has a result. Just the tasks at that path and those after them must lose theirs.
func (r *nestedRepair) goBack(results map[record.TaskID]int64) {
	entry := r.printed()
	if entry.From = r.author.Path(); entry.Prefer != "" || entry.Choice != "" || entry.Repeat != nil ||
		slices.ContainsFunc(r.tasks, func(task *outline.Task) bool {
			return outline.Covers(entry.From, task.ID.String()) && results[task.ID] == 0
		}) {
		return
	}
	r.resume(entry)
	now := r.results()
	for _, task := range r.tasks {
		if id := results[task.ID]; id != 0 && r.reworked == nil && (now[task.ID] != id) != task.Follows(entry.From) {
			r.fail("after a resume from %s, the result of %s went from %d to %d", entry.From, task.ID, id, now[task.ID])
		}
	}
}

func (r *nestedRepair) results() map[record.TaskID]int64 { return resultsOf(r.run.State()) }

// signatures returns, for each task, a digest of all that its result may depend on.
func signatures(tasks outline.Tasks) map[record.TaskID]content.Digest {
	all := map[record.TaskID]content.Digest{}
	for _, task := range tasks {
		text := fmt.Append(nil, task.ID, task.Run, task.Image, task.Value, task.With, len(task.Reads))
		for _, step := range append(slices.Clone(task.Around), task) {
			text = fmt.Append(text, step.When != nil, step.Chained(), step.AllowFailure, step.Needs, step.Check)
		}
		for _, before := range task.Before {
			text = fmt.Append(text, all[before.ID])
		}
		all[task.ID] = content.Sum(text)
	}
	return all
}

// checkKept checks that each result stands which the edit does not touch. A fork reuses no failure, and nothing after one.
func (r *nestedRepair) checkKept(before outline.Tasks, results map[record.TaskID]int64, forked bool) {
	old, current, now := signatures(before), signatures(r.tasks), r.results()
	broken := func(task *outline.Task) bool { return strings.HasPrefix(task.Run, "broken") }
	for _, task := range r.tasks {
		if id := results[task.ID]; id == 0 || id == now[task.ID] || old[task.ID] != current[task.ID] || r.reworked != nil {
			continue
		}
		if !forked || (!broken(task) && !slices.ContainsFunc(task.Before, broken)) {
			r.fail("%s lost its result to an edit that does not touch it", task.ID)
		}
	}
}

// checkPreview checks that a resume has discarded the results of just the steps that the plan listed.
func (r *nestedRepair) checkPreview(plan *v1alpha1.Plan, results map[record.TaskID]int64) {
	now, kept, lost := r.results(), map[string]int32{}, map[string]bool{}
	for task, id := range results {
		if now[task] != id {
			lost[task.Step] = true
		} else if task.Item != "" {
			kept[task.Step]++
		}
	}
	for _, step := range plan.Run {
		if r.reworked == nil && (step.ReusedItems != kept[step.Step] || now[record.TaskID{Step: step.Step}] == cmp.Or(results[record.TaskID{Step: step.Step}], -1)) {
			r.fail("the preview said %+v, and the step kept %d items or its whole result", step, kept[step.Step])
		}
		delete(lost, step.Step)
	}
	for step := range lost {
		if !slices.Contains(plan.Remove, step) && r.reworked == nil {
			r.fail("%s lost a result, and the preview said %+v", step, plan)
		}
	}
}

// outcome holds a finished run to the latest spec, and returns the outputs of its tasks.
func (r *nestedRepair) outcome() map[string]string {
	state, final := r.run.State(), r.left(r.tasks)
	for _, task := range r.tasks {
		result := state.Task(task.ID).Result
		switch {
		case !task.Done(state):
			r.fail("the run has succeeded without %s", task.ID)
		case result == nil || result.Origin != v1alpha1.OriginRan:
		case result.Outputs["seen"].Text != seenBy(task, task.Run, task.Image, task.Value, r.left(task.Before, task.Around...)):
			r.fail("the result of %s does not follow from the spec", task.ID)
		case task.Check != nil && !r.tasks.Outdone(task, state) &&
			!slices.ContainsFunc(r.passedOn[task.ID], func(files map[string]string) bool { return holdsAll(files, final) }):
			r.fail("%s never passed on the final files", task.ID)
		}
	}
	for _, step := range r.author.Root.Body {
		if !r.checks {
			final[step.Name] = fmt.Sprint(state.Result(step.Name).Origin, r.files(state.Result(step.Name).Files))
		}
	}
	return final
}
