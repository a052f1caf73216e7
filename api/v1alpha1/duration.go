package v1alpha1

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"
)

// Duration is a length of time such as 90s, 1h30m or 2d.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Pattern=`^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$`
type Duration string

var (
	durationTerm  = regexp.MustCompile(`([0-9]+(?:\.[0-9]+)?)(ms|s|m|h|d|w) ?`)
	durationUnits = map[string]time.Duration{
		"ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour,
		"d": 24 * time.Hour, "w": 7 * 24 * time.Hour,
	}
)

// Parse returns the length of time, which is zero if d is empty.
func (d Duration) Parse() (time.Duration, error) {
	if durationTerm.ReplaceAllString(string(d), "") != "" {
		return 0, fmt.Errorf("%q is not a duration such as 90s, 1h30m or 2d", string(d))
	}
	var total float64
	for _, term := range durationTerm.FindAllStringSubmatch(string(d), -1) {
		count, _ := strconv.ParseFloat(term[1], 64) // the pattern admits only numbers
		total += count * float64(durationUnits[term[2]])
	}
	if total >= math.MaxInt64/2 {
		return 0, fmt.Errorf("%q is more than a century", string(d))
	}
	return time.Duration(math.Round(total)), nil
}
