package protocol

import (
	"fmt"
	"regexp"
	"strconv"
)

// LogGap is the middle of a long log, which is not kept. A marker stands in its place, at LogHeadSize.
type LogGap struct {
	Bytes int64 `json:"bytes"`
	// Lines counts its line ends. It is zero in a log whose marker does not say.
	Lines int64 `json:"lines"`
}

// Marker returns the line that stands for the gap, or nothing if the gap is empty.
func (g LogGap) Marker() []byte {
	switch {
	case g.Bytes <= 0:
		return nil
	case g.Lines <= 0:
		return fmt.Appendf(nil, "\n[reprise: %d bytes of the log are left out here]\n", g.Bytes)
	default:
		return fmt.Appendf(nil, "\n[reprise: %d bytes of the log are left out here, in %d lines]\n", g.Bytes, g.Lines)
	}
}

var gapMarker = regexp.MustCompile(`^\n\[reprise: (\d{1,15}) bytes of the log are left out here(?:, in (\d{1,15}) lines)?\]\n`)

// CutLogGap splits what follows the head of a log into its gap, which may be empty, and its tail.
func CutLogGap(ending []byte) (gap LogGap, tail []byte) {
	found := gapMarker.FindSubmatch(ending)
	if found == nil {
		return gap, ending
	}
	gap.Bytes, _ = strconv.ParseInt(string(found[1]), 10, 64) // the pattern admits only digits
	gap.Lines, _ = strconv.ParseInt(string(found[2]), 10, 64)
	return gap, ending[len(found[0]):]
}
