package engine

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// syncInput brings a layout's input up to date with the drift that has been accepted since its files were made.
func (d *decision) syncInput(l *layout, files content.Ref, parents graph.Basis) (content.Ref, graph.Basis, error) {
	if len(parents) == 0 {
		return files, parents, nil
	}
	since := d.state.SyncedTo(parents)
	for _, anchor := range d.recorded(l.graph) {
		drifts := d.state.Anchors[anchor.Read.Name].Drifts
		lacking := slices.IndexFunc(drifts, func(drift record.Drift) bool { return drift.Position > since })
		if lacking < 0 || anchor.Sync == nil {
			continue
		}
		synced, err := d.sync(anchor, l.step.Name, drifts[lacking:], record.Started{Basis: parents, Input: files, Files: files})
		if err != nil {
			return files, nil, err
		}
		files, parents = synced.Files, append(slices.Clone(parents), synced.ID)
	}
	return files, parents, nil
}

var syncSides = []string{protocol.PreferRun, protocol.PreferRemote}

// sync returns the result of an anchor's sync on some files. Steps with the same input share it.
func (d *decision) sync(anchor *graph.Anchor, step string, drifts []record.Drift, start record.Started) (*record.Result, error) {
	latest := drifts[len(drifts)-1]
	start.Given = d.given(anchor, drifts[0].Old)
	start.Given[protocol.InputNew] = latest.New
	for _, side := range d.state.Step(step).Prefer {
		if slices.Contains(syncSides, side) {
			start.Given[protocol.InputPrefer] = side
		}
	}
	item := content.Sum(fmt.Append(nil, latest.Position, start.Input, start.Given))[:8]
	start.Task, start.Key = record.TaskID{Step: anchor.Read.Name, Item: string(item), Role: record.RoleSync}, graph.Key(fmt.Sprint(d.state.LastResume))
	if result := d.state.Task(start.Task).Result; result != nil {
		return result, nil
	}
	attempt, err := d.helper(anchor.Sync, start)
	if err != nil {
		return nil, err
	}
	held := &hold{
		reason: v1alpha1.ReasonEnvironmentFault, logTail: attempt.End.LogTail,
		cause: fmt.Sprintf("cannot bring its files up to date with anchor %s: %s", record.Plain(anchor.Read.Name), clip(attempt.End.Message, maxCause)),
	}
	if attempt.End.ExitCode == protocol.ExitConflict {
		held.reason, held.options = v1alpha1.ReasonWorkspaceConflict, syncSides
		held.cause = fmt.Sprintf("has work that conflicts with the drift of anchor %s. Nothing was dropped", record.Plain(anchor.Read.Name))
	}
	return nil, held
}
