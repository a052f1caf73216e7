// Package terminal turns what a program wrote for a terminal into numbered lines of styled text. Lines
// that were drawn over, as a progress bar does, keep only their last content. Other codes are dropped.
package terminal

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	// maxWidth is where a line is broken.
	maxWidth = 16 << 10
	// reach is how many lines the cursor can move up, and maxPadding how far past the end of a line.
	// They keep the work in proportion to the log.
	reach      = 64
	maxPadding = 16
)

// Screen holds a log. It is not safe for concurrent use.
type Screen struct {
	parser *ansi.Parser
	style  style
	// partialRune holds the first bytes of a character whose rest is yet to be written.
	partialRune []byte

	// closed holds the lines that the cursor cannot reach, and open the others, of which there is at least one.
	closed      lines
	open        [][]cell
	row, column int
	// redraws says that the cursor has moved up, so that lines stay open for as long as they are in reach.
	redraws bool

	// The lines from gapAt on have numbers that are higher by skipped.
	gapAt, skipped int
}

type cell struct {
	char  rune
	style style
}

// New returns an empty Screen.
func New() *Screen {
	s := &Screen{parser: ansi.NewParser(), open: make([][]cell, 1)}
	s.parser.SetDataSize(1) // nothing reads the text of a title or a link
	s.parser.SetHandler(ansi.Handler{Print: s.print, Execute: s.execute, HandleCsi: s.control})
	return s
}

// Add adds to the log.
func (s *Screen) Add(data []byte) {
	if len(s.partialRune) > 0 {
		data = slices.Concat(s.partialRune, data)
	}
	whole := len(data)
	for i := max(0, len(data)-utf8.UTFMax+1); i < whole; i++ {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			whole = i
		}
	}
	s.partialRune = bytes.Clone(data[whole:])
	for line := range bytes.Lines(data[:whole]) {
		s.addLine(bytes.CutSuffix(line, []byte("\n")))
	}
}

func (s *Screen) addLine(line []byte, ends bool) {
	if ends && !s.redraws && len(s.open[0]) == 0 && s.column == 0 && s.parser.State() == 0 && isPlain(line) {
		s.closed.addPlain(line, s.style) // most lines need no terminal
		return
	}
	for _, b := range bytes.ToValidUTF8(line, []byte(string(utf8.RuneError))) {
		s.parser.Advance(b)
	}
	if ends {
		s.parser.Reset() // a code that never ends must not swallow the rest of the log
		s.newLine()
	}
}

func isPlain(line []byte) bool {
	for _, b := range line {
		if b < ' ' && b != '\t' || b == ansi.DEL {
			return false
		}
	}
	return len(line) <= maxWidth && utf8.Valid(line)
}

// Skip ends the current line, and gives the next one a number that is higher by some lines that were dropped.
// It returns the number of the line before the gap. A Screen has at most one.
func (s *Screen) Skip(dropped int) (after int) {
	for _, row := range s.open {
		s.closed.add(row)
	}
	s.parser.Reset()
	s.open, s.row, s.column, s.style, s.partialRune = make([][]cell, 1), 0, 0, 0, nil
	s.gapAt, s.skipped = s.closed.count(), dropped
	return s.gapAt
}

func (s *Screen) print(char rune) {
	if s.column >= maxWidth {
		s.newLine()
	}
	row := s.open[s.row]
	s.column = min(s.column, len(row)+maxPadding)
	for len(row) <= s.column {
		row = append(row, cell{char: ' '})
	}
	row[s.column], s.open[s.row] = cell{char, s.style}, row
	s.column++
}

func (s *Screen) newLine() {
	s.row, s.column = s.row+1, 0
	if s.row < len(s.open) {
		return
	}
	if !s.redraws || len(s.open) > reach {
		oldest := s.open[0]
		s.closed.add(oldest)
		s.open, s.row = append(slices.Delete(s.open, 0, 1), oldest[:0]), s.row-1
		return
	}
	s.open = append(s.open, nil)
}

func (s *Screen) execute(code byte) {
	switch code {
	case '\r':
		s.column = 0
	case '\b':
		s.column = max(0, s.column-1)
	case '\t':
		s.print('\t')
	}
}

func (s *Screen) control(command ansi.Cmd, params ansi.Params) {
	if command.Prefix() != 0 || command.Intermediate() != 0 {
		return
	}
	mode, _, _ := params.Param(0, 0)
	distance := min(max(1, mode), maxWidth)
	switch command.Final() {
	case 'm':
		s.style = s.style.with(params)
	case 'A':
		s.moveUp(distance)
	case 'F':
		s.moveUp(distance)
		s.column = 0
	case 'B':
		s.row = min(s.row+distance, len(s.open)-1)
	case 'E':
		s.row, s.column = min(s.row+distance, len(s.open)-1), 0
	case 'C':
		s.column = min(s.column+distance, maxWidth-1)
	case 'D':
		s.column = max(0, s.column-distance)
	case 'G':
		s.column = distance - 1
	case 'K':
		s.eraseLine(mode)
	case 'J':
		if mode == 0 { // a log keeps what clearing the whole screen would erase
			s.eraseLine(0)
			s.open = s.open[:s.row+1]
		}
	}
}

func (s *Screen) eraseLine(mode int) {
	row := s.open[s.row]
	if mode == 0 {
		s.open[s.row] = row[:min(s.column, len(row))]
	} else if mode == 2 || s.column >= len(row)-1 {
		s.open[s.row] = row[:0]
	}
}

func (s *Screen) moveUp(distance int) {
	for ; !s.redraws && len(s.open) <= reach && s.closed.count() > s.gapAt; s.row++ {
		s.open = slices.Insert(s.open, 0, s.closed.removeLast())
	}
	s.redraws, s.row = true, max(0, s.row-distance)
}
