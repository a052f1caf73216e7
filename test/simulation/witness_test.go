package simulation

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/outline"
)

// witness holds what runners have really done for one run, beside what its stored journal says.
type witness struct {
	state  *record.State
	starts map[protocol.AttemptID]*start
	// tries counts a task's commands since something other than a retry policy allowed one.
	tries map[record.TaskID]*int
	// spent holds the effects that have begun and have no leave to begin again, and happened those that took place.
	spent, happened map[record.TaskID]bool
	// judged holds the entries that have a verdict, and pauses each id with whether it was answered.
	judged, pauses map[string]bool
	answers        answers
	// mixed says that a fix round or a fork may have given steps the files of others than their ancestors.
	mixed, keptFiles bool
	// confirmedAs holds the name under which each confirmed effect ran. Its file has that name, even if an edit has moved the step since.
	confirmedAs map[record.TaskID]record.TaskID
	// keptAfter holds the files that a shell has kept last after each attempt.
	keptAfter map[protocol.AttemptID]*content.Ref
	// driftAcceptedAt is the position at which a person last accepted drift.
	driftAcceptedAt int64
	// outlined holds the tasks of the workflow outlinedFrom.
	outlined     outline.Tasks
	outlinedFrom *v1alpha1.Workflow
}

// start is an attempt in the journal, what it ought to see, and what its runner made of it.
type start struct {
	task record.TaskID
	// step is nil for an anchor or a hook.
	step *outline.Task
	// sees holds the token of each task before it, by the name of its file.
	sees  map[string]string
	tries *int
	begun bool
	// resumedIn is the generation that brought the latest resume before it.
	resumedIn int
	// owner is the UID of the run then.
	owner types.UID
	// overtaken says that a resume allowed a repeat of this effect before its runner had begun it.
	overtaken bool
	given     *protocol.Assignment
	report    *protocol.Report
	// scope is its run's cache scope, and savedBefore holds its ancestors that had saved the cache or were saving it.
	scope       string
	savedBefore []*start
	// hasSecret says that it or an ancestor has the Secret.
	hasSecret bool
}

func newWitness() witness {
	return witness{
		answers: answers{}, keptAfter: map[protocol.AttemptID]*content.Ref{}, confirmedAs: map[record.TaskID]record.TaskID{},
		state: record.NewState(), starts: map[protocol.AttemptID]*start{}, tries: map[record.TaskID]*int{},
		spent: map[record.TaskID]bool{}, happened: map[record.TaskID]bool{}, judged: map[string]bool{}, pauses: map[string]bool{},
	}
}

// tasks returns those of the workflow that the run follows.
func (r *run) tasks() outline.Tasks {
	if r.outlinedFrom != r.state.Workflow {
		r.outlined, r.outlinedFrom = outline.Read(r.state.Workflow, r.state.Pinned.Templates).Tasks(), r.state.Workflow
	}
	return r.outlined
}

// tokens returns, by the name of its file, each token that these tasks hand on to a step inside some groups.
func (r *run) tokens(tasks outline.Tasks, inside ...*outline.Task) map[string]string {
	tokens := map[string]string{}
	for _, task := range tasks {
		if token := tokenIn(r.state.Task(task.ID)); token != "" && task.Check == nil && !task.CutOff(r.state, inside...) {
			tokens[fileOf(tokenFile, task.ID)] = token
		}
	}
	return tokens
}

func tokenIn(task *record.Task) string {
	if task.ID.Role != record.RoleStep || task.Result == nil || (task.Result.Origin != v1alpha1.OriginRan && task.Result.Memo == nil) {
		return ""
	}
	return task.Result.Outputs[tokenOutput].Text
}

// witnessStart checks a command that is about to begin.
func (w *world) witnessStart(p *pod, assignment *protocol.Assignment) *start {
	r, title := p.of, assignment.Title
	s := r.starts[assignment.Attempt]
	require(s != nil && r.state.Attempts[assignment.Attempt].Runner.UID == p.object.UID, "second start: %s begins, and the journal does not say so", title)
	require(!s.begun, "second start: %s begins twice", title)
	w.checkShell(r, s, assignment)
	if s.begun = true; s.task.Role != record.RoleStep {
		return s
	}
	require(!r.erased, "second start: %s begins while its run is being cleaned", title)
	value := string(assignment.Inputs[outline.Value])
	require(r.ownImage(p.image()) == r.ownImage(s.step.Image) && value == s.step.Value, "wrong value: %s runs in %s with %q", title, p.image(), value)
	w.checkMadeAhead(p, assignment)
	w.checkOneRun(p, assignment)
	checkConfigRead(p, s, r.state.Attempts[assignment.Attempt].Config)
	allowed := 1
	if retry := s.step.Retry; retry != nil {
		allowed = int(retry.Attempts + *retry.Interruptions)
	}
	*s.tries++
	require(*s.tries <= allowed, "second start: nothing allows %s", title)
	for _, other := range w.pods {
		require(other.of != r || other.command == nil || other.command.tries != s.tries, "second start: %s begins while an earlier attempt runs", title)
	}
	if s.step.Effect && !s.overtaken {
		require(!r.spent[s.task] && !r.state.Reproducing(), "second start: the effect %s is repeated", title)
		if _, again := r.spent[s.task]; again {
			w.count("effect repeated", title)
		}
		r.spent[s.task] = true
	}
	w.checkAgent(r, s, assignment)
	r.checkView(s, assignment, w.blobsOf(r).files(assignment.Files))
	return s
}

// checkView checks that a step is given what its ancestors left, and nothing that they did not.
func (r *run) checkView(s *start, assignment *protocol.Assignment, files map[string]string) {
	require(holdsAll(files, s.sees), "wrong files: %s lacks some of %v: %v", assignment.Title, s.sees, files)
	values := bytes.Join(slices.Collect(maps.Values(assignment.Inputs)), nil)
	for _, read := range s.step.Reads {
		require(bytes.Contains(values, []byte(s.sees[fileOf(tokenFile, read.ID)])), "wrong value: %s lacks the output of %s: %s", assignment.Title, read.ID, values)
	}
	for path := range files {
		own := r.keptFiles && strings.HasPrefix(path, fileOf(tokenFile, record.TaskID{Step: s.task.Step}))
		before := slices.ContainsFunc(s.step.Before, func(task *outline.Task) bool {
			ranAs, confirmed := r.confirmedAs[task.ID]
			return fileOf(tokenFile, task.ID) == path || (confirmed && fileOf(tokenFile, ranAs) == path)
		})
		require(!strings.HasPrefix(path, tokenFile) || r.mixed || before || own, "wrong files: %s sees the file %s", assignment.Title, path)
		require(path != debrisFile || r.keptFiles, "wrong files: %s sees what a failed attempt left", assignment.Title)
	}
}

// witnessReceipt checks a report that its runner has been told it can forget.
func (r *run) witnessReceipt(report *protocol.Report) {
	attempt := r.state.Attempts[report.Attempt]
	require(attempt != nil, "second start: attempt %d was handed out, and the journal does not say so", report.Attempt)
	require(attempt.End != nil && (attempt.End.MayLive || attempt.End.Duration == report.Duration),
		"lost result: the report of %s (%d) was taken, and the journal has %+v", attempt.Task, attempt.ID, attempt.End)
}

// witnessCheckpoint follows the journal, and holds each event to what was done and asked for.
func (w *world) witnessCheckpoint(r *run, checkpoint *v1alpha1.RunCheckpoint) {
	require(!r.damaged, "doubt: %s is written to a damaged chain", checkpoint.Name)
	w.counts["checkpoint"]++
	// A journal's id is random, and stands in messages that quote the store.
	w.journalled.Write([]byte(strings.ReplaceAll(checkpoint.Spec.Events, checkpoint.Spec.Journal, "")))
	var commit record.Commit
	must(0, json.Unmarshal([]byte(checkpoint.Spec.Events), &commit))
	var resume *v1alpha1.Resume
	before := r.results()
	for _, event := range commit.Events {
		switch {
		case event.Judged != nil:
			if r.witnessVerdict(event.Judged); event.Judged.Accepted() {
				resume = &event.Judged.Entry
				w.countOptions(*resume)
			}
		case event.Started != nil:
			done := event.Started.Task.Role == record.RoleStep && r.state.Task(event.Started.Task).Result != nil
			require(!done, "second start: %s has a result, and starts again", event.Started.Task)
		case event.Resolved != nil && event.Resolved.Origin == v1alpha1.OriginConfirmed:
			if attempt := r.state.Task(event.Resolved.Task).PossibleEffect; attempt != nil {
				r.confirmedAs[event.Resolved.Task] = attempt.Task
			}
		case event.Accepted != nil:
			w.checkPinned(r, event.Accepted, commit)
		case event.Invalidated != nil:
			r.witnessDiscard(event.Invalidated, resume, commit)
		case event.Refused != nil && (event.Refused.Attempt != 0 || r.state.Reproducing()):
			clear(r.previews) // none could know of a check's later refusal, or of one that a reproduction replays
		}
		w.witnessGates(r, event)
		w.witnessShell(r, event)
		must(0, r.state.Apply(event, commit.Time))
		w.witnessEvent(r, event)
	}
	if resume != nil {
		w.checkPreview(r, *resume, before, commit)
		if !resume.Abandon {
			w.checkConfigKept(r, before)
		}
	}
}

func (w *world) witnessEvent(r *run, event record.Event) {
	switch change := event.Change().(type) {
	case *record.Started:
		s := &start{task: change.Task, resumedIn: r.resumedIn, owner: r.state.Owner}
		if r.tries[s.task] == nil {
			r.tries[s.task] = new(0)
		}
		if s.tries = r.tries[s.task]; r.state.Workflow != nil {
			s.step = r.tasks().Find(s.task)
		}
		if s.step != nil {
			s.sees = r.tokens(s.step.Before, s.step.Around...)
			w.countNesting(s)
		}
		require(s.step != nil || s.task.Role != record.RoleStep, "second start: %s starts, and the spec has no such task", s.task)
		r.witnessCaches(s)
		r.starts[protocol.AttemptID(r.state.Position)] = s
	case *record.Judged:
		if change.Reason == v1alpha1.ReasonAccepted && r.object != nil && r.object.UID == r.state.Owner {
			r.resumedIn = r.generationOf(change.Entry.Pause)
		}
	case *record.CachesSaved:
		w.countCacheSave(r, change)
	case *record.Ended:
		w.witnessEnd(r, change)
	case *record.Stopping:
		delete(r.tries, r.starts[change.Attempt].task)
	case *record.Paused:
		r.notePause(change.ID)
		w.counts["pause "+string(change.Reason)]++
	case *record.Resolved:
		if w.counts["result "+string(change.Origin)]++; change.Memo != nil {
			w.witnessHit(r, change)
		}
	case *record.SentBack:
		r.mixed = true
		w.countRound(r, change)
	case *record.Forked:
		r.mixed, r.keptFiles = r.mixed || w.runs[0].mixed, w.runs[0].keptFiles
		w.counts["fork "+string(change.Mode)]++
	case *record.Finished:
		if change.Phase == v1alpha1.PhaseSucceeded {
			w.checkIntact(r)
			require(len(r.state.SavingCaches) == 0, "wrong cache: the run succeeds while a cache is being saved")
		}
	case *record.Salvaged:
		w.counts["chain salvaged"]++
	case *record.RepeatAllowed:
		if change.Denied {
			w.counts["confirm denied"]++
		}
	case *record.AnchorRecorded:
		if change.Drift {
			w.counts["drift accepted"]++
		}
		if change.Drift && !change.Automatic {
			r.driftAcceptedAt = r.state.Position
		}
	}
}

func (w *world) witnessEnd(r *run, ended *record.Ended) {
	s := r.starts[ended.Attempt]
	require(!ended.NotBegun || !s.begun, "second start: the journal says that %s never began, and it did", s.task)
	if ended.Reason == "" {
		require(s.report != nil && s.report.Outcome == protocol.Succeeded && maps.Equal(s.report.Outputs, ended.Outputs),
			"forged result: the journal has a success of %s that its runner did not report", s.task)
		if s.task.Role == record.RoleHook {
			w.counts["hook delivered"]++
		}
	}
	if s.report != nil && s.report.Pause != nil {
		delete(r.tries, s.task) // it asked to be woken
	}
}

func (r *run) notePause(id string) {
	_, used := r.pauses[id]
	require(!used, "resume: the id %s comes back", id)
	r.pauses[id] = false
}

func (r *run) witnessVerdict(verdict *record.Judged) {
	entry, text := verdict.Entry, string(asJSON(verdict.Entry).Raw)
	require(!r.judged[text], "resume: %s is judged twice", text)
	if r.judged[text] = true; verdict.NewID != "" {
		r.notePause(verdict.NewID)
	}
	if !verdict.Accepted() {
		return
	}
	pause := r.state.Pause(entry.Pause)
	require(pause != nil && !r.pauses[entry.Pause], "resume: %s is accepted for a pause that is not open", text)
	r.pauses[entry.Pause], r.keptFiles = true, r.keptFiles || entry.KeepFiles
	maps.DeleteFunc(r.tries, func(task record.TaskID, _ *int) bool {
		return pause.Step == "" || task.Step == pause.Step || (entry.AllItems && outline.Definition(task.Step) == outline.Definition(pause.Step))
	})
	repeats := func(task record.TaskID) bool {
		return slices.ContainsFunc(entry.Repeat, func(path string) bool { return outline.Covers(path, task.String()) })
	}
	// A force-deleted pod may yet begin the start that it was given. The leave is for one more than that.
	for _, s := range r.starts {
		s.overtaken = s.overtaken || (repeats(s.task) && !s.begun && !r.spent[s.task])
	}
	for task := range r.spent {
		if repeats(task) {
			r.spent[task] = false
		}
	}
}

// witnessDiscard checks that finished work is discarded only at someone's wish, or by a fix round that it comes after.
func (r *run) witnessDiscard(discard *record.Invalidated, resume *v1alpha1.Resume, commit record.Commit) {
	var origins []string
	tasks := r.tasks()
	for _, event := range commit.Events {
		// From names a step of the spec that the resume accepts.
		if accepted := event.Accepted; accepted != nil {
			tasks = slices.Concat(tasks, outline.Read(accepted.Workflow, accepted.Pinned.Templates).Tasks())
		}
		if event.SentBack != nil && discard.Fix {
			for _, fixer := range event.SentBack.Fixers {
				origins = append(origins, fixer.Step)
			}
		}
	}
	if resume != nil && resume.From != "" {
		origins = append(origins, resume.From)
	}
	for _, task := range r.state.Step(discard.Step).Tasks {
		if task.ID.Role != record.RoleStep || (discard.Items != nil && !slices.Contains(discard.Items, task.ID.Item)) {
			continue
		}
		delete(r.tries, task.ID)
		if task.Result == nil || (resume != nil && (resume.Adopt || resume.Fresh)) {
			continue
		}
		// The result of a group or of a whole fan-out goes with that of any task in it.
		asked := slices.ContainsFunc(tasks, func(inner *outline.Task) bool {
			return outline.Covers(task.ID.String(), inner.ID.String()) && slices.ContainsFunc(origins, inner.Follows)
		})
		require(asked || task.Result.Steps > 0, "lost result: %s is discarded unasked: %s", task.ID, discard.Cause)
	}
}
