package facts

import "github.com/reprise-dev/reprise/internal/core/locktable"

// Locks is what the namespace's lock table says of the run's requests.
type Locks struct {
	// Standings holds those that the table has, by their ids.
	Standings map[int64]locktable.Standing
	// AsOf is the position of the journal that the table has been told of, or that a failed attempt was about.
	AsOf int64
	// Fault is why that attempt failed, if it did.
	Fault string
}
