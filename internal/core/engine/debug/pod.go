package debug

import (
	"errors"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/podstart"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// stepOf returns a step whose pod is the shell's.
func stepOf(v *run.View, shell *record.Shell) (*graph.Step, error) {
	past, attempt, err := v.AtStartOf(shell.Attempt)
	if err != nil {
		return nil, err
	}
	step, g := past.StepOf(attempt)
	if !g.Runnable() || step == nil || step.Shape == nil {
		return nil, errors.New("this release does not accept the spec that it ran under")
	}
	if step, err = past.SettingsOf(step, attempt); err != nil {
		return nil, err
	}
	shape := step.Shape.WithMemory(attempt.Memory).ForShell(shell.Request.ID)
	shape.ReadsEntrypoint = shape.ReadsEntrypoint && !step.ImageEntrypoint // a shell takes the place of that command
	switch ran, own := v.State.Attempts[shell.Attempt].Image, shape.Container.Image; {
	case shell.Request.Image != "":
		shape.Container.Image, shape.Container.ImagePullPolicy, shape.ReadsEntrypoint = shell.Request.Image, "", false
	case ran != "" && own != graph.GitImage && own != graph.RunnerImage: // those two also stand for a security context
		shape = shape.WithImageID(ran)
	}
	if shell.Withheld {
		shape = shape.WithoutCredentials()
	}
	return &graph.Step{Name: shell.Task().Step, Files: step.Files, Settings: &graph.Settings{Shape: shape}}, nil
}

// obstacle returns what the pod of a shell waits for, if that is known.
func obstacle(v *run.View, queue *admit.Queue, shell *record.Shell) string {
	i := slices.IndexFunc(queue.Jobs(), func(job *admit.Job) bool { return job.Start.Task == shell.Task() })
	if i < 0 {
		if slices.ContainsFunc(queue.Jobs(), func(job *admit.Job) bool { return job.Start.Task.Role == record.RoleShell }) {
			return "It waits for other shells of this run to start."
		}
		return ""
	}
	kind := queue.Jobs()[i].Kind
	found, _ := podstart.CreateFailure(v, kind)
	if pods := podstart.Unused(v, kind); found == nil && len(pods) > 0 {
		found = pods[0].Obstacle
	}
	if found == nil {
		return ""
	}
	return phrase.Sentence("It waits for a pod: " + phrase.Clip(found.Message, phrase.MaxCause))
}

// Adapt turns the assignment of the attempt that a shell looks into, into that of the shell's own attempt.
func Adapt(assignment *protocol.Assignment, shell *record.Shell, own *record.Attempt) {
	assignment.Attempt, assignment.Title, assignment.Shell = own.ID, own.Task.String(), true
	assignment.Files, assignment.DiscardFiles, assignment.LastInPod = own.Files, !shell.Request.Keep, true
	assignment.Timeout, assignment.Requires, assignment.Outputs, assignment.MustChange, assignment.Reports = 0, nil, nil, nil, nil
	assignment.LongStep = protocol.LongStep{KeepHome: assignment.KeepHome, Home: own.Home}
	if selection := assignment.Selection; selection != nil && own.Files != own.Input {
		selection.Since = &own.Input // the shell also sees what the attempt has written
	}
	if shell.Request.Image != "" {
		assignment.Launch.Wrap = false
	}
	if !shell.Withheld {
		return
	}
	assignment.Inputs = maps.Clone(assignment.Inputs)
	for _, name := range assignment.SecretInputs {
		delete(assignment.Inputs, name)
	}
	assignment.SecretInputs, assignment.SecretOutputs = nil, nil
	if last := assignment.Context.Last; last != nil {
		last.Outputs = maps.Clone(last.Outputs)
		maps.DeleteFunc(last.Outputs, func(_ string, value content.Value) bool { return value.Secret })
	}
}
