package facts

import (
	"errors"
	"fmt"

	"github.com/reprise-dev/reprise/internal/core/expr"
)

// ErrPostponed is ErrWanted for work on expressions that is left to the next decision.
var ErrPostponed = fmt.Errorf("%w: this decision has used its allowance", ErrWanted)

// Effort bounds the work that one decision, with all its rounds, does on expressions. The zero Effort has no bounds.
type Effort struct {
	// Allowance is the number of operations after which work that can wait is postponed.
	Allowance int64
	// Pacer is called during all such work. Once it has returned an error, the decision and its run must be thrown away.
	Pacer expr.Pacer

	// total counts all operations. charged counts those that no later decision will repeat, so that each makes progress.
	total, charged        int64
	postponing, postponed bool
}

// Count adds the operations of an evaluation.
func (e *Effort) Count(operations int64) { e.total += operations }

// Bound runs a stage whose work can wait, and reports whether any was postponed.
func (e *Effort) Bound(stage func()) (postponed bool) {
	e.postponing, e.postponed = e.Allowance > 0, false
	stage()
	e.postponing = false
	return e.postponed
}

// Once does work whose outcome the caller keeps. Within Bound, it returns ErrPostponed if the allowance is used up.
func (e *Effort) Once(work func() error) error {
	if !e.postponing {
		return work()
	}
	if e.charged >= e.Allowance {
		e.postponed = true
		return ErrPostponed
	}
	// Work that has begun is finished, with whatever it rests on.
	before := e.total
	e.postponing = false
	err := work()
	if e.postponing = true; !errors.Is(err, ErrWanted) {
		e.charged += e.total - before
	}
	return err
}
