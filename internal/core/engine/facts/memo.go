package facts

import (
	"fmt"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/memo"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Memo looks a memoized result up.
func (r *Reader) Memo(query memo.Query) (memo.Answer, error) {
	name := fmt.Sprint(memo.Parts(query.Parts).Key(), query.Access, query.Input, query.Baseline, query.Patterns, query.MaxAge)
	return lookUp(r.Memos, &r.Wants.Memos, name, query)
}

// SaveMemo makes an entry of an attempt's result. It returns why that has failed, or "".
func (r *Reader) SaveMemo(attempt protocol.AttemptID, entry cache.Entry) (string, error) {
	return lookUp(r.MemoSaves, &r.Wants.MemoSaves, attempt, entry)
}

// ConfigVersion returns the resource version of a ConfigMap, which is empty if it does not exist.
func (r *Reader) ConfigVersion(name string) (string, error) {
	_, err := lookUp(r.ConfigMaps, &r.Wants.ConfigMaps, name, true)
	return r.ConfigVersions[name], err
}
