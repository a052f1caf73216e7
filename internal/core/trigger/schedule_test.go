package trigger

import (
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func at(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	parsed, err := time.Parse("2006-01-02T15:04Z07:00", text)
	if err != nil {
		panic(err)
	}
	return parsed
}

func scheduleOf(t *testing.T, cron, zone string) *Schedule {
	t.Helper()
	return mustCompile(t, "schedule: {cron: '"+cron+"', timeZone: '"+zone+"'}\n"+anyRun).Schedule
}

func TestTicks(t *testing.T) {
	for _, c := range []struct{ name, cron, zone, after, want string }{
		{"UTC by default", "@daily", "", "2027-03-27T00:00Z", "2027-03-28T00:00Z 2027-03-29T00:00Z"},
		{"either kind of day", "0 0 13 * FRI", "", "2027-01-07T00:00Z", "2027-01-08T00:00Z 2027-01-13T00:00Z 2027-01-15T00:00Z"},
		{"a leap day", "0 0 29 2 *", "Europe/Berlin", "2028-03-01T00:00Z", "2032-02-29T00:00+01:00"},
		{"the end of a leap year", "0 12 * * *", "Europe/Berlin", "2040-12-30T12:00Z", "2040-12-31T12:00+01:00 2041-01-01T12:00+01:00"},
		{"a skipped time comes as the clocks jump", "30 2 * * *", "Europe/Berlin", "2027-03-27T00:00Z", "2027-03-27T02:30+01:00 2027-03-28T03:00+02:00 2027-03-29T02:30+02:00"},
		{"skipped times are one tick", "0,30 2,3 * * *", "Europe/Berlin", "2027-03-28T00:00Z", "2027-03-28T03:00+02:00 2027-03-28T03:30+02:00"},
		{"a repeated time comes once", "30 2 * * *", "Europe/Berlin", "2027-10-30T12:00Z", "2027-10-31T02:30+02:00 2027-11-01T02:30+01:00"},
		{"also when asked during the repeat", "30 2 * * *", "Europe/Berlin", "2027-10-31T02:10+01:00", "2027-11-01T02:30+01:00"},
		{"every hour in spring", "30 * * * *", "America/New_York", "2027-03-14T01:00-05:00", "2027-03-14T01:30-05:00 2027-03-14T03:30-04:00"},
		{"every hour in autumn", "30 * * * *", "America/New_York", "2027-11-07T01:00-04:00", "2027-11-07T01:30-04:00 2027-11-07T01:30-05:00 2027-11-07T02:30-05:00"},
		{"a day without midnight", "@daily", "America/Santiago", "2024-09-07T12:00Z", "2024-09-08T01:00-03:00 2024-09-09T00:00-03:00"},
		{"a jump of half an hour", "15 2 * * *", "Australia/Lord_Howe", "2024-10-05T00:00Z", "2024-10-06T02:30+11:00 2024-10-07T02:15+11:00"},
	} {
		t.Run(c.name, func(t *testing.T) {
			schedule, tick := scheduleOf(t, c.cron, c.zone), at(c.after)
			for want := range strings.FieldsSeq(c.want) {
				if tick = schedule.Next(tick); !tick.Equal(at(want)) {
					t.Fatalf("got %v, want %s", tick.In(schedule.zone), want)
				}
			}
		})
	}
}

func TestEachDayHasOneTickAtAnyTimeOfDay(t *testing.T) {
	for _, zone := range []string{"Europe/Berlin", "America/New_York", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Africa/Casablanca", "Asia/Kolkata"} {
		for _, cron := range []string{"0 0 * * *", "30 0 * * *", "0 1 * * *", "45 1 * * *", "0 2 * * *", "30 2 * * *", "0 3 * * *", "30 23 * * *"} {
			schedule := scheduleOf(t, cron, zone)
			tick := time.Date(2024, 1, 1, 0, 0, 0, 0, schedule.zone).Add(-time.Second)
			for day := at("2024-01-01T00:00Z"); day.Year() < 2026; day = day.AddDate(0, 0, 1) {
				if tick = schedule.Next(tick).In(schedule.zone); tick.Format(time.DateOnly) != day.Format(time.DateOnly) {
					t.Fatalf("%s in %s: the tick of %s is %v", cron, zone, day.Format(time.DateOnly), tick)
				}
			}
		}
	}
}

func TestDue(t *testing.T) {
	const day = "2027-01-04T"
	for _, c := range []struct {
		name, spec           string
		generation, observed int64
		owed, now            string
		want                 [3]string // the tick, the first missed one, and the next
	}{
		{"not yet", "", 1, 1, "12:00", "11:59", [3]string{"", "", "12:00"}},
		{"on time", "", 1, 1, "12:00", "12:00", [3]string{"12:00", "", "14:00"}},
		{"at the deadline", "", 1, 1, "12:00", "13:00", [3]string{"12:00", "", "14:00"}},
		{"past the deadline", "", 1, 1, "12:00", "13:01", [3]string{"", "12:00", "14:00"}},
		{"after downtime", "", 1, 1, "06:00", "12:30", [3]string{"12:00", "06:00", "14:00"}},
		{"created during downtime", "", 1, -1, "", "02:30", [3]string{"02:00", "", "04:00"}},
		{"also edited then", "", 2, -1, "", "02:30", [3]string{"02:00", "", "04:00"}},
		{"created after a tick", "", 1, -1, "", "00:40", [3]string{"", "", "02:00"}},
		{"edited before its tick", "", 2, 1, "23:00", "12:10", [3]string{"", "", "14:00"}},
		{"edited with a tick owed", "", 2, 1, "12:00", "12:10", [3]string{"12:00", "", "14:00"}},
		{"suspended", "suspend: true\n", 2, 1, "12:00", "12:10", [3]string{}},
		{"suspended no longer", "", 3, 2, "", "12:10", [3]string{"", "", "14:00"}},
		{"with the clock set back", "", 1, 1, "14:00", "11:00", [3]string{"", "", "14:00"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			clock := func(text string) time.Time {
				if text == "" {
					return time.Time{}
				}
				return at(day + text + "Z")
			}
			compiled := mustCompile(t, c.spec+"schedule: {cron: '0 */2 * * *'}\n"+anyRun)
			object := compiled.Object
			object.CreationTimestamp, object.Generation, object.Status.ObservedGeneration = metav1.NewTime(clock("00:30")), c.generation, c.observed
			if c.owed != "" {
				object.Status.NextTick = new(metav1.NewTime(clock(c.owed)))
			}
			due := compiled.Due(clock(c.now))
			if !slices.EqualFunc([]time.Time{due.Tick, due.Missed, due.Next}, c.want[:], func(got time.Time, want string) bool { return got.Equal(clock(want)) }) {
				t.Errorf("got %+v, want %q", due, c.want)
			}
		})
	}
}
