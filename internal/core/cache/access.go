package cache

import (
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// DefaultScope is the scope that every run reads.
const DefaultScope = "default"

// Access is what a step may do with the entries of its namespace. The manager works it out from the journal, and
// never takes it from a runner.
type Access struct {
	// Scope is the only one that the step writes.
	Scope string `json:"scope"`
	// Secrets names the Secrets whose values may have reached the step.
	Secrets Secrets `json:"secrets,omitempty"`
}

// Scopes returns the scopes that may be read, in the order in which they are searched.
func (a Access) Scopes() []string { return slices.Compact([]string{a.Scope, DefaultScope}) }

// MayRead reports whether an entry is in one of the Scopes, and can hold no Secret that the step lacks.
func (a Access) MayRead(entry *Entry) bool {
	return (entry.Scope == a.Scope || entry.Scope == DefaultScope) && len(a.Secrets.Lacks(entry.Secrets)) == 0
}

// Secrets is a sorted list of credentials. Each is NAME for a whole Secret, NAME/KEY for one of its keys, or
// KIND:NAME for another kind, such as a service account's token. No method changes the list.
type Secrets []string

// With returns the credentials of both lists.
func (s Secrets) With(more Secrets) Secrets {
	if len(more) == 0 {
		return s
	}
	all := slices.Concat(s, more)
	slices.Sort(all)
	return slices.Compact(all)
}

// Explain says in a clause that an entry is not given to a run which lacks these credentials.
func (s Secrets) Explain() string {
	return "its entry may hold credentials that this run has not used so far: " + phrase.Names(s)
}

// Lacks returns those of the wanted credentials that s does not cover.
func (s Secrets) Lacks(wanted Secrets) (lacking Secrets) {
	for _, credential := range wanted {
		if whole, _, _ := strings.Cut(credential, "/"); !slices.Contains(s, credential) && !slices.Contains(s, whole) {
			lacking = append(lacking, credential)
		}
	}
	return lacking
}
