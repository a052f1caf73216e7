package pods

import (
	"maps"
	"time"
)

// quotaMemory is how long a namespace counts as short of room after its quota has refused a pod.
const quotaMemory = time.Minute

// QuotaFull reports whether a namespace's quota has refused a pod of late. Pods that have no work should then make room.
func (f *Fleet) QuotaFull(namespace string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return time.Since(f.quotaRefusals[namespace]) < quotaMemory
}

func (f *Fleet) noteQuotaRefusal(namespace string) {
	f.Pools.with(namespace, f.Pools.noteShortage)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.quotaRefusals == nil {
		f.quotaRefusals = map[string]time.Time{}
	}
	maps.DeleteFunc(f.quotaRefusals, func(_ string, at time.Time) bool { return time.Since(at) >= quotaMemory })
	f.quotaRefusals[namespace] = time.Now()
}
