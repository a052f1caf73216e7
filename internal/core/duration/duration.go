// Package duration reads lengths of time as users write them, with days and weeks where Go stops at hours.
package duration

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var longUnit = regexp.MustCompile(`[0-9]*\.?[0-9]+[dw]`)

// Parse returns a length of time that is not negative, and can be added to any present time.
func Parse(text string) (time.Duration, error) {
	length, err := time.ParseDuration(longUnit.ReplaceAllStringFunc(strings.ReplaceAll(text, " ", ""), inHours))
	if err != nil || length < 0 || length >= math.MaxInt64/2 {
		return 0, fmt.Errorf("%q is not a duration of up to a century, such as 90s, 1h30m or 2d", text)
	}
	return length, nil
}

func inHours(term string) string {
	days, _ := strconv.ParseFloat(term[:len(term)-1], 64) // the pattern admits only numbers
	if strings.HasSuffix(term, "w") {
		days *= 7
	}
	return fmt.Sprintf("%.12fh", days*24)
}
