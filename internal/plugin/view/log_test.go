package view

import (
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestAFollowerGetsEachByteOnceAndIsToldWhatItMissed(t *testing.T) {
	var got strings.Builder
	cursor := &logCursor{to: &got}
	ending := func(dropped int64, tail string) LogPart {
		return LogPart{Ending: append(protocol.LogGap{Bytes: dropped}.Marker(), tail...)}
	}
	for _, part := range []LogPart{{Head: []byte("head ")}, ending(0, "01"), ending(0, "0123"), {}, ending(2, "2345"), ending(2, "2345"), ending(9, "9abc")} {
		if err := cursor.write(part); err != nil {
			t.Fatal(err)
		}
	}
	if want := "head 012345\n[reprise: 3 bytes of the log are left out here]\n9abc"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
