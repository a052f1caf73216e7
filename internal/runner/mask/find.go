package mask

import (
	"bytes"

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
