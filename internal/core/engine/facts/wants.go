package facts

import (
	"fmt"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/memo"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Wants asks for facts that take I/O to learn. Each map has the same keys as its answers.
type Wants struct {
	Blobs       map[content.Ref]bool
	Merges      map[string]tree.Join
	Comparisons map[Comparison]bool
	Divergences map[Divergence]bool
	Audits      map[Audit]bool
	ConfigMaps  map[string]bool
	Templates   map[string]bool
	// Pasts asks for the run's state just after each of these attempts started.
	Pasts map[protocol.AttemptID]bool
	// Memos asks for memoized results, and MemoSaves to save them. Both change the store, in ways that no journal depends on.
	Memos     map[string]memo.Query
	MemoSaves map[protocol.AttemptID]cache.Entry
	// ChainVerified asks to read the journal again. If that finds damage, the decision is dropped.
	ChainVerified bool
	// Inheritance asks for what the parent in the spec gives the run, whose spec uses these templates.
	Inheritance *graph.Pinned
	// Marks asks to store a mark for each of these effects.
	Marks map[string]string
	// Locks asks to tell the lock table of the journal's requests. The answer is in Facts.Locks.
	Locks bool
}

// Any reports whether anything is wanted.
func (w *Wants) Any() bool {
	return len(w.Blobs)+len(w.Merges)+len(w.Comparisons)+len(w.Divergences)+len(w.Audits)+len(w.ConfigMaps)+len(w.Templates) > 0 || w.ChainVerified || w.Writes() ||
		len(w.Memos)+len(w.MemoSaves) > 0
}

// Writes reports whether answering changes the store or the lock table or reads the journal, so that the events so far must be journalled first.
func (w *Wants) Writes() bool {
	return len(w.Marks)+len(w.Pasts) > 0 || w.Inheritance != nil || w.Locks
}

// Answers holds what Wants asked for.
type Answers struct {
	Blobs       map[content.Ref]Stored[[]byte]
	Merges      map[string]Stored[tree.Merged]
	Comparisons map[Comparison]Stored[Difference]
	Divergences map[Divergence]Stored[Difference]
	Audits      map[Audit]Stored[struct{}]
	// ConfigMaps holds a digest of each key's value. A ConfigMap that does not exist has no keys.
	ConfigMaps    map[string]map[string]content.Digest
	Templates     map[string]Template
	Pasts         map[protocol.AttemptID]*record.State
	ChainVerified bool
	Inheritance   *Inheritance
	// ConfigVersions holds the resource version of each of ConfigMaps.
	ConfigVersions map[string]string
	Memos          map[string]memo.Answer
	// MemoSaves holds why each has failed, or "".
	MemoSaves map[protocol.AttemptID]string
	// Marks holds all the marks of each effect.
	Marks map[string][]string
}

// NewAnswers returns empty answers, ready to be filled.
func NewAnswers() Answers {
	return Answers{
		Blobs: map[content.Ref]Stored[[]byte]{}, Merges: map[string]Stored[tree.Merged]{},
		Comparisons: map[Comparison]Stored[Difference]{}, Divergences: map[Divergence]Stored[Difference]{},
		Audits: map[Audit]Stored[struct{}]{}, ConfigMaps: map[string]map[string]content.Digest{}, Marks: map[string][]string{},
		ConfigVersions: map[string]string{}, Memos: map[string]memo.Answer{}, MemoSaves: map[protocol.AttemptID]string{},
		Templates: map[string]Template{}, Pasts: map[protocol.AttemptID]*record.State{},
	}
}

// Answerer adds the answers to some wants. An error is a failure that may pass.
type Answerer func(*Wants, *Answers) error

// Resolve calls compute, answers what it wants, and calls it again, until it wants nothing more or the
// facts are exhausted. This is how everything that needs I/O is kept out of the engine.
func Resolve[T any](known *Facts, answer Answerer, compute func() (T, *Wants)) (T, error) {
	for {
		result, wants := compute()
		if !wants.Any() || known.Exhausted {
			return result, nil
		}
		if err := answer(wants, &known.Answers); err != nil {
			return result, err
		}
	}
}

// Stored is something read from the store, or the finding that it is missing or damaged.
type Stored[T any] struct {
	Value  T
	Damage error
}

// Template is a RunTemplate or a ClusterRunTemplate as it is now. One that does not exist is the zero Template.
type Template struct {
	Spec   *v1alpha1.TemplateSpec
	Digest content.Digest
	// Fault is why it exists and cannot be read.
	Fault error
}

// NewTemplate returns the fact that a template has this spec.
func NewTemplate(spec *v1alpha1.TemplateSpec) Template {
	return Template{Spec: spec, Digest: graph.Digest(spec)}
}

// Comparison asks which paths differ between two trees, among those that a check is about.
type Comparison struct {
	From, To content.Ref
	// patterns holds each pattern after a NUL, so that a Comparison can be a map's key.
	patterns string
}

// NewComparison returns a comparison of the paths that match the patterns.
func NewComparison(from, to content.Ref, patterns []string) Comparison {
	return Comparison{From: from, To: to, patterns: strings.Join(append([]string{""}, patterns...), "\x00")}
}

// Patterns returns the patterns that the comparison was made with.
func (c Comparison) Patterns() []string { return strings.Split(c.patterns, "\x00")[1:] }

// Divergence asks for the tree.Divergence of two steps, each given by the trees before and after it.
type Divergence struct{ FromA, ToA, FromB, ToB content.Ref }

// Audit asks whether the store holds a subject whole.
type Audit struct {
	audit.Subject
	Depth
}

// Depth says which blobs an audit reads. The others need only have the right size.
type Depth struct {
	Suspect content.Digest
	Full    bool
}

// Difference is the answer to a Comparison or a Divergence.
type Difference struct {
	// Paths holds the first few of Count.
	Paths []string
	Count int
}

// Add counts a path.
func (d *Difference) Add(path string) {
	if d.Count++; len(d.Paths) < phrase.MaxNames {
		d.Paths = append(d.Paths, phrase.Excerpt(path, phrase.MaxCause/4))
	}
}

// Inheritance is what a run's parent gives it: a Forked whose artifacts the run's own store holds, or
// else why there is none. If it has neither, it is worth asking again in a moment.
type Inheritance struct {
	Forked  *record.Forked
	Reason  v1alpha1.Reason
	Message string
}

// NoInheritance returns why a parent gives nothing.
func NoInheritance(reason v1alpha1.Reason, parent, format string, args ...any) *Inheritance {
	return &Inheritance{Reason: reason, Message: "The parent " + parent + " " + phrase.Sentence(phrase.Clip(fmt.Sprintf(format, args...), phrase.MaxCause))}
}
