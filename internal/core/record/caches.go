package record

import (
	"fmt"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// CacheGrant is all that the gateway lets an attempt do with the caches of its namespace.
type CacheGrant struct {
	cache.Access
	Folders []CacheFolder `json:"folders"`
	// ReadOnly says that nothing may be saved.
	ReadOnly bool `json:"readOnly,omitempty"`
}

// CacheFolder is one cache of an attempt.
type CacheFolder struct {
	Name string `json:"name"`
	// Left holds what the attempt's nearest ancestors left in the cache, the latest first.
	Left []CacheLeft `json:"left,omitempty"`
}

// CacheLeft is the entry that an earlier attempt left.
type CacheLeft struct {
	Attempt protocol.AttemptID `json:"attempt"`
	Entry   content.Digest     `json:"entry"`
}

// ForReading returns a copy of the grant that may not save. It may be nil.
func (g *CacheGrant) ForReading() *CacheGrant {
	if g == nil {
		return nil
	}
	return &CacheGrant{Access: g.Access, Folders: g.Folders, ReadOnly: true}
}

// Folder returns the cache of that name, or nil. A nil grant has none.
func (g *CacheGrant) Folder(name string) *CacheFolder {
	if g == nil {
		return nil
	}
	if i := slices.IndexFunc(g.Folders, func(folder CacheFolder) bool { return folder.Name == name }); i >= 0 {
		return &g.Folders[i]
	}
	return nil
}

// SecretsFor names the credentials whose values could reach a task in files and outputs. What a hook leaves reaches no step of the run.
func (s *State) SecretsFor(task TaskID) cache.Secrets {
	if task.Background() {
		return s.Secrets.With(s.hookSecrets)
	}
	return s.Secrets
}

// CachesSaved ends the saving of an attempt's caches, which goes on beside and after its report.
type CachesSaved struct {
	Attempt protocol.AttemptID   `json:"attempt"`
	Saves   []protocol.CacheSave `json:"saves"`
}

// Event implements Change.
func (c *CachesSaved) Event() Event { return Event{CachesSaved: c} }

func (c *CachesSaved) apply(s *State, _ time.Time) error {
	attempt := s.Attempts[c.Attempt]
	if attempt == nil {
		return fmt.Errorf("attempt %d has not started", c.Attempt)
	}
	attempt.CacheSaves = c.Saves
	s.SavingCaches = slices.DeleteFunc(s.SavingCaches, func(other *Attempt) bool { return other == attempt })
	return nil
}

func (c *CachesSaved) summary(s *State) string {
	var failed []string
	for _, save := range c.Saves {
		if save.Entry == "" {
			failed = append(failed, save.Name)
		}
	}
	if failed != nil {
		return s.Attempts[c.Attempt].Task.String() + " did not save its cache " + phrase.Names(failed)
	}
	return s.Attempts[c.Attempt].Task.String() + " saved its caches"
}

// UnsavedCaches names the caches that an attempt which has ended is still saving.
func (a *Attempt) UnsavedCaches() (names []string) {
	if a.End == nil || a.CacheSaves != nil || a.Ancestor != "" {
		return nil
	}
	for _, use := range a.End.Caches {
		if use.Saving {
			names = append(names, use.Name)
		}
	}
	return names
}

// CacheEntry returns the entry that the attempt has left in a cache, or "".
func (a *Attempt) CacheEntry(name string) content.Digest {
	if i := slices.IndexFunc(a.CacheSaves, func(save protocol.CacheSave) bool { return save.Name == name }); i >= 0 {
		return a.CacheSaves[i].Entry
	}
	return ""
}
