package pods

import (
	"maps"
	"time"

	"github.com/reprise-dev/reprise/internal/core/engine/actions"
)

// shortageMemory is how long a namespace counts as short of room after a pod has lacked it.
const shortageMemory = time.Minute

// ShortOfRoom reports whether a run's pod in a namespace has of late been refused by a quota, or fitted no node. Pods
// that have no work should then make room.
func (f *Fleet) ShortOfRoom(namespace string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return time.Since(f.shortages[namespace]) < shortageMemory
}

// noteQuotaRefusal empties the namespace's pools only for a pod that is needed now.
func (f *Fleet) noteQuotaRefusal(namespace string, demand actions.Demand) {
	if f.noteShortage(namespace); demand.Ahead == nil {
		f.Pools.with(namespace, f.Pools.noteShortage)
	}
}

func (f *Fleet) noteShortage(namespace string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.shortages == nil {
		f.shortages = map[string]time.Time{}
	}
	maps.DeleteFunc(f.shortages, func(_ string, at time.Time) bool { return time.Since(at) >= shortageMemory })
	f.shortages[namespace] = time.Now()
}
