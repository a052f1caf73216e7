package trigger

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // the manager's image has no time zones

	cron "github.com/netresearch/go-cron"
)

const (
	defaultDeadline = time.Hour
	// minDeadline leaves time for a tick that is on time.
	minDeadline = 10 * time.Second
	allHours    = 1<<24 - 1
)

// cronParser reads a line as crontab does: if both kinds of day are given, either one is enough.
var cronParser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom)

// Schedule is a series of ticks.
type Schedule struct {
	cron     *cron.SpecSchedule
	zone     *time.Location
	deadline time.Duration
}

func parseCron(text string) (*cron.SpecSchedule, error) {
	if strings.Contains(text, "TZ=") {
		return nil, errors.New("write the time zone in timeZone")
	}
	parsed, err := cronParser.Parse(strings.TrimSpace(text))
	if err != nil {
		return nil, fmt.Errorf("%q: %w", text, err)
	}
	fields, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return nil, fmt.Errorf("%q names no times of day; write five fields, as in */15 * * * *", text)
	}
	// Any date that exists comes within the years that the library searches from here, 29 February too.
	if fields.Next(time.Unix(0, 0).UTC()).IsZero() {
		return nil, fmt.Errorf("%q names a date that does not exist", text)
	}
	return fields, nil
}

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local {
		return nil, fmt.Errorf("%q is not a time zone such as UTC or Europe/Berlin", name)
	}
	return zone, nil
}

// Next returns the first tick after a time.
//
// Where the clocks change, a schedule for every hour follows the time that really passes. Any other ticks once
// for each time of day that it names: as the clocks jump if they skip that time, and the first time if they repeat it.
// The library ticks twice for a repeated time, so it is asked only about stretches with one offset.
func (s *Schedule) Next(after time.Time) time.Time {
	timesOfDay := s.cron.Hour&allHours != allHours
	for within := after; ; {
		start, end := s.stretchAt(within)
		tick := s.cron.Next(after.In(time.FixedZone("", int(s.offsetAt(within).Seconds()))))
		switch endOfRepeat := start.Add(-s.jumpAt(start)); {
		case tick.IsZero():
			return tick
		case timesOfDay && !start.IsZero() && tick.Before(endOfRepeat):
			after = endOfRepeat.Add(-time.Second)
		case end.IsZero() || tick.Before(end):
			return tick.UTC()
		case timesOfDay && tick.Before(end.Add(s.jumpAt(end))):
			return end.UTC()
		default:
			within, after = end, end.Add(-time.Second)
		}
	}
}

// stretchAt returns the bounds of a time around t in which the clocks do not change. Either may be zero, for none.
func (s *Schedule) stretchAt(t time.Time) (start, end time.Time) {
	start, end = t.In(s.zone).ZoneBounds()
	if !end.IsZero() && !end.After(t) {
		end = end.Add(24 * time.Hour) // ZoneBounds ends a leap year after 365 days
	}
	return start, end
}

func (s *Schedule) offsetAt(t time.Time) time.Duration {
	_, seconds := t.In(s.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// jumpAt returns how far the clocks go forward at an instant.
func (s *Schedule) jumpAt(t time.Time) time.Duration {
	return s.offsetAt(t) - s.offsetAt(t.Add(-time.Second))
}

// Due is what a schedule asks for at one moment. Each of its times is zero if there is none.
type Due struct {
	// Tick is the one to start a run for: the latest that has come, unless its deadline has passed.
	Tick time.Time
	// Missed is the first of the ticks that have come and start nothing.
	Missed time.Time
	// Next is the first tick that has yet to come.
	Next time.Time
}

// Due looks at the ticks from a time on, that time included.
func (s *Schedule) Due(from, now time.Time) Due {
	first := s.Next(from.Add(-time.Second))
	due := Due{Next: first}
	if oldest := now.Add(-s.deadline); first.Before(oldest) {
		due.Next = s.Next(oldest.Add(-time.Nanosecond))
	}
	for !due.Next.IsZero() && !due.Next.After(now) {
		due.Tick, due.Next = due.Next, s.Next(due.Next)
	}
	if !first.After(now) && !first.Equal(due.Tick) {
		due.Missed = first
	}
	return due
}
