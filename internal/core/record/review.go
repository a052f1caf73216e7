package record

import (
	"fmt"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Review is what a check or an ask has found. An invalidation of its task does not discard it.
type Review struct {
	// Findings holds all that it has ever reported, in the order of their first reports.
	Findings []*Finding
	// Refusal is the latest refusal. It is nil once the check has passed.
	Refusal *Refused
	// Rounds counts the fix rounds since the last resume, and Seen holds the fingerprints of their refusals.
	Rounds int
	Seen   []content.Digest
	// Fixing says that the latest refusal has had its round, and the check has not judged since.
	Fixing bool
}

// Finding is a finding with its history.
type Finding struct {
	protocol.OpenFinding
	State v1alpha1.FindingState `json:"state"`
}

// Outstanding returns what the latest refusal found and nobody has deferred.
func (r *Review) Outstanding() []*Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f *Finding) bool { return !f.Latest || f.State != v1alpha1.FindingOpen })
}

func (r *Review) renew() { r.Rounds, r.Seen, r.Fixing = 0, nil, false }

// pass ends the refusal, if a result of this origin is a pass.
func (r *Review) pass(origin v1alpha1.Origin) {
	switch origin {
	case v1alpha1.OriginRan, v1alpha1.OriginAnswered, v1alpha1.OriginReplayed, v1alpha1.OriginMemoized:
		r.settle(v1alpha1.FindingClosed)
	case v1alpha1.OriginDeferred:
		deferred := slices.DeleteFunc(slices.Clone(r.Findings), func(f *Finding) bool { return !f.Latest })
		r.settle(v1alpha1.FindingClosed)
		for _, finding := range deferred {
			finding.State = v1alpha1.FindingDeferred
		}
	default:
	}
}

func (r *Review) settle(state v1alpha1.FindingState) {
	r.Refusal, r.Fixing = nil, false
	for _, finding := range r.Findings {
		if finding.Stands() {
			finding.State = state
		}
	}
}

func (r *Review) accept(ids []string) {
	for _, finding := range r.Findings {
		if finding.State == v1alpha1.FindingOpen && finding.Deferrable && slices.Contains(ids, finding.ID) {
			finding.State = v1alpha1.FindingDeferred
		}
	}
}

// Refused records what a check found, or why a person sends work back.
type Refused struct {
	Task     TaskID             `json:"visit"`
	Findings []protocol.Finding `json:"findings"`
	// Attempt is the check's attempt. It is zero if a person refused.
	Attempt protocol.AttemptID `json:"attempt,omitempty"`
	// Fingerprint is equal for refusals that say the same. One that says nothing has none.
	Fingerprint content.Digest `json:"print,omitempty"`
}

// Event implements Change.
func (c *Refused) Event() Event { return Event{Refused: c} }

func (c *Refused) apply(s *State, _ time.Time) error {
	if c.Attempt != 0 && s.Attempts[c.Attempt] == nil {
		return fmt.Errorf("there is no attempt %d", c.Attempt)
	}
	task := s.task(c.Task.As(RoleStep))
	review := &task.Review
	s.noteJudging(c.Task.Step)
	review.Refusal, review.Fixing, task.SendsBack = c, false, c.Attempt == 0
	known := make(map[string]*Finding, len(review.Findings))
	for _, finding := range review.Findings {
		finding.Latest, known[finding.ID] = false, finding
	}
	for _, reported := range c.Findings {
		finding := known[reported.ID]
		if finding == nil {
			finding = &Finding{OpenFinding: protocol.OpenFinding{Check: task.ID.String()}}
			review.Findings = append(review.Findings, finding)
		}
		finding.Finding, finding.Latest = reported, true
		finding.Reports++
		if finding.State != v1alpha1.FindingDeferred || !reported.Deferrable {
			finding.State = v1alpha1.FindingOpen
		}
	}
	return nil
}

// SentBack starts a fix round, whose steps have just been invalidated.
type SentBack struct {
	// By holds the tasks whose refusals share the round.
	By     []TaskID `json:"by"`
	Fixers []Fixer  `json:"fixers"`
}

// Fixer is a step that a round sends work back to.
type Fixer struct {
	Step string `json:"step"`
	// Start takes the place of what its dependencies left, unless an earlier fixer of the round comes first.
	Start *FixStart `json:"start,omitempty"`
}

// FixStart is the files that a check saw, as a fixer's input.
type FixStart struct {
	Files content.Ref `json:"files,omitzero"`
	// Basis holds the results that left them.
	Basis graph.Basis `json:"basis"`
	// Baseline is the fixer's input before any round.
	Baseline content.Ref `json:"baseline,omitzero"`
}

// Event implements Change.
func (c *SentBack) Event() Event { return Event{SentBack: c} }

func (c *SentBack) apply(s *State, _ time.Time) error {
	for _, id := range c.By {
		review := &s.task(id).Review
		if review.Refusal == nil {
			return fmt.Errorf("%s has not refused", id)
		}
		if review.Refusal.Attempt == 0 {
			for _, finding := range review.Refusal.Findings {
				fixer := s.step(finding.Fix)
				fixer.Requests = append(fixer.Requests, Request{Position: s.Position, Ask: id.Step, Finding: finding})
			}
		}
		review.Rounds++
		review.Seen, review.Fixing = append(review.Seen, review.Refusal.Fingerprint), true
	}
	for _, fixer := range c.Fixers {
		step := s.step(fixer.Step)
		step.Fix = fixer.Start
		step.Rounds++
	}
	return nil
}

// Stands reports whether the finding is open or deferred.
func (f *Finding) Stands() bool {
	return f.State == v1alpha1.FindingOpen || f.State == v1alpha1.FindingDeferred
}

// HasFindings reports whether any finding of a step stands.
func (s *State) HasFindings(step string) bool {
	return slices.ContainsFunc(s.Step(step).Tasks, func(task *Task) bool { return slices.ContainsFunc(task.Review.Findings, (*Finding).Stands) })
}

// ReviewOf returns what the check or the ask behind a task has found. A recheck has no review of its own.
func (s *State) ReviewOf(id TaskID) *Review { return &s.Task(id.As(RoleStep)).Review }
