// Package mask hides secret values in text and in streams.
package mask

import (
	"bytes"
	"strings"
)

const (
	// Marker stands in for each run of hidden bytes.
	Marker = "***"
	// MinLength is the length of the shortest text that is hidden. Hiding "1" or "no" would garble
	// a log, and the gaps would give the value away.
	MinLength = 4
)

// Set finds any number of secrets in one pass over a text: it is an Aho-Corasick automaton. It is
// immutable, and so safe for concurrent use.
type Set struct {
	states []state
	// first is the root's edges as a table, because nearly all text is read there.
	first [256]stateID
}

// stateID indexes Set.states. Zero is the root, and also "none".
type stateID int32

// state stands for a prefix of a secret.
type state struct {
	child, sibling stateID
	// fallback is the state of the longest proper suffix that is a prefix too.
	fallback stateID
	// matched is the length of the longest secret that ends here.
	matched int32
	// open is the length of the longest suffix that more text could make a secret.
	open  int32
	label byte
}

// NewSet returns a Set that hides each line of each value, without the space around it.
func NewSet(values ...string) *Set {
	s := &Set{states: make([]state, 1)}
	for _, value := range values {
		for _, pattern := range patterns(value) {
			s.insert(pattern)
		}
	}
	s.link()
	return s
}

// patterns returns the texts to hide for one value. Lines too short to hide alone, such as a
// brace, are hidden where the whole value appears.
func patterns(value string) []string {
	var found []string
	hasShortLine := false
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= MinLength {
			found = append(found, line)
		} else if line != "" {
			hasShortLine = true
		}
	}
	if whole := strings.TrimSpace(value); hasShortLine && len(whole) >= MinLength {
		found = append(found, whole)
	}
	return found
}

func (s *Set) insert(pattern string) {
	var at stateID
	for i := range len(pattern) {
		next := s.edge(at, pattern[i])
		if next == 0 {
			next = stateID(len(s.states))
			s.states = append(s.states, state{label: pattern[i], sibling: s.states[at].child})
			s.states[at].child = next
			s.states[at].open = int32(i)
			if at == 0 {
				s.first[pattern[i]] = next
			}
		}
		at = next
	}
	s.states[at].matched = int32(len(pattern))
}

// link sets the fallbacks breadth first, so that each state inherits from a finished one.
func (s *Set) link() {
	for queue := []stateID{0}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		for id := s.states[parent].child; id != 0; id = s.states[id].sibling {
			child := &s.states[id]
			if parent != 0 {
				child.fallback = s.next(s.states[parent].fallback, child.label)
			}
			child.matched = max(child.matched, s.states[child.fallback].matched)
			child.open = max(child.open, s.states[child.fallback].open)
			queue = append(queue, id)
		}
	}
}

func (s *Set) edge(from stateID, label byte) stateID {
	if from == 0 {
		return s.first[label]
	}
	id := s.states[from].child
	for id != 0 && s.states[id].label != label {
		id = s.states[id].sibling
	}
	return id
}

func (s *Set) next(from stateID, label byte) stateID {
	for ; from != 0; from = s.states[from].fallback {
		if to := s.edge(from, label); to != 0 {
			return to
		}
	}
	return s.first[label]
}

// Contains reports whether data holds anything that s hides.
func (s *Set) Contains(data []byte) bool {
	_, err := s.Finder().Write(data)
	return err != nil
}

// Hide returns text with its secrets replaced by Marker.
func (s *Set) Hide(text string) string {
	var out bytes.Buffer
	w := NewWriter(&out, func() *Set { return s })
	_, _ = w.Write([]byte(text)) // a Buffer does not fail
	_ = w.Close()
	return out.String()
}
