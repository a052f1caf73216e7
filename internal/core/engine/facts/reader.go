package facts

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// ErrWanted says that something cannot be worked out until a want has its answer.
var ErrWanted = errors.New("waiting for facts")

// Reader looks facts up. When one is lacking, it returns ErrWanted and adds the question to Wants.
// Damaged data comes back as a hold.
type Reader struct {
	*Facts
	Wants Wants

	pods map[types.UID]*Pod
}

// NewReader returns a reader that wants nothing yet.
func NewReader(known *Facts) *Reader {
	r := &Reader{Facts: known, pods: make(map[types.UID]*Pod, len(known.Pods))}
	for i := range known.Pods {
		r.pods[known.Pods[i].UID] = &known.Pods[i]
	}
	return r
}

// Incomplete reports whether the work should be done again with more facts.
func (r *Reader) Incomplete() bool { return r.Wants.Any() && !r.Exhausted }

// Pod returns the pod with that UID, or nil.
func (r *Reader) Pod(uid types.UID) *Pod { return r.pods[uid] }

// PodOf returns the pod of an attempt, which may be gone.
func (r *Reader) PodOf(attempt *record.Attempt) *Pod {
	if pod := r.pods[attempt.Runner.UID]; pod != nil {
		return pod
	}
	return &Pod{Name: attempt.Runner.Pod, Gone: true}
}

// Read returns the bytes of an output.
func (r *Reader) Read(value content.Value) ([]byte, error) {
	if value.Blob.IsZero() {
		return []byte(value.Text), nil
	}
	return lookUpStored(r.Blobs, &r.Wants.Blobs, value.Blob, true)
}

// Merge returns the outcome of a join. The name must be different for each join.
func (r *Reader) Merge(name string, join tree.Join) (tree.Merged, error) {
	return lookUpStored(r.Merges, &r.Wants.Merges, name, join)
}

// Compare answers a Comparison.
func (r *Reader) Compare(comparison Comparison) (Difference, error) {
	return lookUpStored(r.Comparisons, &r.Wants.Comparisons, comparison, true)
}

// Diverge answers a Divergence.
func (r *Reader) Diverge(works Divergence) (Difference, error) {
	return lookUpStored(r.Divergences, &r.Wants.Divergences, works, true)
}

// Audit returns what is wrong with a stored subject, if anything is.
func (r *Reader) Audit(subject audit.Subject, depth Depth) (damage, err error) {
	if subject.Ref.IsZero() {
		return nil, nil
	}
	stored, err := lookUp(r.Audits, &r.Wants.Audits, Audit{subject, depth}, true)
	return stored.Damage, err
}

// VerifyChain returns nil once the journal has been read again, or is known to be broken.
func (r *Reader) VerifyChain() error {
	if r.ChainVerified || r.Break != nil {
		return nil
	}
	r.Wants.ChainVerified = true
	return ErrWanted
}

// Mark returns nil once the store has an effect's mark.
func (r *Reader) Mark(effect, mark string) error {
	_, err := lookUp(r.Marks, &r.Wants.Marks, effect, mark)
	return err
}

// Template returns the stored template that a spec means by a name.
func (r *Reader) Template(name string) (Template, error) {
	return lookUp(r.Templates, &r.Wants.Templates, name, true)
}

// Past returns the run's state just after an attempt started.
func (r *Reader) Past(attempt protocol.AttemptID) (*record.State, error) {
	return lookUp(r.Pasts, &r.Wants.Pasts, attempt, true)
}

// Config returns a digest of each thing that a pod made now would read of ConfigMaps.
func (r *Reader) Config(reads []graph.ConfigRead) (digests map[string]content.Digest, failure error) {
	if len(reads) > 0 {
		digests = make(map[string]content.Digest, len(reads))
	}
	for _, read := range reads {
		digest, err := r.configDigest(read)
		digests[read.String()], failure = digest, cmp.Or(failure, err)
	}
	return digests, failure
}

// ChangedConfig returns the name of a ConfigMap that no longer holds what was recorded, if there is one.
func (r *Reader) ChangedConfig(recorded map[string]content.Digest) (string, error) {
	if len(recorded) == 0 {
		return "", nil
	}
	for _, text := range slices.Sorted(maps.Keys(recorded)) {
		read := graph.ParseConfigRead(text)
		if digest, err := r.configDigest(read); err != nil || digest != recorded[text] {
			return read.Name, err
		}
	}
	return "", nil
}

func (r *Reader) configDigest(read graph.ConfigRead) (content.Digest, error) {
	keys, err := lookUp(r.ConfigMaps, &r.Wants.ConfigMaps, read.Name, true)
	if read.Key != "" || len(keys) == 0 {
		return keys[read.Key], err
	}
	return content.Sum(expr.Encode(keys)), err
}

// HeldOrWanted reports whether an error is a hold or ErrWanted, which are passed on unchanged.
func HeldOrWanted(err error) bool { return hold.From(err) != nil || errors.Is(err, ErrWanted) }

func lookUp[K comparable, W, A any](answers map[K]A, wants *map[K]W, key K, want W) (A, error) {
	answer, ok := answers[key]
	if ok {
		return answer, nil
	}
	if *wants == nil {
		*wants = map[K]W{}
	}
	(*wants)[key] = want
	return answer, ErrWanted
}

func lookUpStored[K comparable, W, T any](answers map[K]Stored[T], wants *map[K]W, key K, want W) (value T, _ error) {
	stored, err := lookUp(answers, wants, key, want)
	if stored.Damage != nil {
		return value, hold.Damage(stored.Damage)
	}
	return stored.Value, err
}
