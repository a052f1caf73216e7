package content

import (
	"fmt"
	"strings"
)

// Span is the range of bytes from Start up to, and not including, End.
type Span struct{ Start, End int }

// Spans is a list of Span in the form "4-12 30-38". It is text so that a Value stays comparable.
type Spans string

// NewSpans returns the stored form of a list.
func NewSpans(list []Span) Spans {
	words := make([]string, len(list))
	for i, span := range list {
		words[i] = fmt.Sprintf("%d-%d", span.Start, span.End)
	}
	return Spans(strings.Join(words, " "))
}

// Of returns the parts of data that the spans cover. If there are no spans, or one does not fit,
// it returns all of data.
func (s Spans) Of(data []byte) []string {
	var parts []string
	for word := range strings.FieldsSeq(string(s)) {
		var start, end uint
		if _, err := fmt.Sscanf(word, "%d-%d", &start, &end); err != nil || start > end || end > uint(len(data)) {
			return []string{string(data)}
		}
		parts = append(parts, string(data[start:end]))
	}
	if len(parts) == 0 {
		return []string{string(data)}
	}
	return parts
}
