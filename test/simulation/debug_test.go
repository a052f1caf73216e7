package simulation

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/outline"
)

// The files that a person writes in a shell: one that is to be kept, and one that is not.
const (
	keptFile     = "kept in "
	scribbleFile = "scribble"
	debugger     = "ada"
)

// debug asks for a shell in some attempt, takes the requests back, or leaves a note.
func (w *world) debug() {
	r := pick(w, w.runs...)
	if r.object == nil || len(r.state.Attempts) == 0 {
		return
	}
	attempt := r.state.Attempts[pick(w, slices.Sorted(maps.Keys(r.state.Attempts))...)]
	if pauses := r.state.Pauses; len(pauses) > 0 && len(r.state.Step(pauses[0].Step).Attempts) > 0 && w.chance(0.7) {
		attempt = pick(w, r.state.Step(pauses[0].Step).Attempts...)
	}
	id := fmt.Sprint("id-", w.next())
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) {
		switch w.random.IntN(8) {
		case 0:
			spec.Debug = nil
		case 1:
			spec.Notes = append(spec.Notes, v1alpha1.NoteRequest{ID: id, Text: id})
		default:
			spec.Debug = append(spec.Debug, v1alpha1.DebugRequest{
				ID: id, Path: attempt.Task.String(), Attempt: pick[int32](w, 0, 0, 1), By: debugger,
				Keep: attempt.End != nil && w.chance(0.6), Before: w.chance(0.1), Credentials: w.chance(0.7),
			})
		}
	})
	clear(r.previews)
}

// useShell writes a file. A real runner would not save it unless it is to be kept, but nothing may rest on that.
func (p *pod) useShell(report *protocol.Report) {
	c, name := p.command, scribbleFile
	if !c.DiscardFiles {
		name = keptFile + strings.ReplaceAll(c.Context.Step+c.Context.Item, "/", ".")
	}
	report.Files = new(must(treetest.Extend(quiet, c.blobs, c.Files, map[string]string{name: debugger})))
	c.progress.Serial, c.progress.Notes = c.progress.Serial+1, []string{scribbleFile}
}

// checkShell checks that a shell is given what its attempt was, and that a step is given nothing of a shell that was not kept.
func (w *world) checkShell(r *run, s *start, assignment *protocol.Assignment) {
	s.given = assignment
	if shell := r.state.ShellOf(s.task); shell != nil {
		if was := r.starts[shell.Attempt].given; was != nil {
			w.counts["shell compared with its attempt"]++
			require(was.Script == assignment.Script && reflect.DeepEqual(was.Inputs, assignment.Inputs) && was.IdempotencyKey == assignment.IdempotencyKey,
				"wrong value: %s has %q and %s, and its attempt had %q and %s", assignment.Title, assignment.Script, assignment.Inputs, was.Script, was.Inputs)
		}
		return
	}
	notes := map[string]bool{scribbleFile: true}
	for _, note := range assignment.Context.Notes {
		require(!notes[note.Text], "wrong value: %s is given the note %s of a shell, or twice", assignment.Title, note.Text)
		notes[note.Text] = true
	}
	if len(r.state.OpenShells) > 0 || w.counts["shell closed"] > 0 {
		require(w.blobsOf(r).files(assignment.Files)[scribbleFile] == "", "wrong files: %s sees what a shell left unkept", assignment.Title)
	}
}

// witnessShell is told of each event before it is folded in.
func (w *world) witnessShell(r *run, event record.Event) {
	switch change := event.Change().(type) {
	case *record.Started:
		if before := r.state.Pods[change.Runner.UID]; before != nil {
			require(before.JoinedBy == nil && before.Task.Role != record.RoleShell, "second start: %s gets a pod that a person has been in", change.Task)
		}
	case *record.ShellOpened:
		w.countIf(map[string]bool{"shell joined": change.Joined, "shell in a finished run": !change.Rejected && r.state.Outcome != nil})
	case *record.ShellClosed:
		w.countIf(map[string]bool{"shell closed": true, "shell's files kept": change.Kept != nil})
		r.noteKeptFiles(event)
	}
}

func (r *run) noteKeptFiles(event record.Event) {
	if closed := event.ShellClosed; closed != nil && closed.Kept != nil {
		r.keptFiles, r.keptAfter[r.state.Shell(closed.ID).Attempt] = true, closed.Kept.Files
	}
}

// keptFilesOf returns the files from shells that are in the results of a run that is Ready, whose message must say so.
func (w *world) keptFilesOf(r *run, tasks outline.Tasks, message string) map[string]string {
	kept := map[string]string{}
	if w.counts["shell's files kept"] == 0 || len(w.lost) > 0 {
		return kept
	}
	for _, model := range tasks {
		task := r.state.Task(model.ID)
		if tokenIn(task) == "" || model.CutOff(r.state) {
			continue
		}
		input := w.blobsOf(r).files(task.Result.Input)
		for path, text := range w.blobsOf(r).files(task.Result.Files) {
			if strings.HasPrefix(path, keptFile) && input[path] == "" {
				w.counts["Ready with kept files"]++
				kept[path] = text
				require(slices.Contains(task.Result.ChangedBy, debugger) && strings.Contains(message, "changed in a debug shell"),
					"false Ready: %q does not say who changed the files of %s", message, task.ID)
			}
		}
	}
	return kept
}
