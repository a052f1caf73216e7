package duration_test

import (
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/core/duration"
)

func TestParseWakeUp(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for text, want := range map[string]time.Duration{
		"2030-01-01T03:00:00+02:00": time.Hour, "1893459600": time.Hour, "1893459600.5": time.Hour + time.Second/2, "1893459600000": time.Hour,
		"90": 90 * time.Second, "1.5": 1500 * time.Millisecond, "1h30m": 90 * time.Minute, "250ms": time.Second / 4, " 42 min ": 42 * time.Minute,
		"2 Days, 3 hours and 1 second": 51*time.Hour + time.Second,
	} {
		if got, err := duration.ParseWakeUp(text, now); err != nil || got.Sub(now) != want {
			t.Errorf("%q is in %v (%v), want %v", text, got.Sub(now), err, want)
		}
	}
	for _, text := range []string{"", "3pm", "-5", "NaN", "Inf", "1e300", "999999999999", "minutes"} {
		if got, err := duration.ParseWakeUp(text, now); err == nil {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}
