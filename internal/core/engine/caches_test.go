package engine_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// cacheUses returns what a runner reports of its caches. It saves them after a success.
func cacheUses(assignment *protocol.Assignment, outcome protocol.Outcome) (uses []protocol.CacheUse) {
	for _, folder := range assignment.Caches {
		uses = append(uses, protocol.CacheUse{Name: folder.Name, Outcome: protocol.CacheMiss, Saving: outcome == protocol.Succeeded})
	}
	return uses
}

// endSaves has the runners of some tasks tell that they have saved their caches, or could not. An entry's id is its task.
func (s *transcript) endSaves(tasks []string, saved bool) {
	for _, attempt := range s.run.State().SavingCaches {
		for _, p := range s.pods {
			if p.UID != attempt.Runner.UID || !slices.Contains(tasks, attempt.Task.String()) {
				continue
			}
			progress := &protocol.Progress{Attempt: attempt.ID}
			for _, name := range attempt.UnsavedCaches() {
				save := protocol.CacheSave{Name: name, Message: "the store is full"}
				if saved {
					save = protocol.CacheSave{Name: name, Entry: content.Digest(attempt.Task.String())}
				}
				progress.CacheSaves = append(progress.CacheSaves, save)
			}
			s.call(p, facts.Call{Progress: progress})
		}
	}
}

func (w *world) describeCaches(assignment *protocol.Assignment) (parts []string) {
	grant := w.run.State().Attempts[assignment.Attempt].Caches
	for _, folder := range assignment.Caches {
		var left []string
		for _, ancestor := range grant.Folder(folder.Name).Left {
			left = append(left, string(ancestor.Entry))
		}
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("cache %s at %s from %s", folder.Name, folder.Path, strings.Join(left, "+")), " from "))
	}
	if grant != nil {
		parts = append(parts, strings.TrimSuffix(fmt.Sprint("scope=", grant.Scope, " secrets=", grant.Secrets), " secrets=[]"))
	}
	return parts
}
