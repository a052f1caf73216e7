package duration

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A whole number is told apart by its size. These are the year 2001 in seconds and in milliseconds since 1970.
const (
	leastEpochSeconds = 1e9
	leastEpochMillis  = 1e12
	// mostEpochMillis keeps a time within the years that RFC 3339 can write.
	mostEpochMillis = 1e14
)

// ParseTime reads a time in RFC 3339, or as seconds or milliseconds since 1970.
func ParseTime(text string) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at, nil
	}
	switch number, err := strconv.ParseFloat(text, 64); {
	case err != nil:
	case number >= leastEpochMillis && number < mostEpochMillis:
		return time.UnixMilli(int64(number)).UTC(), nil
	case number >= leastEpochSeconds && number < mostEpochMillis/1000:
		return time.UnixMilli(int64(number * 1000)).UTC(), nil
	}
	return time.Time{}, fmt.Errorf("%q is not a time such as 2030-01-02T15:04:05Z, or seconds since 1970 such as 1893596645", text)
}

var (
	unitWord   = regexp.MustCompile(`(?:(w)eeks?|(d)ays?|(h)(?:ou)?rs?|(m)in(?:ute)?s?|(s)ec(?:ond)?s?)\b|,|\band\b`)
	bareNumber = regexp.MustCompile(`^[0-9.]+$`)
)

// ParseWakeUp reads when a service says to come back: a time as for ParseTime, or a wait from now. That
// is a duration, whose units may be words, or a number of seconds.
func ParseWakeUp(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if at, err := ParseTime(text); err == nil {
		return at, nil
	}
	short := unitWord.ReplaceAllString(strings.ToLower(text), "$1$2$3$4$5")
	if bareNumber.MatchString(short) {
		short += "s"
	}
	wait, err := Parse(short)
	if err != nil {
		return time.Time{}, fmt.Errorf("%q is neither a time nor a duration", text)
	}
	return now.Add(wait), nil
}
