package facts

import (
	"time"
)

// Clock is the time of one decision. It remembers the earliest moment that the decision waits for.
type Clock struct {
	Now time.Time
	// WakeAt is when to decide again if nothing else happens, or zero.
	WakeAt time.Time
}

// Reached reports whether a time has come. If it has not, the run is woken when it does.
func (c *Clock) Reached(at time.Time) bool {
	if !c.Now.Before(at) {
		return true
	}
	c.Wake(at)
	return false
}

// Wake asks for another decision no later than at.
func (c *Clock) Wake(at time.Time) {
	if c.WakeAt.IsZero() || at.Before(c.WakeAt) {
		c.WakeAt = at
	}
}

// DecideAgain asks for another decision at once, to act on an event that came too late for this one.
func (c *Clock) DecideAgain() { c.Wake(c.Now) }

// Poll asks for another look at something that is not watched: soon at first, and later once a minute.
func (c *Clock) Poll(since time.Time) {
	c.Wake(c.Now.Add(min(max(c.Now.Sub(since)/4, time.Second), time.Minute)))
}
