package lookup

import (
	"context"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Inherit works out what a child takes from its parent, and copies that into the child's store.
func (s Sources) Inherit(ctx context.Context, child *v1alpha1.WorkflowRun, parent *record.State, stored content.Inventory, now time.Time) (*engine.Inheritance, error) {
	facts := &engine.Facts{Now: now, Answers: engine.NewAnswers()}
	parents := Sources{API: s.API, Namespace: s.Namespace, Blobs: &Scratch{Stored: stored}}
	inheritance, wants := engine.Bequeath(parent, child, facts)
	for ; wants.Any(); inheritance, wants = engine.Bequeath(parent, child, facts) {
		if err := parents.Answer(ctx, &wants, &facts.Answers); err != nil {
			return nil, err
		}
	}
	if inheritance.Forked == nil {
		return inheritance, nil
	}
	artifacts := inheritance.Forked.Artifacts()
	damage, err := audit.Copy(ctx, stored, s.Blobs, record.Subjects(artifacts))
	if i := slices.IndexFunc(damage, content.IsDamage); i >= 0 {
		return engine.NoInheritance(v1alpha1.ReasonQuarantined, child.Spec.Parent.Name,
			"has lost the %s: %v. Restore it and the run goes on by itself, or fork anew with parent.from", artifacts[i], damage[i]), err
	}
	return inheritance, err
}
