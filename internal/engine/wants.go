package engine

import (
	"errors"

	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/tree"
)

// errWanted says that something cannot be worked out until a want has its answer.
var errWanted = errors.New("waiting for facts")

// Wants asks for facts that take I/O to learn. Each map's keys are those of its answers.
type Wants struct {
	Blobs      map[content.Ref]bool
	Merges     map[string]tree.Join
	ConfigMaps map[string]bool
	// Marks asks to store each value unless its mark exists. The decision's events come first.
	Marks map[string]string
}

// Any reports whether anything is wanted.
func (w *Wants) Any() bool { return len(w.Blobs)+len(w.Merges)+len(w.ConfigMaps)+len(w.Marks) > 0 }

// Answers holds what Wants asked for.
type Answers struct {
	Blobs  map[content.Ref]Stored[[]byte]
	Merges map[string]Stored[tree.Merged]
	// ConfigMaps holds a digest of each key's value. A ConfigMap that does not exist has no keys.
	ConfigMaps map[string]map[string]content.Digest
	// Marks holds each mark's stored value.
	Marks map[string]string
}

// NewAnswers returns answers to nothing, ready to be filled.
func NewAnswers() Answers {
	return Answers{
		Blobs: map[content.Ref]Stored[[]byte]{}, Merges: map[string]Stored[tree.Merged]{},
		ConfigMaps: map[string]map[string]content.Digest{}, Marks: map[string]string{},
	}
}

// Stored is something read from the store, or the finding that it is missing or damaged.
type Stored[T any] struct {
	Value  T
	Damage error
}

// lookUp returns the answer under a key, or else records the want.
func lookUp[K comparable, W, A any](answers map[K]A, wants *map[K]W, key K, want W) (A, error) {
	answer, ok := answers[key]
	if ok {
		return answer, nil
	}
	if *wants == nil {
		*wants = map[K]W{}
	}
	(*wants)[key] = want
	return answer, errWanted
}

func (d *decision) read(value content.Value) ([]byte, error) {
	if value.Blob.IsZero() {
		return []byte(value.Text), nil
	}
	stored, err := lookUp(d.facts.Blobs, &d.Wants.Blobs, value.Blob, true)
	if stored.Damage != nil {
		return nil, damaged(stored.Damage)
	}
	return stored.Value, err
}
