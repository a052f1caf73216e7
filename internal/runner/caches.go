package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/caches"
	"github.com/reprise-dev/reprise/internal/runner/mask"
)

func (r *runner) newCacheFolders() *caches.Folders {
	return &caches.Folders{
		Root: r.layout.caches.Path, Blobs: r.gateway,
		Gateway: func(attempt protocol.AttemptID, name string) caches.Gateway { return r.gateway.Cache(attempt, name) },
	}
}

// placeCaches comes after all else that prepare puts in the workspace and the home.
func (a *attempt) placeCaches() {
	a.caches.Place(caches.Site{Workspace: a.layout.workspace.Path, Home: a.variables["HOME"], Claim: a.claimCachePath})
}

// claimCachePath refuses a path that is saved in another way or shared. For a path in the image, it has the folders that
// are added on the way removed later, so that the pod can be reused.
func (a *attempt) claimCachePath(path string) error {
	holds := func(folder string) bool { return tree.Within(path, withoutLinks(folder)) }
	switch {
	case a.keeps(path):
		return errors.New("the folder lies in a path of keepHome")
	case slices.ContainsFunc(a.config.Volumes, holds):
		return errors.New("the folder is on a volume of the step's own")
	case slices.ContainsFunc(a.layout.owned(), holds):
		return nil
	case a.container == nil:
		return errors.New("on a shared host, a cache must be in the workspace or under ~/")
	}
	if container, err := a.container(); err == nil { // otherwise the pod is not reused anyway
		container.CleanAlong(path)
	}
	return nil
}

func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

var patternSyntax = regexp.MustCompile(`[\\*?\[ ]`)

// excluded returns the patterns for what a save leaves out, which while the command runs includes its caches.
// From takeBackCaches on, the caller must hold saveLock.
func (a *attempt) excluded() []string {
	patterns := slices.Clip(a.assignment.Exclude)
	for _, path := range a.caches.Paths() {
		if inside, found := strings.CutPrefix(path, withoutLinks(a.layout.workspace.Path)+"/"); found {
			patterns = append(patterns, "/"+patternSyntax.ReplaceAllString(inside, `\$0`))
		}
	}
	return patterns
}

// takeBackCaches comes before the workspace is saved. After a success it saves the caches in the background, which
// outlasts the attempt: the manager keeps the pod until it hears how that ended.
func (a *attempt) takeBackCaches(ctx context.Context) {
	if a.caches == nil {
		return
	}
	// A cache that a debug shell could have changed is not saved, since other runs would restore it.
	toSave := a.report.Outcome == protocol.Succeeded && !a.assignment.Shell && !a.shutdown.begun() && !a.shells.wereEntered()
	// If ctx ends first, the workspace is not saved either, so no cache ends up in it.
	a.report.Caches, _ = untilDone(ctx, func() ([]protocol.CacheUse, error) {
		a.saveLock.Lock()
		defer a.saveLock.Unlock()
		return a.caches.TakeBack(toSave), nil
	})
	for i := range a.report.Caches {
		use := &a.report.Caches[i]
		use.Message = maskAndTruncate(a.secrets, use.Message, protocol.MaxMessageSize)
	}
	if slices.ContainsFunc(a.report.Caches, func(use protocol.CacheUse) bool { return use.Saving }) {
		go a.saveCaches(a.secrets.Current())
	}
}

// saveCaches is given the attempt's secrets, since the next attempt brings its own.
func (a *attempt) saveCaches(secrets *mask.Set) {
	ctx, cancel := context.WithTimeoutCause(a.shutdown.running, protocol.CacheSaveLimit, fmt.Errorf("it took more than %v", protocol.CacheSaveLimit))
	defer cancel()
	saves := a.caches.Save(ctx)
	for i := range saves {
		saves[i].Message = maskAndTruncate(a.secrets, secrets.Hide(saves[i].Message), protocol.MaxMessageSize)
	}
	// Only a shutdown ends this call without an answer, and the manager sees that for itself.
	_ = a.gateway.Progress(a.shutdown.running, protocol.Progress{Attempt: a.assignment.Attempt, CacheSaves: saves})
}
