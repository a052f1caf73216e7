package record

import (
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/graph"
)

// Resolved gives a visit a result that no attempt's success did.
type Resolved struct {
	Visit   VisitID                  `json:"visit"`
	Origin  v1alpha1.Origin          `json:"origin"`
	Key     graph.Key                `json:"key"`
	Basis   graph.Basis              `json:"basis,omitempty"`
	Input   content.Ref              `json:"input,omitzero"`
	Files   content.Ref              `json:"files,omitzero"`
	Outputs map[string]content.Value `json:"outputs,omitempty"`
	// Items holds the keys of a fan-out, in order.
	Items []string `json:"items,omitempty"`
	// Source says where an imported result came from.
	Source string `json:"source,omitempty"`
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

// Invalidated discards the work of a step's visits, which then begin a new round.
type Invalidated struct {
	Step string `json:"step"`
	// Items limits it to these visits; the empty key is the step as a whole. Without it all are
	// discarded, and the step's pause is closed.
	Items []string `json:"items,omitempty"`
	Cause string   `json:"cause"`
	// Fix says that a fix round is the cause. Any other gives a check a new allowance of rounds.
	Fix bool `json:"fix,omitempty"`
	// Dismiss drops the findings of a check that will no longer judge them.
	Dismiss bool `json:"dismiss,omitempty"`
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
