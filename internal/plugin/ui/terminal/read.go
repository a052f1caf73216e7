package terminal

import (
	"bytes"
	"slices"
)

// Bounds on each side of a Window, and on Matches.
const (
	sideLines  = 250
	sideBytes  = 128 << 10
	sideSpans  = 1000
	maxMatches = 1000
)

// Line is a line and its number, which counts from 1.
type Line struct {
	Number int    `json:"number"`
	Spans  []Span `json:"spans"`
}

// Window is some lines of a log.
type Window struct {
	Lines []Line `json:"lines"`
	// Last is the number of the log's last line.
	Last int `json:"last"`
}

// Matches is the lines that a search has found.
type Matches struct {
	// Lines holds the numbers of the first of Count.
	Lines []int `json:"lines"`
	Count int   `json:"count"`
}

// Size returns about how many bytes of memory the Screen takes.
func (s *Screen) Size() int {
	return cap(s.closed.text) + 4*cap(s.closed.starts) + 8*cap(s.closed.changes)
}

// withAllLines calls read while the open lines, less the empty ones at the end, stand after the closed ones.
func (s *Screen) withAllLines(read func(all *lines)) {
	defer s.closed.truncate(s.closed.count())
	open := s.open
	for len(open) > 0 && len(open[len(open)-1]) == 0 {
		open = open[:len(open)-1]
	}
	for _, row := range open {
		s.closed.add(row)
	}
	read(&s.closed)
}

func (s *Screen) numberOf(index int) int {
	if index >= s.gapAt {
		return index + 1 + s.skipped
	}
	return index + 1
}

func (s *Screen) indexOf(number int) int {
	if number > s.gapAt {
		return max(s.gapAt, number-1-s.skipped)
	}
	return number - 1
}

// Around returns the lines on both sides of one, or the last ones if its number is zero or past the end.
func (s *Screen) Around(number int) (window Window) {
	s.withAllLines(func(all *lines) {
		window = Window{Lines: []Line{}}
		if all.count() == 0 {
			return
		}
		middle := all.count() - 1
		if number > 0 {
			middle = min(middle, s.indexOf(number))
		}
		window.Lines = s.side(all, middle-1, -1)
		slices.Reverse(window.Lines)
		window.Lines, window.Last = append(window.Lines, s.side(all, middle, 1)...), s.numberOf(all.count()-1)
	})
	return window
}

func (s *Screen) side(all *lines, from, direction int) (found []Line) {
	size, spans := 0, 0
	for i := from; i >= 0 && i < all.count() && len(found) < sideLines && size < sideBytes && (spans < sideSpans || len(found) < 8); i += direction {
		line := Line{s.numberOf(i), all.spans(i)}
		for j, span := range line.Spans {
			line.Spans[j].Class, size = span.style.class(), size+len(span.Text)
		}
		found, spans = append(found, line), spans+len(line.Spans)
	}
	return found
}

// Search returns the lines that hold a text, whatever its case. With onlyRed, some of the line must be red.
func (s *Screen) Search(text string, onlyRed bool) Matches {
	matches, wanted := Matches{Lines: []int{}}, bytes.ToLower([]byte(text))
	s.withAllLines(func(all *lines) {
		var red []bool
		if onlyRed {
			red = all.redLines()
		}
		index := 0
		for line := range bytes.Lines(bytes.ToLower(all.text)) {
			if (!onlyRed || red[index]) && bytes.Contains(line, wanted) {
				if matches.Count++; matches.Count <= maxMatches {
					matches.Lines = append(matches.Lines, s.numberOf(index))
				}
			}
			index++
		}
	})
	return matches
}
