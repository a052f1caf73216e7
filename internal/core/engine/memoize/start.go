// Package memoize decides which attempts may share their results with other runs, makes their keys, and saves their
// results as entries. Taking a result from an entry is one of the sources.
package memoize

import (
	"cmp"
	"maps"
	"time"

	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// imageLifetime is how long after an attempt the image of its pod is taken for the meaning of its tag.
const imageLifetime = 5 * time.Minute

// Start returns what makes a task's next attempt a memoized one, or nil if it is to be an ordinary one.
// step has its values of set.
func Start(v *run.View, step *graph.Step, t *expand.Task) (*record.MemoStart, error) {
	if step.Memoize == nil || v.CacheScope() == "" || needsContext(v, t.ID) {
		return nil, nil
	}
	config, configErr := v.Facts.Config(step.ConfigReads())
	parts, err := v.Expand.MemoParts(t)
	if err != nil || configErr != nil {
		return nil, cmp.Or(err, configErr)
	}
	start := &record.MemoStart{Scope: v.CacheScope(), Parts: maps.Clone(parts), Exclude: v.Accepted.Exclude, ConfigVersions: map[string]string{}}
	for _, read := range step.ConfigReads() {
		start.Parts.Add("ConfigMap "+read.Name, expr.Encode([]any{read.Key, config[read.String()]}))
		start.ConfigVersions[read.Name] = v.Facts.ConfigVersions[read.Name]
	}
	if len(start.Exclude) > 0 {
		start.Parts.Add("workspace.exclude", expr.Encode(start.Exclude))
	}
	return start, nil
}

// needsContext reports whether a task goes on from saved progress or has to see findings. No key covers those.
func needsContext(v *run.View, id record.TaskID) bool {
	return v.State.Task(id).NextFiles != nil || checks.RoundOf(v, id.Step) > 0 || len(checks.FindingsFor(v, id)) > 0
}

// KnownImage returns the image that a step's tag has meant in a recent pod of the run, or "". What was seen before a
// resume or an effect does not count, because either often follows or makes a push.
func KnownImage(v *run.View, step *graph.Step) (id string) {
	since := max(v.State.LastResume, v.State.LastWake, v.State.LastEffect.Position)
	for _, shape := range []*graph.Shape{step.Shape, step.ImageProbe().Shape} {
		latest := cmp.Or(v.State.Shapes[shape.ID], &record.ShapeHistory{}).Latest
		if latest == nil || (shape.FollowsTag() && int64(latest.FirstInPod) < v.State.LastEffect.Position) {
			continue
		}
		if latest.Image != "" && int64(latest.ID) > since && v.Facts.Now.Sub(latest.EndedAt) < imageLifetime {
			id, since = latest.Image, int64(latest.ID)
		}
	}
	return id
}
