package runner

import (
	"context"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/sparse"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// clockLag is how far the time that the kernel gives a written file can be behind the clock.
const clockLag = 10 * time.Millisecond

// given is the trees that an attempt can see: those of its assignment, or the part of them that it selects.
type given struct {
	files, baseline content.Ref
}

// viewOf returns what a selection, which may be nil, gives of a tree.
func viewOf(ctx context.Context, store content.Store, whole content.Ref, selection *protocol.Selection) (content.Ref, error) {
	if selection == nil {
		return whole, nil
	}
	return sparse.In(store).View(ctx, whole, *selection, time.Now().Add(-clockLag))
}

// selectFiles works out what the attempt is given.
func (a *attempt) selectFiles(ctx context.Context) (err error) {
	selection := a.assignment.Selection
	if a.given.files, err = viewOf(ctx, a.gateway, a.assignment.Files, selection); err != nil || a.assignment.Baseline == a.assignment.Files {
		a.given.baseline = a.given.files
		return err
	}
	if selection != nil {
		selection = &protocol.Selection{Patterns: selection.Patterns, HidesTimes: selection.HidesTimes}
	}
	a.given.baseline, err = viewOf(ctx, a.gateway, a.assignment.Baseline, selection)
	return err
}

// saved is what one save of the workspace comes to.
type saved struct {
	// whole is the assignment's files with the attempt's changes, and view is the workspace itself.
	whole, view content.Ref
	// replaced holds the files that the attempt was not given, and has written over.
	replaced sample
}

// save saves the workspace, less what the spec excludes and these patterns. The caller holds saveLock.
func (a *attempt) save(ctx context.Context, exclude ...string) (s saved, err error) {
	s.view, err = a.workspace.Save(ctx, workspace.Options{Exclude: append(a.excluded(), exclude...), SizeLimit: a.assignment.SizeLimit})
	if s.whole = s.view; err != nil || a.assignment.Selection == nil {
		return s, err
	}
	a.views = append(a.views, s.view)
	s.whole, err = sparse.In(a.gateway).Apply(ctx, a.assignment.Files, protocol.Patch{Before: a.given.files, After: s.view},
		sparse.Options{IgnoreTimes: a.assignment.Selection.HidesTimes, Replaced: s.replaced.add})
	return s, err
}

// logReplaced tells in the log which files the attempt has written over without seeing them.
func (a *attempt) logReplaced(replaced sample) {
	if replaced.count > 0 {
		a.logRemark("the step overwrote files that its `files` patterns do not select: " + replaced.describe(a.secrets))
	}
}
