package record

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Change is the content of an Event.
type Change interface {
	// Event wraps the change for the journal.
	Event() Event
	apply(s *State, now time.Time) error
	// summary tells the change in a few words, given the state after it. It may be empty.
	summary(s *State) string
}

// Change returns the event's content, or nil if it is of no known kind.
func (e Event) Change() Change {
	return cmp.Or(change(e.Claimed), change(e.Accepted), change(e.Started), change(e.Progressed), change(e.Stopping),
		change(e.Ended), change(e.Resolved), change(e.Invalidated), change(e.Paused), change(e.Unpaused),
		change(e.Judged), change(e.Released), change(e.Doubted), change(e.Permitted), change(e.Refused), change(e.SentBack),
		change(e.Anchored), change(e.Sighted), change(e.Occurred), change(e.Forgone), change(e.Identified),
		change(e.Salvaged), change(e.Forked), change(e.Compared), change(e.Finished))
}

func change[T any, P interface {
	*T
	Change
}](field P) Change {
	if field == nil {
		return nil
	}
	return field
}

// Apply folds one event in. After an error the state is of no use.
func (s *State) Apply(event Event, now time.Time) error {
	s.Position++
	change := event.Change()
	if change == nil {
		return fmt.Errorf("event %d is of no known kind", s.Position)
	}
	if err := change.apply(s, now); err != nil {
		return fmt.Errorf("event %d: %w", s.Position, err)
	}
	return nil
}

func (s *State) step(name string) *Step {
	s.Steps[name] = s.Step(name)
	return s.Steps[name]
}

func (s *State) visit(id VisitID) *Visit {
	if s.visits[id] == nil {
		s.visits[id] = &Visit{ID: id}
		step := s.step(id.Step)
		step.Visits = append(step.Visits, s.visits[id])
	}
	return s.visits[id]
}

func (s *State) running(id protocol.AttemptID) (*Attempt, error) {
	if attempt := s.Attempts[id]; attempt != nil && attempt.End == nil {
		return attempt, nil
	}
	return nil, fmt.Errorf("attempt %d is not running", id)
}

// Event implements Change.
func (c *Claimed) Event() Event { return Event{Claimed: c} }

func (c *Claimed) apply(s *State, _ time.Time) error {
	s.Owner, s.Generation, s.Pauses, s.Outcome = c.Owner, 0, nil, nil
	s.Founder = cmp.Or(s.Founder, c.Owner)
	return nil
}

// Event implements Change.
func (c *Accepted) Event() Event { return Event{Accepted: c} }

func (c *Accepted) apply(s *State, _ time.Time) error {
	if c.Workflow == nil {
		return errors.New("no workflow was accepted")
	}
	s.Workflow, s.Generation = c.Workflow, c.Generation
	s.Revision++
	if c.Reopens {
		s.Outcome = nil
	}
	return nil
}

// Event implements Change.
func (c *Started) Event() Event { return Event{Started: c} }

func (c *Started) apply(s *State, now time.Time) error {
	attempt, err := s.start(c, now)
	if err != nil {
		return err
	}
	s.Shapes[c.Runner.Shape] = cmp.Or(s.Shapes[c.Runner.Shape], &ShapeHistory{})
	if s.Pods[c.Runner.UID] == nil {
		s.Shapes[c.Runner.Shape].Pods++
	}
	s.Pods[c.Runner.UID], s.Running = attempt, append(s.Running, attempt)
	if !c.Visit.Role.Background() {
		s.busy, s.busySince, s.StartedAt = s.Busy(now), now, cmp.Or(s.StartedAt, now)
		s.Foreground++
	}
	return nil
}

// start makes an attempt the latest of its visit.
func (s *State) start(c *Started, now time.Time) (*Attempt, error) {
	visit := s.visit(c.Visit)
	if visit.Running() || visit.Superseded != nil || visit.Doubt != nil {
		return nil, fmt.Errorf("%s starts while an earlier attempt is unsettled", c.Visit)
	}
	attempt := &Attempt{
		ID: protocol.AttemptID(s.Position), Started: *c, Round: visit.Round, Number: 1, Previous: visit.Last,
		Revision: s.Revision, Resume: s.resume, StartedAt: now,
	}
	if visit.Last != nil {
		attempt.Number = visit.Last.Number + 1
		if visit.Last.Input != c.Input {
			visit.Saved = nil
		}
	}
	visit.Last, visit.Released, visit.Result, s.Attempts[attempt.ID] = attempt, false, nil, attempt
	if c.Effect {
		visit.EffectStarts++
		visit.Doubt, attempt.Ordinal = attempt, visit.EffectStarts
	}
	if c.Visit.Role == RoleStep {
		step := s.step(c.Visit.Step)
		step.Attempts = append(step.Attempts, attempt)
	}
	return attempt, nil
}

// Event implements Change.
func (c *Progressed) Event() Event { return Event{Progressed: c} }

func (c *Progressed) apply(s *State, _ time.Time) error {
	attempt, err := s.running(c.Attempt)
	if err != nil {
		return err
	}
	for meter, total := range c.Usage {
		s.Spend[meter] = roundAmount(s.Spend[meter] + total - attempt.Usage[meter])
	}
	for _, text := range c.Notes {
		s.Notes = append(s.Notes, protocol.Note{Step: attempt.Visit.String(), Text: text})
	}
	attempt.Serial, attempt.Usage, attempt.Succeeded = c.Serial, c.Usage, c.Succeeded
	attempt.Notes += len(c.Notes)
	if c.SavePoint != nil {
		attempt.SavePoints = append(attempt.SavePoints, *c.SavePoint)
	}
	if c.SavePoint != nil && !attempt.Superseded {
		visit := s.visit(attempt.Visit)
		visit.Carry, visit.Saved = c.SavePoint, c.SavePoint
	}
	return nil
}

// roundAmount keeps sums as people would write them: ten times 0.1 reaches a limit of 1.
func roundAmount(amount float64) float64 {
	const perUnit, exactBelow = 1e9, 1e6
	if amount >= exactBelow {
		return min(amount, math.MaxFloat64)
	}
	return math.Round(amount*perUnit) / perUnit
}

// Event implements Change.
func (c *Stopping) Event() Event { return Event{Stopping: c} }

func (c *Stopping) apply(s *State, _ time.Time) error {
	attempt, err := s.running(c.Attempt)
	if err == nil {
		attempt.Stopping = true
	}
	return err
}

// Event implements Change.
func (c *Ended) Event() Event { return Event{Ended: c} }

func (c *Ended) apply(s *State, now time.Time) error {
	attempt, err := s.running(c.Attempt)
	if err != nil {
		return err
	}
	s.end(attempt, c, now)
	visit := s.visit(attempt.Visit)
	if c.NotBegun && visit.Doubt == attempt {
		visit.Doubt = nil
	}
	if attempt.Superseded {
		visit.Superseded = nil
		return nil
	}
	if c.Files != nil {
		if visit.Saved = c.Files; c.Reason == v1alpha1.ReasonBudget {
			visit.Carry = c.Files
		}
	}
	switch c.Reason {
	case "":
		s.resolve(visit, Resolved{
			Visit: visit.ID, Origin: v1alpha1.OriginRan, Key: attempt.Key, Basis: attempt.Basis, Input: attempt.Input,
			Files: *cmp.Or(c.Files, &attempt.Input), Outputs: c.Outputs,
		})
	case v1alpha1.ReasonStepFailed, v1alpha1.ReasonNoProgress:
		visit.Failures++
	case v1alpha1.ReasonInterrupted:
		visit.Interruptions++
		s.step(visit.ID.Step).Interruptions++
	default:
	}
	return nil
}

// end takes note of what an ending means for the run as a whole.
func (s *State) end(attempt *Attempt, ending *Ended, now time.Time) {
	attempt.End, attempt.EndedAt = ending, now
	if attempt.Image = ending.Image; attempt.Image == "" && !IsErrand(attempt.Visit.Step) {
		s.Unidentified[attempt.Runner.UID] = append(s.Unidentified[attempt.Runner.UID], attempt)
	}
	s.Shapes[attempt.Runner.Shape].Latest = attempt
	s.Running = slices.DeleteFunc(s.Running, func(a *Attempt) bool { return a == attempt })
	if !attempt.Visit.Role.Background() {
		s.busy, s.busySince, s.IdleSince = s.Busy(now), now, now
		s.Foreground--
	}
	if ending.Files != nil {
		s.Latest = *ending.Files
	}
	if attempt.Effect && !ending.NotBegun {
		// One that changed no files has nothing to add to those of an effect that ended beside it.
		if files := *cmp.Or(ending.Files, &attempt.Files); files != attempt.Files || s.LastEffect.Position < int64(attempt.ID) {
			s.LastEffect.Files = files
		}
		s.LastEffect.Position = s.Position
	}
	if attempt.Visit.Role == RoleHook {
		s.delivered(attempt)
	}
}

// Event implements Change.
func (c *Resolved) Event() Event { return Event{Resolved: c} }

func (c *Resolved) apply(s *State, _ time.Time) error {
	visit := s.visit(c.Visit)
	s.resolve(visit, *c)
	s.Resolutions = append(s.Resolutions, visit.Result)
	return nil
}

func (s *State) resolve(visit *Visit, resolved Resolved) {
	result := &Result{ID: s.Position, Since: s.since(visit, resolved), Resolved: resolved}
	if resolved.Origin == v1alpha1.OriginImported || resolved.Origin == v1alpha1.OriginAnswered {
		result.Resume = visit.SuppliedBy
	}
	visit.Result, visit.Supplied, visit.Failures, visit.Interruptions = result, nil, 0, 0
	if producer := visit.Producer(); producer != nil {
		result.Config = producer.Config
	}
	switch own := s.visit(visit.ID.As(RoleStep)); {
	case visit == own:
		own.Review.pass(resolved.Origin)
	case visit.ID.Role == RoleRecheck && own.Result != nil:
		own.Review.pass(resolved.Origin)
		own.Result.Rechecked = append(own.Result.Rechecked, resolved.Input)
	}
	if visit.ID == (VisitID{Step: visit.ID.Step}) || visit.ID.Role == RoleSync {
		s.Results[result.ID] = result
	}
}

// since returns a result's Since. Only a sync brings files up to date; a step passes on those that it was given.
func (s *State) since(visit *Visit, resolved Resolved) (since int64) {
	if visit.ID.Role != RoleSync && len(resolved.Basis) > 0 {
		return s.Since(resolved.Basis)
	}
	since = s.Position
	for attempt := visit.Last; attempt != nil; attempt = attempt.Previous {
		if since = int64(attempt.ID); attempt.Files == attempt.Input {
			break
		}
	}
	for _, item := range resolved.Items {
		if gathered := s.Visit(VisitID{Step: visit.ID.Step, Item: item}).Result; gathered != nil {
			since = min(since, gathered.Since)
		}
	}
	return since
}

// Event implements Change.
func (c *Invalidated) Event() Event { return Event{Invalidated: c} }

func (c *Invalidated) apply(s *State, _ time.Time) error {
	s.Outcome = nil
	step := s.step(c.Step)
	items := make(map[string]bool, len(c.Items))
	for _, item := range c.Items {
		items[item] = true
	}
	for _, visit := range step.Visits {
		if len(items) > 0 && (!items[visit.ID.Item] || visit.ID.Role == RoleProbe) {
			continue
		}
		if visit.invalidate(); !c.Fix {
			visit.Review.renew()
		}
		if c.Dismiss {
			visit.Review.settle(v1alpha1.FindingDropped)
		}
	}
	if len(items) == 0 {
		if step.Prefer, step.Fix = nil, nil; !c.Fix {
			step.Requests, step.Owed = nil, false
		}
		s.Pauses = slices.DeleteFunc(s.Pauses, func(p *Pause) bool { return p.Step == c.Step })
	}
	// The branches will meet at the end with other files.
	if delete(s.Steps, ""); s.Reproducing() {
		s.inheritPreference(c.Step)
		s.inheritPreference("")
	}
	return nil
}

func (v *Visit) invalidate() {
	if v.Running() {
		v.Last.Superseded, v.Superseded = true, v.Last
	}
	v.Round++
	v.Progress = Progress{}
}

// Event implements Change.
func (c *Paused) Event() Event { return Event{Paused: c} }

func (c *Paused) apply(s *State, now time.Time) error {
	s.Pauses = append(s.Pauses, &Pause{Paused: *c, Since: now})
	s.pauseIDs[c.ID] = true
	return nil
}

// Event implements Change.
func (c *Unpaused) Event() Event { return Event{Unpaused: c} }

func (c *Unpaused) apply(s *State, _ time.Time) error {
	s.Pauses = slices.DeleteFunc(s.Pauses, func(p *Pause) bool { return p.ID == c.ID })
	if c.Wake {
		s.Woken = s.Position
	}
	return nil
}

// Event implements Change.
func (c *Judged) Event() Event { return Event{Judged: c} }

// Accepted reports whether the entry took effect.
func (c *Judged) Accepted() bool { return c.Reason == v1alpha1.ReasonAccepted }

func (c *Judged) apply(s *State, _ time.Time) error {
	s.Verdicts = append(s.Verdicts, c)
	s.judged[entryDigest(c.Entry)], s.pauseIDs[c.Entry.Pause] = true, true
	pause := s.Pause(c.Entry.Pause)
	switch {
	case pause == nil:
	case c.Accepted():
		s.LastResume, s.resume = s.Position, &Cause{Pause: pause.ID, Reason: pause.Reason, By: c.Entry.By, Note: c.Entry.Note}
		for _, hook := range s.Hooks {
			hook.Failures = 0
		}
		if c.Entry.Fresh {
			clear(s.Anchors)
		}
		s.Pauses = slices.DeleteFunc(s.Pauses, func(p *Pause) bool { return p == pause })
		if c.Entry.Note != "" {
			s.Notes = append(s.Notes, protocol.Note{Step: pause.Step, By: c.Entry.By, Text: c.Entry.Note})
		}
	default:
		pause.ID, s.pauseIDs[c.NewID] = c.NewID, true
	}
	return nil
}

// Event implements Change.
func (c *Released) Event() Event { return Event{Released: c} }

func (c *Released) apply(s *State, _ time.Time) error {
	if c.Prefer != "" {
		step := s.step(c.Step)
		step.Prefer = append(step.Prefer, c.Prefer)
	}
	for _, visit := range s.Step(c.Step).Visits {
		visit.Review.accept(c.Defer)
	}
	for _, id := range c.Visits {
		visit := s.visit(id)
		if visit.Released, visit.Supplied = true, c.Supplied; c.Supplied != nil {
			visit.SuppliedBy = s.resume
		}
		visit.Releases++
		if c.Renew {
			visit.Failures, visit.Interruptions = 0, 0
			s.visit(id.As(RoleStep)).Review.renew()
		}
		if c.KeepFiles {
			visit.Carry = visit.Saved
		}
	}
	return nil
}

// Event implements Change.
func (c *Doubted) Event() Event { return Event{Doubted: c} }

func (c *Doubted) apply(s *State, _ time.Time) error {
	for _, id := range c.Attempts {
		if s.Attempts[id] == nil {
			return fmt.Errorf("there is no attempt %d", id)
		}
		s.visit(s.Attempts[id].Visit).Doubt = s.Attempts[id]
	}
	return nil
}

// Event implements Change.
func (c *Permitted) Event() Event { return Event{Permitted: c} }

func (c *Permitted) apply(s *State, _ time.Time) error {
	for _, id := range c.Visits {
		s.visit(id).Doubt = nil
	}
	return nil
}

// Event implements Change.
func (c *Identified) Event() Event { return Event{Identified: c} }

func (c *Identified) apply(s *State, _ time.Time) error {
	for _, attempt := range s.Unidentified[c.Pod] {
		attempt.Image = c.Image
	}
	delete(s.Unidentified, c.Pod)
	return nil
}

// Event implements Change.
func (c *Salvaged) Event() Event { return Event{Salvaged: c} }

// apply moves far beyond any position that the lost events had, because ids and keys are made from positions.
func (c *Salvaged) apply(s *State, _ time.Time) error {
	const eventsPerCheckpoint = 1_000_000
	s.Position += c.Through * eventsPerCheckpoint
	s.Salvages = append(s.Salvages, c)
	return nil
}

// Event implements Change.
func (c *Finished) Event() Event { return Event{Finished: c} }

func (c *Finished) apply(s *State, now time.Time) error {
	s.Outcome, s.FinishedAt, s.Pauses = c, now, nil
	for _, visit := range s.visits {
		// Such as those of an item that its fan-out no longer has.
		if c.Phase == v1alpha1.PhaseSucceeded && visit.Result == nil {
			visit.Review.settle(v1alpha1.FindingDropped)
		}
	}
	return nil
}
