package steplog

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/reprise-dev/reprise/internal/protocol"
)

const headSize, tailSize = 20, 8

var chunks = rapid.SliceOf(rapid.SliceOfN(rapid.Byte(), 0, 30))

func TestLogKeepsHeadAndTail(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := New(headSize, tailSize)
		var all []byte
		for _, chunk := range chunks.Draw(t, "chunks") {
			_, _ = log.Write(chunk)
			all = append(all, chunk...)
			if kept := len(log.head) + len(log.tail); kept > headSize+2*tailSize {
				t.Fatalf("it keeps %d bytes", kept)
			}
		}
		want := all
		if omitted := len(all) - headSize - tailSize; omitted > 0 {
			gap := protocol.LogGap{Bytes: int64(omitted), Lines: int64(bytes.Count(all[headSize:][:omitted], []byte("\n")))}
			want = slices.Concat(all[:headSize], gap.Marker(), all[len(all)-tailSize:])
			if read, tail := protocol.CutLogGap(log.ending()); read != gap || len(tail) != tailSize {
				t.Fatalf("the ending reads as %v and %q, want %v", read, tail, gap)
			}
		}
		if got := log.Bytes(); !bytes.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

// parts stands for the gateway.
type parts struct {
	stored map[int64][]byte
	puts   int
	down   bool
}

func (p *parts) put(_ context.Context, offset int64, part []byte) error {
	if p.down {
		return errors.New("down")
	}
	p.stored[offset] = bytes.Clone(part)
	p.puts++
	return nil
}

func (p *parts) joined() (log []byte) {
	for _, offset := range slices.Sorted(maps.Keys(p.stored)) {
		log = append(log, p.stored[offset]...)
	}
	return log
}

func TestStreamCatchesUpInFewParts(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		gateway := &parts{stored: map[int64][]byte{}}
		s := stream{log: New(headSize, tailSize), put: gateway.put, partSize: 8}
		for _, chunk := range chunks.Draw(rt, "chunks") {
			_, _ = s.log.Write(chunk)
			gateway.down = rapid.Bool().Draw(rt, "down")
			s.round(t.Context())
		}
		gateway.down = false
		for range endingRounds {
			s.round(t.Context())
		}
		if got, want := gateway.joined(), s.log.Bytes(); !bytes.Equal(got, want) {
			rt.Fatalf("the parts are %q, want %q", got, want)
		}
		if len(gateway.stored) > 4 {
			rt.Fatalf("there are %d parts, want three for the head and one for the ending", len(gateway.stored))
		}
	})
}

func TestStreamSendsTheEndingSparingly(t *testing.T) {
	gateway := &parts{stored: map[int64][]byte{}}
	s := stream{log: New(headSize, tailSize), put: gateway.put, partSize: headSize}
	_, _ = s.log.Write(make([]byte, headSize))
	for range 2 * endingRounds {
		_, _ = s.log.Write([]byte("more"))
		s.round(t.Context())
	}
	if gateway.puts != 3 {
		t.Errorf("it sent %d parts, want the head and two endings", gateway.puts)
	}
}
