// Package taskpath reads and writes the paths that name steps and tasks, such as sample[s1]/align.
//
// A path is a list of segments, joined by slashes. A segment is the name of a step, and in brackets
// the key of one of its items. A key is written as it is, unless it starts with a double quote or
// holds "]/". It is then quoted like a Go string.
package taskpath

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Segment is a step, and one of its items unless Key is empty.
type Segment struct{ Name, Key string }

// Path leads from the run's own steps down through groups.
type Path []Segment

// Parse reads a path.
func Parse(text string) (Path, error) {
	var path Path
	for rest, more := text, true; more; rest, more = strings.CutPrefix(rest, "/") {
		segment, after, err := cutSegment(rest)
		if err != nil {
			return nil, fmt.Errorf("%q is not a path such as build, test[linux] or sample[s1]/align: %w", text, err)
		}
		path, rest = append(path, segment), after
	}
	return path, nil
}

// cutSegment reads the first segment. What is left is empty or starts with a slash.
func cutSegment(text string) (segment Segment, rest string, err error) {
	end := strings.IndexAny(text, "[/")
	if end < 0 {
		end = len(text)
	}
	if segment.Name, rest = text[:end], text[end:]; segment.Name == "" {
		return segment, "", errors.New("a step's name is missing")
	}
	if inside, bracketed := strings.CutPrefix(rest, "["); bracketed {
		if segment.Key, rest, err = cutKey(inside); err == nil && segment.Key == "" {
			err = errors.New("a key is empty")
		}
	}
	return segment, rest, err
}

// cutKey reads a key and the bracket that closes it.
func cutKey(text string) (key, rest string, err error) {
	closes := func(after string) bool { return after == "]" || strings.HasPrefix(after, "]/") }
	if !strings.HasPrefix(text, `"`) {
		end := strings.Index(text+"/", "]/")
		if end < 0 {
			return "", "", errors.New("a key lacks its closing bracket")
		}
		return text[:end], text[end+1:], nil
	}
	quoted, err := strconv.QuotedPrefix(text)
	if err != nil || !closes(text[len(quoted):]) {
		return "", "", errors.New("a quoted key must end with a quote and a bracket")
	}
	key, err = strconv.Unquote(quoted)
	return key, text[len(quoted)+1:], err
}

// String writes a segment.
func (s Segment) String() string { return Item(s.Name, s.Key) }

// String writes a path, so that Parse reads it back.
func (p Path) String() string {
	segments := make([]string, len(p))
	for i, segment := range p {
		segments[i] = segment.String()
	}
	return strings.Join(segments, "/")
}

// Item returns the path of an item of a step. With an empty key, that is the path of the step.
func Item(step, key string) string {
	switch {
	case key == "":
		return step
	case strings.HasPrefix(key, `"`) || strings.Contains(key, "]/"):
		key = strconv.Quote(key)
	}
	return step + "[" + key + "]"
}

// Split returns the path of the step that p ends in, and the key of its item if p names one.
func (p Path) Split() (step, key string) {
	last := len(p) - 1
	return append(p[:last:last], Segment{Name: p[last].Name}).String(), p[last].Key
}

// Definition returns the path without its keys, which names the same steps in every item.
func (p Path) Definition() Path {
	bare := make(Path, len(p))
	for i, segment := range p {
		bare[i].Name = segment.Name
	}
	return bare
}

// Covers reports whether other is p or lies inside it. A segment of p without a key stands for every item.
func (p Path) Covers(other Path) bool {
	return len(p) <= len(other) && slices.EqualFunc(p, other[:len(p)], func(outer, inner Segment) bool {
		return outer.Name == inner.Name && (outer.Key == "" || outer.Key == inner.Key)
	})
}

// Covers is Path.Covers for paths as text. Text that is not a path covers nothing.
func Covers(outer, inner string) bool {
	p, err := Parse(outer)
	other, _ := Parse(inner)
	return err == nil && p.Covers(other)
}
