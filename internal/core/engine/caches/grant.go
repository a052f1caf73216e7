// Package caches decides what an attempt may do with the caches of its namespace, and follows their saving. That
// goes on after the attempt has ended, and holds up only the steps that build on it and use the same cache.
package caches

import (
	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Grant adds to a start the Secrets that it brings into the run, and the caches that it may use. It reports
// false if the attempt has to wait, because an ancestor is still saving one of them.
func Grant(v *run.View, step *graph.Step, start *record.Started) bool {
	rules, earlier, own := lifecycle.RulesOf(start.Task.Role), v.State.SecretsFor(start.Task), step.Secrets()
	if rules.KeepsFiles || rules.Judged {
		// Files, outputs and notes can carry a Secret's value to any attempt that starts later.
		start.Secrets = earlier.Lacks(own)
	}
	if len(step.Caches) == 0 || !rules.Judged || v.CacheScope() == "" {
		return true
	}
	start.Caches = &record.CacheGrant{Access: cache.Access{Scope: v.CacheScope(), Secrets: earlier.With(own)}}
	for _, folder := range step.Caches {
		left, settled := leftBy(v.State, step, start, folder.Name)
		if !settled {
			return false
		}
		start.Caches.Folders = append(start.Caches.Folders, record.CacheFolder{Name: folder.Name, Left: left})
	}
	return true
}
