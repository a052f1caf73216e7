package record

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
)

// ArtifactKind says what an artifact is.
type ArtifactKind string

// The kinds of artifact. All but outputs, logs and reports are trees.
const (
	KindInput     ArtifactKind = "input"
	KindSavePoint ArtifactKind = "save point"
	KindSnapshot  ArtifactKind = "snapshot"
	KindHome      ArtifactKind = "home"
	KindOutput    ArtifactKind = "output"
	KindLog       ArtifactKind = "log"
	KindReport    ArtifactKind = "report"
)

// Artifact is a thing that a journal holds or names.
type Artifact struct {
	Task TaskID
	Kind ArtifactKind
	// Name is an output's or a report's, or the path under $HOME.
	Name  string
	Value content.Value
}

// Subject returns what the store must hold for the artifact, whose Ref is zero if that is nothing.
func (a Artifact) Subject() audit.Subject {
	return audit.Subject{Ref: a.Value.Blob, Tree: a.Kind != KindOutput && a.Kind != KindLog && a.Kind != KindReport}
}

// Subjects returns the Subject of each artifact.
func Subjects(artifacts []Artifact) []audit.Subject {
	subjects := make([]audit.Subject, len(artifacts))
	for i, artifact := range artifacts {
		subjects[i] = artifact.Subject()
	}
	return subjects
}

// String names the artifact to people, as in "output plan of draft".
func (a Artifact) String() string {
	if a.Task.Role == RoleInput {
		return a.Task.String()
	}
	return strings.TrimSpace(string(a.Kind)+" "+a.Name) + " of " + a.Task.String()
}

// artifacts collects those of one task.
type artifacts struct {
	task TaskID
	all  []Artifact
}

func (a *artifacts) trees(kind ArtifactKind, trees ...content.Ref) {
	for _, tree := range trees {
		if !tree.IsZero() {
			a.all = append(a.all, Artifact{Task: a.task, Kind: kind, Value: content.Value{Blob: tree}})
		}
	}
}

func (a *artifacts) outputs(outputs map[string]content.Value) {
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		a.all = append(a.all, Artifact{Task: a.task, Kind: KindOutput, Name: name, Value: outputs[name]})
	}
}

func (a *artifacts) report(name string, value content.Value) {
	if value.Size() > 0 {
		a.all = append(a.all, Artifact{Task: a.task, Kind: KindReport, Name: name, Value: value})
	}
}

// Artifacts returns what an attempt was given and has left.
func (a *Attempt) Artifacts() []Artifact {
	list := artifacts{task: a.Task}
	list.trees(KindInput, slices.Compact([]content.Ref{a.Input, a.Files})...)
	list.trees(KindSavePoint, a.SavePoints...)
	if latest := a.Snapshot.Files; latest != nil && !slices.Contains(a.SavePoints, *latest) {
		list.trees(KindSavePoint, *latest)
	}
	list.home(a.Home, a.Chosen.Home, a.Left().Home)
	if a.End == nil {
		return list.all
	}
	list.trees(KindSnapshot, *cmp.Or(a.End.Files, &content.Ref{}))
	if list.outputs(a.End.Outputs); a.End.Log.Size() > 0 {
		list.all = append(list.all, Artifact{Task: a.Task, Kind: KindLog, Value: a.End.Log})
	}
	if reports := a.End.Reports; reports != nil {
		list.report("summary", reports.Summary)
		list.report("failed tests", reports.Failures)
	}
	return list.all
}

// Artifacts returns the files and outputs of a result.
func (r *Result) Artifacts() []Artifact {
	list := artifacts{task: r.Task}
	list.trees(KindInput, append([]content.Ref{r.Input}, r.Rechecked...)...)
	list.trees(KindSnapshot, r.Files)
	list.home(r.Home)
	list.outputs(r.Outputs)
	return list.all
}

// Artifacts returns what the current rounds of a step's tasks rest on: all that invalidating it would discard.
func (s *Step) Artifacts() []Artifact {
	var all []Artifact
	for _, task := range s.Tasks {
		if task.ID.Role == RoleConfirm {
			continue // it is given the files of a discarded attempt, and nothing is built on what it leaves
		}
		if task.Result != nil {
			all = append(all, task.Result.Artifacts()...)
		}
		if task.Kept != nil {
			kept := artifacts{task: task.ID}
			kept.trees(KindSavePoint, *task.Kept.Closed.Kept.Files)
			kept.home(task.Kept.Closed.Kept.Home)
			all = append(all, kept.all...)
		}
		for attempt := task.Last; attempt != nil; attempt = attempt.Previous {
			all = append(all, attempt.Artifacts()...)
		}
	}
	return all
}

// Artifacts returns all that a run takes from its parent.
func (c *Forked) Artifacts() []Artifact {
	var all []Artifact
	for _, inherited := range c.Inherited {
		if inherited.Result != nil {
			all = append(all, inherited.Result.Artifacts()...)
		}
		if inherited.Attempt != nil {
			all = append(all, inherited.Attempt.attempt().Artifacts()...)
		}
		rounds := artifacts{task: inherited.Task}
		for _, round := range inherited.EarlierRounds {
			rounds.trees(KindInput, round.From, round.To)
		}
		all = append(all, rounds.all...)
	}
	for _, result := range c.Ancestry {
		all = append(all, result.Artifacts()...)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Fixes)) {
		list := artifacts{task: TaskID{Step: name}}
		list.trees(KindInput, c.Fixes[name].Files, c.Fixes[name].Baseline)
		all = append(all, list.all...)
	}
	return all
}
