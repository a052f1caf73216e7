package terminal

import (
	"sort"
	"unicode/utf8"
)

// lines holds millions of lines in little more room than their text takes.
type lines struct {
	// text has a newline after each line, and starts holds where each begins.
	text   []byte
	starts []uint32
	// changes holds the places in text where the style changes.
	changes []styleChange
}

type styleChange struct {
	at    uint32
	style style
}

// Span is text in one style.
type Span struct {
	Text string `json:"text"`
	// Class names the style for a style sheet, as in "fg1 bold". The digits are those of the eight ANSI colours.
	Class string `json:"class,omitempty"`

	style style
}

func (l *lines) count() int { return len(l.starts) }

func (l *lines) setStyle(to style) {
	if n := len(l.changes); n == 0 && to != 0 || n > 0 && l.changes[n-1].style != to {
		l.changes = append(l.changes, styleChange{uint32(len(l.text)), to})
	}
}

func (l *lines) addPlain(line []byte, in style) {
	l.starts = append(l.starts, uint32(len(l.text)))
	l.setStyle(in)
	l.text = append(append(l.text, line...), '\n')
}

func (l *lines) add(row []cell) {
	l.starts = append(l.starts, uint32(len(l.text)))
	for _, c := range row {
		l.setStyle(c.style)
		l.text = utf8.AppendRune(l.text, c.char)
	}
	l.text = append(l.text, '\n')
}

func (l *lines) removeLast() (row []cell) {
	last := l.count() - 1
	for _, span := range l.spans(last) {
		for _, char := range span.Text {
			row = append(row, cell{char, span.style})
		}
	}
	l.truncate(last)
	return row
}

// truncate keeps the first count lines.
func (l *lines) truncate(count int) {
	if count < l.count() {
		end := l.starts[count]
		l.text, l.starts = l.text[:end], l.starts[:count]
		l.changes = l.changes[:sort.Search(len(l.changes), func(i int) bool { return l.changes[i].at >= end })]
	}
}

// end returns the place of a line's newline.
func (l *lines) end(index int) uint32 {
	if index+1 < l.count() {
		return l.starts[index+1] - 1
	}
	return uint32(len(l.text) - 1)
}

// spans leaves each Class empty.
func (l *lines) spans(index int) []Span {
	spans, at, end := []Span{}, l.starts[index], l.end(index)
	for next := sort.Search(len(l.changes), func(i int) bool { return l.changes[i].at > at }); at < end; next++ {
		span, until := Span{}, end
		if next > 0 {
			span.style = l.changes[next-1].style
		}
		if next < len(l.changes) {
			until = min(end, l.changes[next].at)
		}
		span.Text, at = string(l.text[at:until]), until
		spans = append(spans, span)
	}
	return spans
}

// redLines returns, for each line, whether any of its text is red.
func (l *lines) redLines() []bool {
	red, line := make([]bool, l.count()), 0
	for i, change := range l.changes {
		until := uint32(len(l.text))
		if i+1 < len(l.changes) {
			until = l.changes[i+1].at
		}
		if !change.style.isRed() {
			continue
		}
		for line < l.count() && l.end(line) < change.at {
			line++
		}
		for j := line; j < l.count() && l.starts[j] < until; j++ {
			red[j] = red[j] || max(l.starts[j], change.at) < min(l.end(j), until)
		}
	}
	return red
}
