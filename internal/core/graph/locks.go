package graph

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

// MaxLockKey is the length in bytes of the longest value of a lock's key.
const MaxLockKey = 256

// Lock is a lock of a step or a group.
type Lock struct {
	Name string
	// Key is nil if the name alone is the lock.
	Key   *expr.Expr
	Limit int32
	// InTemplate says that the lock is written in the template that the group uses, and so reads its parameters.
	InTemplate bool
}

// AddClaim adds a lock to those that are asked for together. One that is there already gets the smaller limit.
func AddClaim(claims []v1alpha1.LockClaim, name, key string, limit int32) []v1alpha1.LockClaim {
	claim := v1alpha1.LockClaim{LockID: v1alpha1.LockID{Name: name, Key: key}, Limit: cmp.Or(limit, 1)}
	i := slices.IndexFunc(claims, func(other v1alpha1.LockClaim) bool { return other.LockID == claim.LockID })
	if i < 0 {
		return append(claims, claim)
	}
	claims[i].Limit = min(claims[i].Limit, claim.Limit)
	return claims
}

// compileRunLocks evaluates the locks of the run: those of its pipeline, and those that it adds to a template's.
func (c *compiler) compileRunLocks() {
	add := func(owner place, locks []v1alpha1.Lock) {
		for i, lock := range locks {
			key := ""
			if lock.Key != "" {
				key = c.textBeforeSteps(owner.child("locks").index(i).child("key"), lock.Key, MaxLockKey)
			}
			c.graph.Locks = AddClaim(c.graph.Locks, lock.Name, key, lock.Limit)
		}
	}
	if add(c.root, c.pipeline.Locks); c.graph.Workflow.Template != "" {
		add(c.root.inRun(), c.graph.Workflow.Locks)
	}
}

// compileLocks adds to a step the locks that are written on it, or in the template that it uses.
func (c *compiler) compileLocks(owner place, locks []v1alpha1.Lock, step *Step, sees visible, inTemplate bool) {
	// A lock says when a step runs and not what it does, so what its key reads is no part of the step's definition.
	defaultsRead := step.defaultsRead
	for i, spec := range locks {
		lock := Lock{Name: spec.Name, Limit: spec.Limit, InTemplate: inTemplate}
		if spec.Key != "" {
			lock.Key = c.expression(owner.child("locks").index(i).child("key"), spec.Key, sees)
		}
		step.Locks = append(step.Locks, lock)
	}
	switch step.defaultsRead = defaultsRead; {
	case len(locks) == 0:
	case step.Ask != nil:
		owner.child("locks").report("an ask runs nothing, so it holds no lock; to hold one while it waits, put it in a group that has the lock")
	case step.InHook():
		owner.child("locks").report("a hook cannot have locks, since it also runs when its run has ended")
	}
}
