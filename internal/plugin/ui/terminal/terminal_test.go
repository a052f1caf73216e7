package terminal

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// shown returns the last lines, with each styled span as <class:text>.
func shown(s *Screen) string {
	var lines []string
	for _, line := range s.Around(0).Lines {
		var text strings.Builder
		for _, span := range line.Spans {
			if span.Class != "" {
				span.Text = "<" + span.Class + ":" + span.Text + ">"
			}
			text.WriteString(span.Text)
		}
		lines = append(lines, text.String())
	}
	return strings.Join(lines, "|")
}

var logs = map[string]string{
	"one\n\ttwo\r\n\nthree":                                           "one|\ttwo||three",
	"\x1b[1;31merror\x1b[22m:\x1b[m fine\n":                           "<fg1 bold:error><fg1::> fine",
	"\x1b[92mgreen\ngoes on\n\x1b[39mplain":                           "<fg2:green>|<fg2:goes on>|plain",
	"\x1b[38;5;196ma\x1b[38;2;0;0;255;4mb\x1b[0;41mc":                 "<fg1:a><fg4 underline:b><bg1:c>",
	" 10%\r 50%\r100%\ndone":                                          "100%|done",
	"downloading\r\x1b[Kok\nworking\x1b[2K\x1b[Gdone\n|\b/\b-":        "ok|done|-",
	"top\na: 1\nb: 1\n\x1b[2Aa: 2\nb: 2\n\x1b[2F\x1b[Jall done\n":     "top|all done",
	"\x1b]0;title\a\x1b]8;;https://a.example\x1b\\link\x1b]8;;\x1b\\": "link",
	"\x1b[?25l\x1b(B\x1b7\x1b[2J\x1b[Hkept\x1b8\x00\a\x1b[?25h":       "kept",
	"\x1b]0;never ends\nnext\n\x90stray\xc3\né":                       "|next|\ufffdstray\ufffd|é",
}

func TestScreen(t *testing.T) {
	for log, want := range logs {
		whole, bytewise := New(), New()
		whole.Add([]byte(log))
		for i := range len(log) {
			bytewise.Add([]byte{log[i]})
			bytewise.Around(0)
		}
		if shown(whole) != want || shown(bytewise) != want {
			t.Errorf("%q gives %q, and byte by byte %q; want %q", log, shown(whole), shown(bytewise), want)
		}
	}
}

func TestLinesKeepTheirNumbersAcrossAGap(t *testing.T) {
	s := New()
	for i := 1; i < 1000; i++ {
		s.Add(fmt.Appendf(nil, "line %d\n", i))
	}
	s.Add([]byte("line 10"))
	after := s.Skip(8999)
	s.Add([]byte("000\n\x1b[31mLINE 10001\n\x1b[0mline 10002\n"))
	if window := s.Around(500); after != 1000 || window.Last != 10002 || len(window.Lines) != 2*sideLines || window.Lines[sideLines].Spans[0].Text != "line 500" {
		t.Errorf("the gap is after %d, and the window has %d lines up to %d", after, len(window.Lines), window.Last)
	}
	if got := s.Around(5000).Lines[sideLines].Number; got != 10000 {
		t.Errorf("a line in the gap leads to %d", got)
	}
	if got := s.Search("line 1000", false).Lines; !slices.Equal(got, []int{10001, 10002}) {
		t.Errorf("the search found %v", got)
	}
	if got := s.Search("", true).Lines; !slices.Equal(got, []int{10001}) {
		t.Errorf("the red lines are %v", got)
	}
}

func FuzzScreen(f *testing.F) {
	for log := range logs {
		f.Add([]byte(log))
	}
	f.Fuzz(func(t *testing.T, log []byte) {
		s := New()
		s.Add(log)
		s.Search("a", true)
		if text := shown(s); !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\r\n\x00") {
			t.Errorf("%q gives %q", log, text)
		}
	})
}
