package view

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/storage/lookup"
)

// Preview is what a resume would do.
type Preview struct {
	// Verdict is absent if the run has no pause to answer.
	Verdict *v1alpha1.Verdict `json:"verdict,omitempty"`
	// Plan is absent if the spec has problems, or the resume abandons the run.
	Plan     *v1alpha1.Plan `json:"plan,omitempty"`
	Problems []string       `json:"problems,omitempty"`
	// Anchors holds their last readings, by which Verdict goes. AnchorsRead says that those were made for this preview.
	Anchors     []v1alpha1.AnchorStatus `json:"anchors,omitempty"`
	AnchorsRead bool                    `json:"anchorsRead,omitempty"`
	// FilesUnchecked says that the user may not read the run's files, so that Verdict takes them to be intact.
	FilesUnchecked bool `json:"filesUnchecked,omitempty"`
	// ManagerDown says that the files could not be checked for that reason.
	ManagerDown bool `json:"managerDown,omitempty"`
}

// Preview has the engine judge an entry under a run's spec, which may be an edit that is not applied.
// templates take the place of the cluster's.
func (s Source) Preview(ctx context.Context, run *v1alpha1.WorkflowRun, entry v1alpha1.Resume, templates map[string]*v1alpha1.TemplateSpec) (*Preview, error) {
	j, err := s.Journal(ctx, client.ObjectKeyFromObject(run))
	broken, err := lookup.Break(j.chain, err)
	if err != nil {
		return nil, err
	}
	known, answer := s.factsOf(ctx, run, j)
	known.Break = broken
	for name, spec := range templates {
		known.Templates[name] = facts.NewTemplate(spec)
	}
	preview := &Preview{}
	inspection, err := j.engine().Inspect(run, entry, known, preview.withoutFailedAudits(answer))
	if err != nil {
		return nil, err
	}
	preview.Plan, preview.Anchors = inspection.Plan, inspection.Anchors
	if entry.Pause != "" {
		preview.Verdict = &inspection.Verdict
	}
	for _, problem := range inspection.Problems {
		preview.Problems = append(preview.Problems, problem.String())
	}
	return preview, nil
}

// withoutFailedAudits lets someone who may resume a run, but cannot read its files, have a preview.
func (p *Preview) withoutFailedAudits(answer facts.Answerer) facts.Answerer {
	return func(wants *facts.Wants, answers *facts.Answers) error {
		err := answer(wants, answers)
		if len(wants.Audits) == 0 || !apierrors.IsForbidden(err) && !errors.Is(err, remote.ErrUnreachable) {
			return err
		}
		rest := *wants
		for wanted := range wants.Audits {
			answers.Audits[wanted] = facts.Stored[struct{}]{}
		}
		p.FilesUnchecked, p.ManagerDown, rest.Audits = apierrors.IsForbidden(err), !apierrors.IsForbidden(err), nil
		return answer(&rest, answers)
	}
}

// factsOf returns the facts of a journal that has just been read, and what answers the engine's wants without writing.
func (s Source) factsOf(ctx context.Context, run *v1alpha1.WorkflowRun, j *Journal) (*facts.Facts, facts.Answerer) {
	known := &facts.Facts{Now: time.Now(), Answers: facts.NewAnswers()}
	known.ChainVerified = true
	return known, lookup.Sources{API: s.API, Namespace: run.Namespace, Blobs: &lookup.Scratch{Stored: j.Store}}.Answerer(ctx)
}
