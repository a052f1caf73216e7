package engine

import (
	"errors"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// errWanted says that something cannot be worked out until a want has its answer.
var errWanted = errors.New("waiting for facts")

// Wants asks for facts that take I/O to learn. Each map's keys are those of its answers.
type Wants struct {
	Blobs       map[content.Ref]bool
	Merges      map[string]tree.Join
	Comparisons map[Comparison]bool
	Divergences map[Divergence]bool
	Audits      map[Audit]bool
	ConfigMaps  map[string]bool
	// ChainVerified asks to read the journal again. If that finds damage, the decision is dropped.
	ChainVerified bool
	// Inheritance asks for what the parent in the spec gives the run. The decision's events come first.
	Inheritance bool
	// Marks asks to store a mark for each of these effects. The decision's events come first.
	Marks map[string]string
}

// Any reports whether anything is wanted.
func (w *Wants) Any() bool {
	return len(w.Blobs)+len(w.Merges)+len(w.Comparisons)+len(w.Divergences)+len(w.Audits)+len(w.ConfigMaps) > 0 || w.ChainVerified || w.Writes()
}

// Writes reports whether the events so far must be journalled before the wants are answered.
func (w *Wants) Writes() bool { return len(w.Marks) > 0 || w.Inheritance }

// Answers holds what Wants asked for.
type Answers struct {
	Blobs         map[content.Ref]Stored[[]byte]
	Merges        map[string]Stored[tree.Merged]
	Comparisons   map[Comparison]Stored[Difference]
	Divergences   map[Divergence]Stored[Difference]
	Audits        map[Audit]Stored[struct{}]
	ChainVerified bool
	Inheritance   *Inheritance
	// ConfigMaps holds a digest of each key's value. A ConfigMap that does not exist has no keys.
	ConfigMaps map[string]map[string]content.Digest
	// Marks holds all the marks of each effect.
	Marks map[string][]string
}

// NewAnswers returns answers to nothing, ready to be filled.
func NewAnswers() Answers {
	return Answers{
		Blobs: map[content.Ref]Stored[[]byte]{}, Merges: map[string]Stored[tree.Merged]{},
		Comparisons: map[Comparison]Stored[Difference]{}, ConfigMaps: map[string]map[string]content.Digest{}, Marks: map[string][]string{},
		Divergences: map[Divergence]Stored[Difference]{}, Audits: map[Audit]Stored[struct{}]{},
	}
}

// Comparison asks which paths in a check's scope differ between two trees.
type Comparison struct {
	From, To content.Ref
	// scope holds the patterns, each after a NUL, so that a Comparison can be a key.
	scope string
}

// Patterns returns the scope as evidence.Changes takes it.
func (c Comparison) Patterns() []string { return strings.Split(c.scope, "\x00")[1:] }

// Divergence asks for the tree.Divergence of two steps, each given by the trees before and after it.
type Divergence struct{ FromA, ToA, FromB, ToB content.Ref }

// Audit asks whether the store holds a subject whole, given a blob that is to be read to make sure.
type Audit struct {
	audit.Subject
	Suspect content.Digest
}

// Difference is the answer to a Comparison or a Divergence.
type Difference struct {
	// Paths holds the first few of Count.
	Paths []string
	Count int
}

// Add counts a path.
func (d *Difference) Add(path string) {
	if d.Count++; len(d.Paths) < maxNames {
		d.Paths = append(d.Paths, clip(printable(path), maxCause/4))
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

// lookUpStored is lookUp for what a step needs of the store. Damage comes back as that step's hold.
func lookUpStored[K comparable, W, T any](answers map[K]Stored[T], wants *map[K]W, key K, want W) (value T, _ error) {
	stored, err := lookUp(answers, wants, key, want)
	if stored.Damage != nil {
		return value, damaged(stored.Damage)
	}
	return stored.Value, err
}

func (d *decision) read(value content.Value) ([]byte, error) {
	if value.Blob.IsZero() {
		return []byte(value.Text), nil
	}
	return lookUpStored(d.facts.Blobs, &d.Wants.Blobs, value.Blob, true)
}
