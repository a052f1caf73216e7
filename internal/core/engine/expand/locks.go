package expand

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// Locks returns the locks that a task of a step or of a group asks for.
func (e *Expander) Locks(t *Task) (claims []v1alpha1.LockClaim, _ error) {
	for _, lock := range t.of.Locks {
		key, err := e.lockKey(t, lock)
		if err != nil {
			return nil, err
		}
		claims = graph.AddClaim(claims, lock.Name, key, lock.Limit)
	}
	return claims, nil
}

func (e *Expander) lockKey(t *Task, lock graph.Lock) (string, error) {
	if lock.Key == nil {
		return "", nil
	}
	site, field := t.site(), "key of lock "+lock.Name
	if lock.InTemplate {
		site = Site{Scope: t.of.Inside(t.ID.Item)}
	}
	value, err := e.Evaluate(site, field, lock.Key)
	if err != nil || value.Data == nil {
		return "", err
	}
	switch key := expr.Render(value.Data); {
	case value.Secret():
		return "", invalid(field, lock.Key, errors.New("its value holds a Secret, which would be shown in status"))
	case len(key) > graph.MaxLockKey:
		return "", invalid(field, lock.Key, fmt.Errorf("its value has %d bytes; the limit is %d", len(key), graph.MaxLockKey))
	default:
		return strings.ToValidUTF8(string(key), "\ufffd"), nil // as it will come back from the journal
	}
}
