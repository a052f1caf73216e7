package controllers

import (
	"context"
	"time"

	"github.com/reprise-dev/reprise/internal/inquiry"
)

// answerTimeout keeps a store that hangs from holding a worker for good.
const answerTimeout = 5 * time.Minute

// answer finds out what a pass's decision wants to know.
func (r *WorkflowRunReconciler) answer(ctx context.Context, namespace string, p *pass) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	wants := &p.decision.Wants
	for name, value := range wants.Marks {
		stored, err := p.store.Mark(ctx, name, value)
		if err != nil {
			return err
		}
		p.facts.Marks[name] = stored
	}
	return inquiry.Sources{API: r.Reader, Namespace: namespace, Blobs: p.blobs()}.Answer(ctx, wants, &p.facts.Answers)
}
