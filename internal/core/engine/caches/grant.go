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

// Grant adds to a start what it means for caches. It reports false if the attempt has to wait, because an
// ancestor is still saving one of them.
func Grant(v *run.View, step *graph.Step, start *record.Started) bool {
	rules, own := lifecycle.RulesOf(start.Task.Role), step.Secrets()
	if (rules.KeepsFiles || rules.Judged) && !start.Task.Background() {
		// Files, outputs and notes can carry a Secret's value to any attempt that starts later.
		start.Secrets = v.State.Secrets.Lacks(own)
	}
	if len(step.Caches) == 0 || !rules.Judged || v.CacheScope() == "" {
		return true
	}
	start.Caches = &record.CacheGrant{Access: cache.Access{Scope: v.CacheScope(), Secrets: v.State.Secrets.With(own)}}
	for _, folder := range step.Caches {
		left, settled := leftBy(v.State, step, start, folder.Name)
		if !settled {
			return false
		}
		start.Caches.Folders = append(start.Caches.Folders, record.CacheFolder{Name: folder.Name, Left: left})
	}
	return true
}
