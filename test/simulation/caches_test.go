package simulation

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/caches"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	cacheName  = "tools"
	secretName = "token"
)

// cacheContent is what a cache folder holds: a mark of each attempt that has written to it.
type cacheContent map[*start]bool

// cacheSave is a runner's word on a save, which it sends beside its other messages until a manager has it.
type cacheSave struct {
	progress protocol.Progress
	to       *manager
}

func (w *world) addCaches(spec *v1alpha1.WorkflowRunSpec) {
	if w.chance(0.2) {
		spec.Defaults.Caches = []v1alpha1.Cache{{Name: cacheName, Path: "~/tools"}}
		spec.CacheScope = pick(w, "", "pull")
	}
}

func (w *world) addSecret(step *v1alpha1.Step) {
	if w.chance(0.05) {
		step.EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: secretName}}}}
	}
}

// witnessCaches notes, as an attempt starts, what its ancestors have saved and whether a Secret can have reached it.
func (r *run) witnessCaches(s *start) {
	if s.scope = scopeOf(r.state.Workflow); s.step == nil || s.task.Role != record.RoleStep {
		return
	}
	s.hasSecret = len(s.step.EnvFrom) > 0
	for _, task := range s.step.Before {
		attempt := r.state.Task(task.ID).Producer()
		if attempt == nil || attempt.Ancestor != "" || task.CutOff(r.state, s.step.Around...) {
			continue
		}
		s.hasSecret = s.hasSecret || r.starts[attempt.ID].hasSecret
		if attempt.CacheEntry(cacheName) != "" || attempt.UnsavedCaches() != nil {
			s.savedBefore = append(s.savedBefore, r.starts[attempt.ID])
		}
	}
}

// restoreCache checks the grant of a command that begins, and returns what its ancestors have left it.
func (w *world) restoreCache(r *run, c *command) cacheContent {
	grant, found := r.state.Attempts[c.Attempt].Caches, cacheContent{}
	if len(c.Caches) == 0 || c.Shell {
		require(grant == nil || grant.ReadOnly, "poisoned cache: %s may save one", c.Title)
		return nil
	}
	w.count("start with a cache", c.Title)
	require(grant.Scope == c.scope, "poisoned cache: %s writes the scope %s, and its run has %s", c.Title, grant.Scope, c.scope)
	require(!c.hasSecret || slices.Contains(grant.Secrets, secretName), "leaked data: the cache of %s is not marked with its Secret", c.Title)
	left := grant.Folder(cacheName).Left
	for _, ancestor := range left {
		require(w.cacheEntries[ancestor.Entry] != nil, "wrong cache: %s is given an entry that nobody saved", c.Title)
		maps.Copy(found, w.cacheEntries[ancestor.Entry])
	}
	for _, ancestor := range c.savedBefore {
		if len(left) == caches.MaxMerged {
			found[ancestor] = true // past that limit it is owed neither to this step nor to those after it
		}
		require(found[ancestor] || r.mixed, "wrong cache: %s lacks what %s left", c.Title, ancestor.task)
	}
	w.countIf(map[string]bool{"cache from an ancestor": len(left) == 1, "cache from parallel ancestors": len(left) > 1})
	found[c.start] = true
	return found
}

func scopeOf(workflow *v1alpha1.Workflow) string {
	if workflow == nil || workflow.CacheScope == "" {
		return cache.DefaultScope
	}
	return workflow.CacheScope
}

// saveCache adds the cache to a report, and after a success begins to save it.
func (p *pod) saveCache(c *command, report *protocol.Report) {
	if c.cache == nil {
		return
	}
	use := protocol.CacheUse{Name: cacheName, Outcome: protocol.CacheMiss, Saving: report.Outcome == protocol.Succeeded}
	if report.Caches = append(report.Caches, use); !use.Saving {
		return
	}
	save := protocol.CacheSave{Name: cacheName, Message: "the store is full"}
	if !p.mishap(0.1) {
		save = protocol.CacheSave{Name: cacheName, Entry: content.Digest(fmt.Sprint("entry-", p.next()))}
		p.cacheEntries[save.Entry] = c.cache
	}
	p.saves = append(p.saves, &cacheSave{progress: protocol.Progress{Attempt: c.Attempt, CacheSaves: []protocol.CacheSave{save}}})
}

// saveMoves lets a runner tell of a save at any moment, and again if the manager that it told has died.
func (p *pod) saveMoves(moves []func()) []func() {
	for _, save := range p.saves {
		if (save.to != nil && !save.to.dead) || len(p.managers) == 0 {
			continue
		}
		moves = append(moves, func() {
			save.to = pick(p.world, p.managers...)
			p.tell("%s tells %s of the cache of attempt %d", p.object.Name, save.to.name, save.progress.Attempt)
			call := facts.Call{Pod: p.object.UID, Session: content.Digest(p.object.UID), Progress: &save.progress}
			save.to.reconciler.Inbox.Post(p.of.key, call)
		})
	}
	return moves
}

func (w *world) countCacheSave(r *run, saved *record.CachesSaved) {
	attempt := r.state.Attempts[saved.Attempt]
	w.countIf(map[string]bool{"cache saved before its report": attempt.End == nil, "cache save lost": saved.Saves[0].Message == "its pod ended first"})
}
