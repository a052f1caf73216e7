package view

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Entry is one thing that happened to a run.
type Entry struct {
	Checkpoint int64     `json:"checkpoint"`
	Time       time.Time `json:"time"`
	Step       string    `json:"step,omitempty"`
	Item       string    `json:"item,omitempty"`
	// Attempt is as in a Selector.
	Attempt int    `json:"attempt,omitempty"`
	Summary string `json:"summary"`
	// Details holds causes, messages and notes, and who asked.
	Details []string          `json:"details,omitempty"`
	Outputs map[string]Output `json:"outputs,omitempty"`
	// Phases splits the time of an attempt that has ended.
	Phases []Phase `json:"phases,omitempty"`
}

// Output is what may be shown of an output.
type Output struct {
	// Text is absent if the output is secret, long or not text.
	Text *string `json:"text,omitempty"`
	// Size is absent if it is secret.
	Size   int64 `json:"size,omitempty"`
	Secret bool  `json:"secret,omitempty"`
}

// History returns what has happened to a run, or at and inside a path, oldest first. If the journal
// is damaged it returns what comes before the damage, and the error.
func (s Source) History(ctx context.Context, key types.NamespacedName, step string) ([]Entry, error) {
	c := newHistoryBuilder()
	j, err := s.load(ctx, key, c.observe)
	c.entries = slices.DeleteFunc(c.entries, func(entry Entry) bool {
		return step != "" && step != entry.Step && !namesHook(step, entry.Step) && !taskpath.Covers(step, taskpath.Item(entry.Step, entry.Item))
	})
	if err == nil && step != "" && len(c.entries) == 0 {
		err = j.checkStep(step)
	}
	return c.entries, err
}

// historyBuilder turns a journal's events into entries, and remembers what later events refer to.
type historyBuilder struct {
	entries []Entry
	starts  map[record.TaskID]int
	numbers map[protocol.AttemptID]int
	// pauses holds the step of each pause.
	pauses   map[string]string
	revision int
	// waits holds the span of every pause so far, and open those of the pauses that have not ended.
	waits []*Span
	open  map[*record.Pause]*Span
	// answeredAlong holds the verdict for each pause that the resume of another item has answered.
	answeredAlong map[string]*record.Judged
	// refusals holds what each attempt of a check has found, and answers those that each question has had.
	refusals map[protocol.AttemptID][]protocol.Finding
	answers  map[string][]Answer
}

func newHistoryBuilder() *historyBuilder {
	return &historyBuilder{
		entries: []Entry{}, starts: map[record.TaskID]int{}, numbers: map[protocol.AttemptID]int{}, pauses: map[string]string{},
		open: map[*record.Pause]*Span{}, answeredAlong: map[string]*record.Judged{},
		refusals: map[protocol.AttemptID][]protocol.Finding{}, answers: map[string][]Answer{},
	}
}

func (c *historyBuilder) observe(sequence int64, commit record.Commit, state *record.State) {
	for i, event := range commit.Events {
		if verdict, ok := event.Change().(*record.Judged); ok && verdict.Accepted() && verdict.Entry.AllItems {
			c.noteAllItems(verdict, state, commit.Time)
		}
		entry := Entry{Checkpoint: sequence, Time: commit.Time, Summary: state.Describe(event)}
		if c.explain(&entry, event, state, state.Position-int64(len(commit.Events)-1-i)); entry.Summary != "" {
			c.entries = append(c.entries, entry)
		}
	}
	c.trackPauses(state, commit.Time)
}

// noteAllItems finds the pauses that an accepted resume for all items has ended besides its own.
func (c *historyBuilder) noteAllItems(verdict *record.Judged, state *record.State, now time.Time) {
	step, _ := definitionOf(c.pauses[verdict.Entry.Pause])
	stillOpen := sets.New(state.Pauses...)
	for pause, span := range c.open {
		if span.Step == step && !stillOpen.Has(pause) {
			if c.answeredAlong[pause.ID] = verdict; pause.ID != verdict.Entry.Pause {
				c.noteAnswer(pause.Step, verdict, now)
			}
		}
	}
}

func (c *historyBuilder) explain(entry *Entry, event record.Event, state *record.State, position int64) {
	attempt := func(id protocol.AttemptID) {
		task := state.Attempts[id].Task
		if task.Role == record.RoleShell {
			entry.Summary = "" // its opening and its closing say more
		}
		entry.Step, entry.Item, entry.Attempt = task.Step, task.Item, c.numbers[id]
	}
	switch change := event.Change().(type) {
	case *record.Accepted:
		c.revision++
		entry.addDetails(fmt.Sprintf("revision %d", c.revision))
	case *record.Started:
		c.starts[change.Task]++
		c.numbers[protocol.AttemptID(position)] = c.starts[change.Task]
		attempt(protocol.AttemptID(position))
		entry.addDetails(strings.TrimSuffix("in pod "+change.Runner.Pod+" on "+change.Runner.Node, " on "), whyNewPod(state.Attempts[protocol.AttemptID(position)]))
	case *record.Progressed:
		attempt(change.Attempt)
		entry.addDetails(change.Notes...)
		for _, key := range slices.Sorted(maps.Keys(change.Records)) {
			entry.addDetails(key + "=" + change.Records[key])
		}
		if change.Succeeded && len(change.Notes)+len(change.Records) == 0 && change.SavePoint == nil && change.Periodic == nil {
			entry.Summary = "" // the attempt's end says as much
		}
	case *record.CachesSaved:
		attempt(change.Attempt)
		for _, save := range change.Saves {
			entry.addDetails(save.Name + ": " + describeCacheSave(save))
		}
	case *record.MemoSaved:
		attempt(change.Attempt)
		entry.addDetails(change.Withheld)
	case *record.Stopping:
		attempt(change.Attempt)
	case *record.Ended:
		attempt(change.Attempt)
		entry.Outputs = shown(change.Outputs)
		entry.Phases = phasesOf(state.Attempts[change.Attempt])
		entry.addDetails(change.Message, describePhases(entry.Phases))
		for _, use := range change.Caches {
			entry.addDetails(describeCacheUse(use))
		}
		if change.Trace != "" {
			entry.addDetails("its pod is not reused: " + change.Trace)
		}
	case *record.ShellOpened:
		if named := TaskNamed(change.Request.Path); change.Rejected {
			entry.Step, entry.Item = named.Step, named.Item
		} else {
			attempt(change.Attempt)
		}
		entry.addDetails("by "+state.Shell(change.Request.ID).Who(), change.Message)
		if image := change.Request.Image; image != "" {
			entry.addDetails("image " + image)
		}
	case *record.ShellClosed:
		attempt(state.Shell(change.ID).Attempt)
		entry.addDetails(change.Message)
	default:
		c.explainRunEvent(entry, change)
	}
}

// explainRunEvent explains an event that is about no one attempt.
func (c *historyBuilder) explainRunEvent(entry *Entry, change record.Change) {
	switch change := change.(type) {
	case *record.Resolved:
		entry.Step, entry.Item, entry.Outputs = change.Task.Step, change.Task.Item, shown(change.Outputs)
		if change.Memo == nil {
			entry.addDetails(change.Source)
		} else {
			entry.addDetails("from run "+change.Source, "made at "+change.Memo.CreatedAt.Format(time.RFC3339))
		}
	case *record.MemoMissed:
		entry.Step, entry.Item = change.Task.Step, change.Task.Item
		entry.addDetails(change.Cause)
	case *record.Invalidated:
		entry.Step = change.Step
		entry.addDetails(change.Cause)
	case *record.Paused:
		entry.Step, c.pauses[change.ID] = change.Step, change.Step
		entry.addDetails(change.Message)
	case *record.Unpaused:
		entry.Step = c.pauses[change.ID]
	case *record.Judged:
		c.explainVerdict(entry, change)
	case *record.Released:
		entry.Step = change.Step
	case *record.Refused:
		entry.Step, entry.Item, entry.Attempt = change.Task.Step, change.Task.Item, c.numbers[change.Attempt]
		c.refusals[change.Attempt] = change.Findings
		for _, finding := range change.Findings {
			entry.addDetails(finding.ID + ": " + finding.Message)
		}
	case *record.NotStarted:
		entry.Step = change.Task.Step
		entry.addDetails(change.Message)
	case *record.Delivered:
		entry.Step = change.Hook
		entry.addDetails(change.Dropped)
	case *record.AnchorRecorded:
		entry.Step = change.Anchor
		entry.addDetails("now " + change.Value)
	case *record.SentBack:
		entry.Step = change.By[0].Step
	case *record.RepeatAllowed:
		entry.Step = change.Tasks[0].Step
	case *record.Noted:
		if change.Entry.By != "" {
			entry.addDetails("by " + change.Entry.By)
		}
		entry.addDetails(change.Entry.Text)
	case *record.Salvaged:
		entry.addDetails(change.Cause)
	case *record.Finished:
		entry.addDetails(change.Message)
	}
}

func (c *historyBuilder) explainVerdict(entry *Entry, verdict *record.Judged) {
	entry.Step = c.pauses[verdict.Entry.Pause]
	if verdict.NewID != "" {
		c.pauses[verdict.NewID] = entry.Step
	}
	c.noteAnswer(entry.Step, verdict, entry.Time)
	if verdict.Entry.By != "" {
		entry.addDetails("by " + verdict.Entry.By)
	}
	entry.addDetails(verdict.Entry.Note, verdict.Message)
}

func (c *historyBuilder) noteAnswer(step string, verdict *record.Judged, now time.Time) {
	if given := verdict.Entry; verdict.Accepted() && given.Choice+given.Answer != "" {
		c.answers[step] = append(c.answers[step], Answer{By: given.By, Time: now, Choice: given.Choice, Answer: given.Answer, Note: given.Note})
	}
}

func (e *Entry) addDetails(details ...string) {
	for _, detail := range details {
		if detail != "" {
			e.Details = append(e.Details, detail)
		}
	}
}

func shown(values map[string]content.Value) map[string]Output {
	outputs := make(map[string]Output, len(values))
	for name, value := range values {
		switch {
		case value.Secret:
			outputs[name] = Output{Secret: true}
		case value.Blob.IsZero():
			outputs[name] = Output{Text: &value.Text, Size: value.Size()}
		default:
			outputs[name] = Output{Size: value.Size()}
		}
	}
	return outputs
}
