package terminal

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// style is how text looks. Every colour becomes one of the eight basic ones, which the page has a readable shade
// of in each theme. A colour is stored as its number plus one, so the zero style is the default.
type style uint16

const (
	foreground style = 0x0f
	background style = 0xf0
)

const (
	bold style = 1 << (8 + iota)
	faint
	italic
	underline
)

// attributes holds what the codes that are not colours set and clear.
var attributes = map[int]struct{ set, clear style }{
	0: {clear: ^style(0)}, 1: {set: bold}, 2: {set: faint}, 3: {set: italic}, 4: {set: underline},
	22: {clear: bold | faint}, 23: {clear: italic}, 24: {clear: underline}, 39: {clear: foreground}, 49: {clear: background},
}

// with returns the style after a "select graphic rendition" code.
func (s style) with(params ansi.Params) style {
	if len(params) == 0 {
		return 0
	}
	for len(params) > 0 {
		code, used := params[0].Param(0), 1
		switch {
		case code == 38 || code == 48 || code == 58:
			var shade color.Color
			if used = ansi.ReadStyleColor(params, &shade); used == 0 {
				return s
			} else if shade != nil && code != 58 { // which colours the underline
				s = s.withColour(code == 48, int(ansi.Convert16(shade)))
			}
		case code >= 30 && code <= 37 || code >= 90 && code <= 97:
			s = s.withColour(false, code%10)
		case code >= 40 && code <= 47 || code >= 100 && code <= 107:
			s = s.withColour(true, code%10)
		default:
			s = s&^attributes[code].clear | attributes[code].set
			for used < len(params) && params[used-1].HasMore() {
				used++
			}
		}
		params = params[min(used, len(params)):]
	}
	return s
}

func (s style) withColour(behind bool, number int) style {
	if behind {
		return s&^background | style(number%8+1)<<4
	}
	return s&^foreground | style(number%8+1)
}

func (s style) isRed() bool {
	const red = style(ansi.Red + 1)
	return s&foreground == red || s&background == red<<4
}

func (s style) class() string {
	var names []string
	if colour := s & foreground; colour != 0 {
		names = append(names, fmt.Sprint("fg", int(colour)-1))
	}
	if colour := s & background >> 4; colour != 0 {
		names = append(names, fmt.Sprint("bg", int(colour)-1))
	}
	for i, name := range []string{"bold", "faint", "italic", "underline"} {
		if s&(bold<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}
