package resume

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/services"
	"github.com/reprise-dev/reprise/internal/core/record"
)

func (t target) usesServices() bool { return t.step != nil && len(t.step.Services) > 0 }

// Losses returns the services that a paused step uses, and whose state is gone.
func (j *Judge) Losses(pause *record.Pause) []*services.Loss {
	return services.Losses(j.View, j.Accepted.Step(pause.Step))
}

// answerLosses returns what an entry does about the lost state of the paused step's services.
func (j *Judge) answerLosses(entry v1alpha1.Resume, pause *record.Pause) (changes []record.Change, _ error) {
	for _, loss := range j.Losses(pause) {
		if entry.EmptyServices {
			changes = append(changes, &record.ServiceEmptied{Service: loss.Service})
		} else if pause.Reason == v1alpha1.ReasonServiceLost && entry.From == "" && !entry.Fresh && entry.Import == nil && entry.Skip == nil && j.SpecAccepted() {
			return nil, inapplicable("%s Resume from %s, or with emptyServices: true", loss, loss.From)
		}
	}
	return changes, nil
}

// withLosses makes the ways on from a pause settle the lost state of its step's services too, so that one resume does.
func (j *Judge) withLosses(pause *record.Pause, ways []way) []way {
	losses := j.Losses(pause)
	if len(losses) == 0 || pause.Reason == v1alpha1.ReasonQuarantined || pause.Reason == v1alpha1.ReasonSuspended {
		return ways
	}
	for i := range ways {
		if one := &ways[i]; !one.entry.Abandon && !one.entry.Fresh && one.entry.From == "" && one.entry.Import == nil && one.entry.Skip == nil {
			one.entry.EmptyServices, one.purpose = true, one.purpose+", with empty services"
		}
	}
	return slices.Insert(ways, 0, way{"run again from " + losses[0].From + ", to fill service " + losses[0].Service.Name + " again", v1alpha1.Resume{From: losses[0].From}})
}
