package record

import (
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// Spent returns how much of a meter an attempt has used. protocol.TimeMeter is in seconds.
func (a *Attempt) Spent(meter string, now time.Time) float64 {
	switch {
	case meter != protocol.TimeMeter:
		return a.Usage[meter]
	case a.End == nil:
		return max(0, now.Sub(a.StartedAt)).Seconds()
	case a.End.Duration > 0 || a.End.NotBegun:
		return a.End.Duration.Seconds()
	default: // its runner was lost
		return max(0, a.EndedAt.Sub(a.StartedAt)).Seconds()
	}
}

// Spent returns how much of a meter a task's ended attempts have taken from its step's own budget.
func (v *Task) Spent(meter string) (total float64) {
	for _, attempt := range v.Charged {
		if attempt.End != nil {
			total = roundAmount(total + attempt.Spent(meter, attempt.EndedAt))
		}
	}
	return total
}

// Remaining returns what is left of a limit.
func Remaining(limit, spent float64) float64 { return roundAmount(max(0, limit-spent)) }
