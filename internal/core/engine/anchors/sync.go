package anchors

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// SyncSides are the sides of a conflict between the run's work and drift.
var SyncSides = []string{protocol.PreferRun, protocol.PreferRemote}

// Sync brings a step's input up to date with the drift that has been accepted since its files were made.
func (a *Watcher) Sync(l *expand.Layout, input expand.Input) (expand.Input, error) {
	// Items that run side by side keep the files that they all started from, and their merge is synced instead.
	if len(input.From) == 0 || l.Step.Scope.InParallelItem() || l.Step.InHook() {
		return input, nil
	}
	syncedTo := a.w.State.SyncedTo(input.From)
	for _, anchor := range Recorded(a.w.State, l.Step.Scope.Graph) {
		drifts := a.w.State.Anchors[anchor.Read.Name].Drifts
		lacking := slices.IndexFunc(drifts, func(drift record.Drift) bool { return drift.Position > syncedTo })
		if lacking < 0 || anchor.Sync == nil {
			continue
		}
		synced, err := a.syncWith(anchor, l.Step.Name, drifts[lacking:], input)
		if err != nil {
			return input, err
		}
		input = expand.Input{Files: synced.Files, From: append(slices.Clone(input.From), synced.ID)}
	}
	return input, nil
}

// syncWith returns the result of an anchor's sync on a step's input. Steps with the same input share it.
func (a *Watcher) syncWith(anchor *graph.Anchor, step string, drifts []record.Drift, input expand.Input) (*record.Result, error) {
	state, latest := a.w.State, drifts[len(drifts)-1]
	start := record.Started{
		Key: graph.Key(fmt.Sprint(state.LastResume)), Basis: input.From, Input: input.Files, Files: input.Files, Given: a.given(anchor, drifts[0].Old),
	}
	start.Given[protocol.InputNew] = latest.New
	for _, side := range state.Step(step).Prefer {
		if slices.Contains(SyncSides, side) {
			start.Given[protocol.InputPrefer] = side
		}
	}
	item := content.Sum(fmt.Append(nil, latest.Position, start.Input, start.Given))[:8]
	start.Task = record.TaskID{Step: anchor.Read.Name, Item: string(item), Role: record.RoleSync}
	if result := state.Task(start.Task).Result; result != nil {
		return result, nil
	}
	attempt, err := a.queue.Await(anchor.Sync, start, a.w.Clock)
	if err != nil {
		return nil, err
	}
	name := record.Plain(anchor.Read.Name)
	if attempt.End.ExitCode == protocol.ExitConflict {
		return nil, &hold.Hold{
			Reason: v1alpha1.ReasonWorkspaceConflict, Options: SyncSides, LogTail: attempt.End.LogTail,
			Cause: fmt.Sprintf("has work that conflicts with the drift of anchor %s. Nothing was dropped", name),
		}
	}
	return nil, &hold.Hold{
		Reason: v1alpha1.ReasonEnvironmentFault, LogTail: attempt.End.LogTail,
		Cause: fmt.Sprintf("cannot bring its files up to date with anchor %s: %s", name, phrase.Clip(attempt.End.Message, phrase.MaxCause)),
	}
}
