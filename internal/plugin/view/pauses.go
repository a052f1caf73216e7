package view

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// A run's status lists only some of its pauses and verdicts when it has many. The functions here
// take the rest from the journal.

// OpenPauses returns all of a run's open pauses. Those that its status does not list come last, and
// have no commands.
func (s Source) OpenPauses(ctx context.Context, run *v1alpha1.WorkflowRun) ([]v1alpha1.Pause, error) {
	pauses := summarize(run).Pauses
	// No other pause can be answered during a quarantine, and the journal may be unreadable.
	if run.Status.UnlistedPauses == 0 || run.Status.Reason == v1alpha1.ReasonQuarantined {
		return pauses, nil
	}
	j, err := s.Journal(ctx, client.ObjectKeyFromObject(run))
	if err != nil {
		return nil, err
	}
	for _, pause := range j.engine().Pauses() {
		if !slices.ContainsFunc(run.Status.Pauses, func(listed v1alpha1.Pause) bool { return listed.ID == pause.ID }) {
			pauses = append(pauses, pause)
		}
	}
	return pauses, nil
}

// OpenPause returns one of OpenPauses, or nil if none has that id.
func (s Source) OpenPause(ctx context.Context, run *v1alpha1.WorkflowRun, id string) (*v1alpha1.Pause, error) {
	matches := func(pause v1alpha1.Pause) bool { return pause.ID == id }
	if i := slices.IndexFunc(run.Status.Pauses, matches); i >= 0 {
		return &run.Status.Pauses[i], nil
	}
	pauses, err := s.OpenPauses(ctx, run)
	if i := slices.IndexFunc(pauses, matches); i >= 0 {
		return &pauses[i], nil
	}
	return nil, err
}

// StatusWithAllPauses is Status with the pauses of OpenPauses, the reports, and a budget that a template or set gives.
func (s Source) StatusWithAllPauses(ctx context.Context, key types.NamespacedName) (*Status, error) {
	run, err := s.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	if run == nil {
		return s.Status(ctx, key)
	}
	status := StatusOf(run)
	if len(status.Spend) > 0 && (run.Spec.Template != "" || run.Spec.Set != nil) {
		if j, err := s.Journal(ctx, key); err == nil { // status must also show a run whose journal is damaged
			status.addBudget(j.Graph())
		}
	}
	if run.Status.Reports > 0 {
		if status.Reports, err = s.Reports(ctx, key, ""); err != nil { // status must also work while the gateway is down
			status.Reports = &Reports{Problems: []TaskText{{run.Name, err.Error()}}}
		}
	}
	status.Pauses, err = s.OpenPauses(ctx, run)
	return status, err
}

// Commands returns the commands of an open pause. If status does not list them, it has the engine work them out.
func (s Source) Commands(ctx context.Context, run *v1alpha1.WorkflowRun, pause *v1alpha1.Pause) ([]v1alpha1.Command, error) {
	if slices.ContainsFunc(run.Status.Pauses, func(listed v1alpha1.Pause) bool { return listed.ID == pause.ID }) {
		return pause.Commands, nil
	}
	j, err := s.Journal(ctx, client.ObjectKeyFromObject(run))
	if err != nil {
		return nil, err
	}
	known, answer := s.factsOf(ctx, run, j)
	return j.engine().Commands(run, pause.ID, known, answer)
}

// PauseState says whether a pause is open and, if it is not, how it ended.
type PauseState struct {
	Open bool `json:"open,omitempty"`
	// Verdict is that of the resume which answered the pause, or was rejected and gave it a new id.
	// It is absent if the pause ended without one.
	Verdict *record.Judged `json:"verdict,omitempty"`
}

// PauseStates returns the state of each pause that has had one of these ids.
func (s *Session) PauseStates(ctx context.Context, ids []string) (map[string]PauseState, error) {
	states := map[string]PauseState{}
	if len(ids) == 0 {
		return states, nil
	}
	return states, s.with(ctx, func(run *v1alpha1.WorkflowRun) error {
		for _, id := range ids {
			state := PauseState{Open: run != nil && s.journal.State.Pause(id) != nil, Verdict: s.history.answeredAlong[id]}
			for _, verdict := range s.journal.State.Verdicts {
				// A stale entry came after the pause had ended.
				if verdict.Entry.Pause == id && verdict.Reason != v1alpha1.ReasonStalePause {
					state.Verdict = verdict
				}
			}
			states[id] = state
		}
		return nil
	})
}
