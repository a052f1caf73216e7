package ui

import (
	"testing"

	"github.com/reprise-dev/reprise/internal/plugin/ui/terminal"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestALineKeepsItsNumberAsTheEndingOfALogIsReplaced(t *testing.T) {
	// The log is the lines 1 to 9, and its head ends after the 2.
	log := &openLog{screen: terminal.New()}
	for _, part := range []view.LogPart{
		{Head: []byte("1\n2"), Ending: []byte("\n3\n4\n")},
		{Ending: append(protocol.LogGap{Bytes: 3, Lines: 2}.Marker(), "4\n5\n6\n"...)},
		{},
		{Ending: append(protocol.LogGap{Bytes: 9, Lines: 5}.Marker(), "7\n8\n9\n"...), Last: true},
	} {
		log.add(part)
		for _, line := range log.screen.Around(0).Lines {
			if text := line.Spans[0].Text; text != string(rune('0'+line.Number)) {
				t.Errorf("after %q, line %d is %q", part.Ending, line.Number, text)
			}
		}
	}
	if last := log.screen.Around(0).Last; last != 9 || log.gap.After != 2 || !log.complete {
		t.Errorf("the last line is %d, and the gap %+v", last, log.gap)
	}
}
