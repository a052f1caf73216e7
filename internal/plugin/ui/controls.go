package ui

import "github.com/reprise-dev/reprise/internal/plugin/operate"

// controlRequest asks to hold or end a run. The page has asked for a confirmation.
type controlRequest struct {
	// Step is the path of the step to stop, or empty for the whole run.
	Step   string `json:"step"`
	Reason string `json:"reason"`
}

func suspend(r request, asked controlRequest) (outcome, error) {
	run, err := r.runs.Existing(r.Context(), r.key)
	switch terms := (operate.Suspension{Reason: asked.Reason}); {
	case err != nil:
	case asked.Step != "":
		_, err = r.runs.Stop(r.Context(), run, asked.Step, terms)
	default:
		_, err = r.runs.Suspend(r.Context(), run, terms)
	}
	return outcomeOf("", err)
}

func cancel(r request, asked controlRequest) (outcome, error) {
	run, err := r.runs.Existing(r.Context(), r.key)
	if err == nil {
		_, err = r.runs.Cancel(r.Context(), run, asked.Reason)
	}
	return outcomeOf("", err)
}
