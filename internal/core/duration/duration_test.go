package duration

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"0": 0, "90s": 90 * time.Second, ".5h": 30 * time.Minute, "1h 30m": 90 * time.Minute, "0.1d": day / 10, "30m1w1.5d": 17*day/2 + 30*time.Minute,
	} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v, want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "5", "soon", "-1d", "1y", "1.2.3d", "8000w", "99999999w"} {
		if got, err := Parse(text); err == nil {
			t.Errorf("%q: got %v, want an error", text, got)
		}
	}
}
