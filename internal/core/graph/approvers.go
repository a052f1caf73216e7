package graph

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// HasApprovers reports whether the step is a question that only certain people can answer. It may be nil.
func (s *Step) HasApprovers() bool { return s != nil && s.Ask != nil && s.Ask.Approvers != nil }

func compileApprovers(at place, spec *v1alpha1.Step) *v1alpha1.Approvers {
	written := spec.Ask.Approvers
	if written == nil {
		return nil
	}
	distinct := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	approvers := &v1alpha1.Approvers{Users: distinct(written.Users), Groups: distinct(written.Groups), Count: cmp.Or(written.Count, 1)}
	switch users := len(approvers.Users); {
	case len(approvers.Groups) > 0:
	case users == 0:
		at.child("ask", "approvers").report("approvers need users or groups")
	case users < int(approvers.Count):
		at.child("ask", "approvers", "count").report("%d answers cannot come from %s", approvers.Count, phrase.Count(users, "user"))
	}
	if spec.AllowFailure {
		at.child("allowFailure").report("a question with approvers cannot be allowed to fail, since its expiry would get past them")
	}
	return approvers
}

// ApprovalEdit is a change to a question with approvers, or to the work that waits for their answer.
type ApprovalEdit struct {
	// Step is the question's path.
	Step string `json:"step"`
	// Change tells the first thing that differs.
	Change string `json:"change"`
	// By is who adopted the edit, if a resume did and gave a name.
	By string `json:"by,omitempty"`
}

func (e ApprovalEdit) String() string {
	if e.By == "" {
		return e.Step + " (" + e.Change + ")"
	}
	return e.Step + " (" + e.Change + "; by " + e.By + ")"
}

// ApprovalEdits returns how the approvals of one graph fare in another. Either may be nil.
func ApprovalEdits(before, after *Graph) (edits []ApprovalEdit) {
	if before == nil || after == nil || before == after {
		return nil
	}
	for question := range before.Walk(nil) {
		if !question.HasApprovers() {
			continue
		}
		change := changeToQuestion(question, after.Step(question.Name))
		if change == "" {
			change = changeToApprovedWork(question, after.Step(question.Name))
		}
		if change != "" {
			edits = append(edits, ApprovalEdit{Step: question.Name, Change: change})
		}
	}
	return edits
}

// changeToQuestion tells how a question or a group around it has changed, or returns "".
func changeToQuestion(before, after *Step) string {
	if after == nil {
		return "it is no longer in the spec"
	}
	for ; before != nil; before, after = before.Scope.Group, after.Scope.Group {
		if change := changeToStep(before, after); change != "" {
			return change
		}
	}
	return ""
}

// changeToApprovedWork tells how the steps after a question have changed, or which effect is new, or returns "".
func changeToApprovedWork(before, after *Step) string {
	for old := range before.Scope.Graph.Walk(nil) {
		switch step := after.Scope.Graph.Step(old.Name); {
		case !old.After(before):
		case step == nil:
			return old.Name + " is no longer in the spec"
		case !step.After(after):
			return old.Name + " no longer waits for it"
		case changeToStep(old, step) != "":
			return changeToStep(old, step)
		}
	}
	for step := range after.Scope.Graph.Walk(nil) {
		if before.Scope.Graph.Step(step.Name) == nil && (step.Effect || step.After(after)) {
			return step.Name + " is new"
		}
	}
	return ""
}

// changeToStep leaves out the order of steps, which is compared as a whole, and whether the run is a dry run.
func changeToStep(before, after *Step) string {
	fields := slices.DeleteFunc(after.Changes(before), func(field string) bool { return field == FieldNeeds || field == FieldDryRun })
	if len(fields) == 0 {
		return ""
	}
	return phrase.Names(fields) + " of " + after.Name + " changed"
}
