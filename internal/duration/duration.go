// Package duration reads lengths of time as users write them, with days and weeks where Go stops at hours.
package duration

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"
)

var (
	term  = regexp.MustCompile(`([0-9]+(?:\.[0-9]+)?)(ms|s|m|h|d|w) ?`)
	units = map[string]time.Duration{
		"ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour,
		"d": 24 * time.Hour, "w": 7 * 24 * time.Hour,
	}
)

// Parse returns the length of time, which is zero if the text is empty.
func Parse(text string) (time.Duration, error) {
	if term.ReplaceAllString(text, "") != "" {
		return 0, fmt.Errorf("%q is not a duration such as 90s, 1h30m or 2d", text)
	}
	var total float64
	for _, parts := range term.FindAllStringSubmatch(text, -1) {
		count, _ := strconv.ParseFloat(parts[1], 64) // the pattern admits only numbers
		total += count * float64(units[parts[2]])
	}
	if total >= math.MaxInt64/2 {
		return 0, fmt.Errorf("%q is more than a century", text)
	}
	return time.Duration(math.Round(total)), nil
}
