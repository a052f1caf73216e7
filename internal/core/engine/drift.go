package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const occasionResume = "resume"

// anchorReading is what a read of an anchor found, beside what the journal had recorded.
type anchorReading struct {
	name            string
	recorded, value string
	// fault is why there is no value. An anchor that cannot be read is not taken to be unmoved.
	fault string
	// own says that any change is the run's own doing.
	own bool
	at  time.Time
}

func (r anchorReading) moved() bool { return r.fault == "" && r.value != r.recorded && !r.own }

func (d *decision) readingOf(anchor *graph.Anchor, attempt *record.Attempt) anchorReading {
	reading := anchorReading{name: anchor.Read.Name, value: attempt.End.Stdout, at: attempt.EndedAt, own: true}
	if recorded := d.state.Anchors[reading.name]; recorded != nil {
		_, accounted := attempt.End.Outputs[protocol.OutputOwn]
		if !anchor.Git {
			accounted = d.state.LastEffect.Position > recorded.Position && recorded.Moved == nil
		}
		reading.recorded, reading.own = recorded.Value, accounted
	}
	if attempt.End.Reason != "" {
		reading.fault, reading.value = failureOf(attempt.End), ""
	}
	return reading
}

// occasion names a reason to read. An effect that ends makes it a new one, since earlier readings then say nothing.
func (d *decision) occasion(kind string, position any) graph.Key {
	return graph.Key(fmt.Sprint(kind, " ", position, " ", d.state.LastEffect.Position))
}

// readAnchors has anchors read for an occasion, each against the run's own history in these files.
func (d *decision) readAnchors(anchors []*graph.Anchor, occasion graph.Key, files content.Ref) ([]anchorReading, error) {
	var readings []anchorReading
	var failure error
	for _, anchor := range anchors {
		start := record.Started{Task: record.TaskID{Step: anchor.Read.Name, Role: record.RoleRead}, Key: occasion}
		if anchor.Git {
			start.Input, start.Given = files, d.given(anchor, d.state.Anchors[anchor.Read.Name].Value)
		}
		if attempt, err := d.helper(anchor.Read, start); err != nil {
			failure = err
		} else {
			readings = append(readings, d.readingOf(anchor, attempt))
		}
	}
	return readings, failure
}

func (d *decision) given(anchor *graph.Anchor, old string) map[string]string {
	given := map[string]string{protocol.InputOld: old}
	if checkout := d.state.Result(graph.CheckoutName); anchor.Git && checkout != nil {
		given[protocol.InputBranch] = checkout.Outputs[protocol.OutputBranch].Text
	}
	return given
}

// anchor journals readings. One that has moved or failed is recorded only if drift is accepted.
func (d *decision) anchor(readings []anchorReading, acceptDrift bool) {
	for _, reading := range readings {
		switch {
		case !acceptDrift && (reading.moved() || reading.fault != ""):
			d.sight(reading)
		case reading.fault != "":
			// What is accepted is the latest that was seen.
			moved := d.state.Anchors[reading.name].Moved
			d.emit(&record.AnchorRecorded{Anchor: reading.name, Value: *cmp.Or(moved, &reading.recorded), Drift: moved != nil})
		default:
			d.emit(&record.AnchorRecorded{Anchor: reading.name, Value: reading.value, Drift: reading.moved()})
		}
	}
}

// sight journals what readings say of drift, so that no later effect passes it off as the run's own doing.
func (d *decision) sight(readings ...anchorReading) {
	for _, reading := range readings {
		if reading.moved() {
			d.emit(&record.AnchorObserved{Anchor: reading.name, Moved: &reading.value})
		} else if reading.fault != "" {
			d.emit(&record.AnchorObserved{Anchor: reading.name})
		}
	}
}

// tellDrift says which anchors have moved or cannot be read, or nothing if none.
func tellDrift(readings []anchorReading) string {
	var sentences []string
	for _, reading := range readings {
		if name := record.Plain(reading.name); reading.fault != "" {
			sentences = append(sentences, sentence(fmt.Sprintf("Anchor %s cannot be read: %s", name, reading.fault)))
		} else if reading.moved() {
			sentences = append(sentences, fmt.Sprintf("Anchor %s has moved from %q to %q.", name, clip(reading.recorded, maxCause/4), clip(reading.value, maxCause/4)))
		}
	}
	return strings.Join(sentences, " ")
}

// recorded returns those of a graph's anchors that have a value to compare with.
func (d *decision) recorded(g *graph.Graph) []*graph.Anchor {
	return slices.DeleteFunc(slices.Clone(g.Anchors), func(anchor *graph.Anchor) bool {
		return d.state.Anchors[anchor.Read.Name] == nil || (anchor.Git && d.state.Result(graph.CheckoutName) == nil)
	})
}

// anchorsAt returns the anchors that a resume has to compare: none if nothing that rests on them goes on.
func (d *decision) anchorsAt(entry v1alpha1.Resume, resumed *resumption) []*graph.Anchor {
	if resumed.plan == nil || entry.Fresh {
		return nil
	}
	if _, toRun := resumed.plan.counts(); toRun == 0 && d.state.Outcome != nil {
		return nil
	}
	return slices.DeleteFunc(d.recorded(d.desired), func(anchor *graph.Anchor) bool {
		return anchor.Git && !resumed.plan.byName[graph.CheckoutName].stands
	})
}

// compareAnchors reads the anchors for an entry that is otherwise acceptable, and refuses it if they have drifted.
func (d *decision) compareAnchors(entry v1alpha1.Resume, resumed *resumption) (err error) {
	// Adding the entry made this generation, so a read for it started after the entry was written.
	occasion := d.occasion(occasionResume, fmt.Sprint(entry.Pause, " ", d.object.Generation))
	files := d.state.Latest
	if len(d.faults) > 0 {
		files = content.Ref{} // the latest files may be among the damage
	}
	if resumed.readings, err = d.readAnchors(d.anchorsAt(entry, resumed), occasion, files); err != nil {
		return err
	}
	return judgeDrift(entry, resumed.readings)
}

func judgeDrift(entry v1alpha1.Resume, readings []anchorReading) error {
	switch drift := tellDrift(readings); {
	case drift != "" && !entry.AcceptDrift:
		return &refusal{v1alpha1.ReasonDrifted, drift + " Put that right, or resume with acceptDrift: true."}
	case entry.KeepFiles && slices.ContainsFunc(readings, anchorReading.moved):
		return inapplicable("Accepting drift drops the files that keepFiles asks for")
	}
	return nil
}

// watchAnchors records the anchors at the start and after an effect, and compares them after a wake-up.
func (d *decision) watchAnchors() {
	if d.state.Reproducing() {
		return // it rests on the record, and not on the world as it is now
	}
	var unrecorded, woken, affected []*graph.Anchor
	for _, anchor := range d.accepted.Anchors {
		recorded, checkout := d.state.Anchors[anchor.Read.Name], d.state.Result(graph.CheckoutName)
		switch {
		case anchor.Git && checkout == nil:
		case anchor.Git && (recorded == nil || recorded.Position < checkout.ID):
			d.emit(&record.AnchorRecorded{Anchor: anchor.Read.Name, Value: checkout.Outputs[protocol.OutputHead].Text})
		case recorded == nil:
			unrecorded = append(unrecorded, anchor)
		case recorded.Position < max(d.state.LastWake, recorded.Due):
			woken = append(woken, anchor)
		case recorded.Looked < d.state.LastEffect.Position:
			affected = append(affected, anchor)
		}
	}
	if d.state.Outcome != nil {
		return
	}
	if readings, err := d.readAnchors(affected, d.occasion("effect", ""), d.state.LastEffect.Files); err == nil {
		d.anchor(readings, false)
	}
	recording, comparing := d.recordAnchors(unrecorded), d.compareWoken(woken)
	d.unanchored = recording || comparing
}

// anchorsCompared reports whether an effect may start, and otherwise has the anchors compared. A change that is
// first seen after an effect counts as its doing, so each must have been read since the steps before it ended.
// The git anchor needs none of this, because the run's history tells its own pushes from those of others.
func (d *decision) anchorsCompared(l *layout) bool {
	if !slices.ContainsFunc(d.accepted.Anchors, func(anchor *graph.Anchor) bool { return !anchor.Git }) {
		return true
	}
	compared, readyAt := true, d.lastCommandIn(l.basis)
	for _, anchor := range d.recorded(d.accepted) {
		recorded := d.state.Anchors[anchor.Read.Name]
		if anchor.Git || (recorded.Position > readyAt && recorded.Moved == nil) {
			continue
		}
		compared = false
		beingRead := recorded.Position < max(d.state.LastWake, recorded.Due) || recorded.Looked < d.state.LastEffect.Position
		if !beingRead && !d.halted() {
			d.emit(&record.AnchorDue{Anchor: anchor.Read.Name})
			d.anchorDue = true
		}
	}
	return compared
}

// lastCommandIn returns the position of the latest result in or below a basis that took a command's time.
func (d *decision) lastCommandIn(basis graph.Basis) (position int64) {
	seen := map[int64]bool{}
	for _, id := range basis {
		d.lineage(id, seen)
	}
	for id := range seen {
		if origin := d.state.Results[id].Origin; origin != v1alpha1.OriginAnswered && origin != v1alpha1.OriginImported && origin != v1alpha1.OriginSkipped {
			position = max(position, id)
		}
	}
	return position
}

// recordAnchors reports whether any anchor is still without its first value.
func (d *decision) recordAnchors(anchors []*graph.Anchor) (lacking bool) {
	for _, anchor := range anchors {
		name := anchor.Read.Name
		if d.state.StepPause(name) != nil || d.object.Spec.Suspend {
			lacking = true
			continue
		}
		readings, err := d.readAnchors([]*graph.Anchor{anchor}, d.occasion("start", d.state.LastResume), content.Ref{})
		switch {
		case err != nil:
			lacking = true
		case readings[0].fault != "":
			lacking = true
			d.pause(record.Paused{Reason: v1alpha1.ReasonEnvironmentFault, Step: name, Message: tellDrift(readings)})
		default:
			d.anchor(readings, false)
		}
	}
	return lacking
}

// compareWoken pauses the run if it has woken to drift, and reports whether that is still to be seen.
func (d *decision) compareWoken(anchors []*graph.Anchor) bool {
	if drifted := d.state.RunPause(v1alpha1.ReasonDrifted); drifted != nil || len(anchors) == 0 {
		if len(anchors) == 0 {
			d.unpause(drifted)
		}
		return false
	}
	due := d.state.LastWake
	for _, anchor := range anchors {
		due = max(due, d.state.Anchors[anchor.Read.Name].Due)
	}
	readings, err := d.readAnchors(anchors, d.occasion("wake", due), d.state.Latest)
	switch drift := tellDrift(readings); {
	case err != nil:
		return true
	case drift == "":
		d.anchor(readings, false)
	case slices.ContainsFunc(d.state.Running, func(attempt *record.Attempt) bool { return attempt.Effect }):
		return true // it may be the cause, and there are new readings when it has ended
	default:
		d.sight(readings...)
		d.pause(record.Paused{Reason: v1alpha1.ReasonDrifted, Message: drift})
	}
	return false
}

// lastReading returns the latest that is known of an anchor, if it has been read since it was recorded or to record it.
func (d *decision) lastReading(anchor *graph.Anchor) (anchorReading, bool) {
	attempt := d.state.Task(record.TaskID{Step: anchor.Read.Name, Role: record.RoleRead}).LastEnded()
	if checkout := d.state.Result(graph.CheckoutName); anchor.Git && checkout != nil && (attempt == nil || int64(attempt.ID) < checkout.ID) {
		made, head := d.state.Task(checkout.Task).Producer(), checkout.Outputs[protocol.OutputHead].Text
		if made == nil {
			return anchorReading{}, false // it was replayed
		}
		return anchorReading{name: anchor.Read.Name, recorded: head, value: head, at: made.EndedAt}, true
	}
	if attempt == nil {
		return anchorReading{}, false
	}
	return d.readingOf(anchor, attempt), true
}

// knownDrift reports whether an anchor had moved when it was last read.
func (d *decision) knownDrift() bool {
	return d.accepted != nil && slices.ContainsFunc(d.recorded(d.accepted), func(anchor *graph.Anchor) bool {
		reading, _ := d.lastReading(anchor)
		return reading.moved()
	})
}

func (d *decision) anchorStatus() []v1alpha1.AnchorStatus {
	if d.accepted == nil || d.state.Reproducing() {
		return nil
	}
	var statuses []v1alpha1.AnchorStatus
	for _, anchor := range d.accepted.Anchors {
		if reading, known := d.lastReading(anchor); known {
			statuses = append(statuses, v1alpha1.AnchorStatus{
				Name: record.Plain(reading.name), Recorded: clip(printable(reading.recorded), maxCause/4), Read: clip(printable(reading.value), maxCause/4),
				Error: reading.fault, Drifted: reading.moved() || reading.fault != "", ReadAt: *timestamp(reading.at),
			})
		}
	}
	return statuses
}
