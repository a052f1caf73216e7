package lookup

import (
	"context"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/fork"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Inherit works out what a child takes from its parent, and copies that into the child's store.
func (s Sources) Inherit(ctx context.Context, child *v1alpha1.WorkflowRun, pinned graph.Pinned, parent *record.State, stored content.Inventory, now time.Time) (*facts.Inheritance, error) {
	known := &facts.Facts{Now: now, Answers: facts.NewAnswers()}
	parents := Sources{API: s.API, Namespace: s.Namespace, Blobs: &Scratch{Stored: stored}}
	inheritance, err := fork.Inherit(parent, child, pinned, known, parents.Answerer(ctx))
	if err != nil || inheritance.Forked == nil {
		return inheritance, err
	}
	artifacts := inheritance.Forked.Artifacts()
	damage, err := audit.Copy(ctx, stored, s.Blobs, record.Subjects(artifacts))
	if i := slices.IndexFunc(damage, content.IsDamage); i >= 0 {
		return facts.NoInheritance(v1alpha1.ReasonQuarantined, child.Spec.Parent.Name,
			"has lost the %s: %v. Restore it and the run goes on by itself, or fork anew with parent.from", artifacts[i], damage[i]), err
	}
	return inheritance, err
}
