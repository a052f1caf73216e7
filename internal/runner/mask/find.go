package mask

import (
	"bytes"
	"errors"
	"io"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Find returns where each secret first occurs in data, as at most limit spans. A secret inside a
// longer one has a span of its own, and the lines of one value share a span. If there are too many,
// the last span grows to cover the rest.
func (s *Set) Find(data []byte, limit int) []content.Span {
	var spans []content.Span
	visited, found := map[stateID]bool{}, map[string]bool{}
	var at stateID
	for i, b := range data {
		at = s.next(at, b)
		for id := at; s.states[id].matched > 0 && !visited[id]; id = s.states[id].fallback {
			visited[id] = true
			span := content.Span{Start: i + 1 - int(s.states[id].matched), End: i + 1}
			text := string(data[span.Start:span.End])
			if found[text] {
				continue
			}
			found[text] = true
			if last := len(spans) - 1; last >= 0 && (len(spans) == limit || onNextLine(data, spans[last], span)) {
				spans[last] = content.Span{Start: min(spans[last].Start, span.Start), End: span.End}
			} else {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// onNextLine reports whether only a line break and blanks lie between two spans.
func onNextLine(data []byte, first, second content.Span) bool {
	if first.End > second.Start {
		return false
	}
	gap := data[first.End:second.Start]
	return len(bytes.TrimSpace(gap)) == 0 && bytes.ContainsRune(gap, '\n')
}

// ErrFound is the error of a Finder that has come upon a secret.
var ErrFound = errors.New("found a secret")

// Finder returns a writer that fails with ErrFound once the stream holds anything that s hides.
func (s *Set) Finder() io.Writer { return &finder{set: s} }

type finder struct {
	set *Set
	at  stateID
}

func (f *finder) Write(p []byte) (int, error) {
	for i, b := range p {
		if f.at = f.set.next(f.at, b); f.set.states[f.at].matched > 0 {
			return i, ErrFound
		}
	}
	return len(p), nil
}
