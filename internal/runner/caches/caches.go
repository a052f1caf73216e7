package caches

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/sparse"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Folders is the caches of one pod.
type Folders struct {
	// Root is an empty folder on the workspace's file system, which lasts as long as the pod.
	Root string
	// Blobs reads the trees of the run.
	Blobs   content.Reader
	Gateway func(attempt protocol.AttemptID, name string) Gateway

	byName map[string]*folder
	// latest holds the caches of the pod's latest attempt.
	latest []protocol.Cache
}

// Site is where an attempt's caches go.
type Site struct {
	Workspace, Home string
	// Claim is called with each path, free of links, before anything changes there. It may refuse.
	Claim func(path string) error
}

// Set is the caches of one attempt. Its methods are called in the order in which they stand here. A nil Set has none.
type Set struct {
	uses     []*use
	restored sync.WaitGroup
}

// use is one cache of one attempt.
type use struct {
	spec   protocol.Cache
	key    content.Digest
	report protocol.CacheUse
	// folder is set while the attempt holds the folder's lock, and placed while the step can see the folder.
	folder *folder
	placed *placement
}

// Restore begins to fill the folders of an assignment's caches, beside whatever else the attempt needs.
func (f *Folders) Restore(ctx context.Context, assignment *protocol.Assignment) *Set {
	before := f.latest
	if f.latest = assignment.Caches; len(assignment.Caches) == 0 {
		return nil
	}
	if f.byName == nil {
		f.byName = map[string]*folder{}
	}
	s := &Set{}
	for _, spec := range assignment.Caches {
		if f.byName[spec.Name] == nil {
			f.byName[spec.Name] = newFolder(f.Root, spec.Name)
		}
		u, own := &use{spec: spec, report: protocol.CacheUse{Name: spec.Name}}, f.byName[spec.Name]
		s.uses = append(s.uses, u)
		untouched := slices.ContainsFunc(before, func(other protocol.Cache) bool { return other.Name == spec.Name })
		s.restored.Go(func() {
			err := u.readKey(ctx, f.Blobs, assignment.Files)
			if err == nil {
				err = own.take(ctx, f.Gateway(assignment.Attempt, spec.Name), untouched)
			}
			if err == nil {
				u.folder = own
				err = u.restore(ctx)
			}
			u.giveUp(err)
		})
	}
	return s
}

func (u *use) readKey(ctx context.Context, blobs content.Reader, files content.Ref) error {
	selected, err := sparse.Fingerprint(ctx, tree.NewForest(blobs), files, u.spec.KeyFiles)
	if u.key = content.Sum([]byte(selected)); selected == "" && len(u.spec.KeyFiles) > 0 {
		u.remark("keyFiles match no file")
	}
	return err
}

// remark adds a clause to what the attempt reports of the cache.
func (u *use) remark(clause string) {
	u.report.Message = strings.TrimPrefix(u.report.Message+"; "+clause, "; ")
}

// restore returns an error only if the folder cannot even be empty.
func (u *use) restore(ctx context.Context) error {
	began := time.Now()
	match, err := u.folder.restore(ctx, u.key)
	u.report.Bytes, u.report.Duration = u.folder.received.Load(), time.Since(began)
	if match.Lacking != nil {
		u.remark(match.Lacking.Explain())
	}
	entries := match.Entries
	if len(entries) == 0 {
		if u.report.Outcome = protocol.CacheMiss; err != nil {
			u.remark(causeOf(err).Error())
		}
		return u.folder.empty(ctx)
	}
	u.report.Outcome, u.report.Source, u.report.Scope = protocol.CachePartial, entries[0].Source, entries[0].Scope
	if entries[0].Exact {
		u.report.Outcome = protocol.CacheHit
	}
	if len(entries) > 1 {
		u.remark(fmt.Sprintf("merged from %d steps", len(entries)))
	}
	return nil
}

// giveUp lets the step run without the cache, if there is a cause.
func (u *use) giveUp(cause error) {
	if cause != nil {
		u.report = protocol.CacheUse{Name: u.spec.Name, Outcome: protocol.CacheUnused, Message: strings.ReplaceAll(cause.Error(), "\n", ": ")}
		u.release()
	}
}

func (u *use) release() {
	if u.folder != nil {
		u.folder.release()
		u.folder = nil
	}
}

// Place waits for the restores, and puts each folder at its path. The workspace and the home must be complete.
func (s *Set) Place(site Site) {
	if s == nil {
		return
	}
	s.restored.Wait()
	for i, u := range s.uses {
		if u.folder == nil {
			continue
		}
		path, err := site.resolve(u.spec.Path)
		if err == nil && slices.ContainsFunc(s.uses[:i], func(other *use) bool { return other.overlaps(path) }) {
			err = errors.New("the folder overlaps that of another cache")
		}
		if err == nil {
			err = site.Claim(path)
		}
		if err == nil {
			u.placed, err = place(u.folder.dir, path)
		}
		u.giveUp(err)
	}
}

func (u *use) overlaps(path string) bool {
	return u.placed != nil && (tree.Within(path, u.placed.path) || tree.Within(path, u.placed.own) || tree.Within(u.placed.path, path))
}

// resolve returns the absolute form of a cache's path, without links.
func (s Site) resolve(path string) (string, error) {
	if rest, inHome := strings.CutPrefix(path, protocol.HomePrefix); inHome {
		path = filepath.Join(s.Home, rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(s.Workspace, path)
	}
	if !filepath.IsAbs(path) {
		return "", errors.New("$HOME is not an absolute path")
	}
	existing, missing := splitExisting(path)
	existing, err := filepath.EvalSymlinks(existing)
	return filepath.Join(existing, filepath.Join(missing...)), err
}

// Paths returns where the folders are, from Place until TakeBack.
func (s *Set) Paths() (paths []string) {
	if s == nil {
		return nil
	}
	for _, u := range s.uses {
		if u.placed != nil {
			paths = append(paths, u.placed.path)
		}
	}
	return paths
}

// TakeBack removes the folders from their paths once the step's processes have ended, and returns what the attempt
// reports. If any of those uses is Saving, the caller must call Save. An empty folder is not saved.
func (s *Set) TakeBack(toSave bool) (uses []protocol.CacheUse) {
	if s == nil {
		return nil
	}
	for _, u := range slices.Backward(s.uses) {
		if u.placed == nil {
			continue
		}
		if err := u.placed.takeBack(); err != nil && toSave {
			u.remark("not saved, because " + err.Error())
		} else {
			u.report.Saving = toSave && !isEmpty(u.folder.dir)
		}
		if u.placed = nil; !u.report.Saving {
			u.release()
		}
	}
	for _, u := range s.uses {
		uses = append(uses, u.report)
	}
	return uses
}

// Save saves the folders side by side, and returns how each fared.
func (s *Set) Save(ctx context.Context) []protocol.CacheSave {
	saving := slices.DeleteFunc(slices.Clone(s.uses), func(u *use) bool { return !u.report.Saving })
	saves := make([]protocol.CacheSave, len(saving))
	var work sync.WaitGroup
	for i, u := range saving {
		work.Go(func() {
			defer u.release()
			began := time.Now()
			id, err := u.folder.save(ctx, u.key)
			if saves[i] = (protocol.CacheSave{Name: u.spec.Name, Entry: id, Bytes: u.folder.sent.Load(), Duration: time.Since(began)}); err != nil {
				saves[i].Message = err.Error()
			}
		})
	}
	work.Wait()
	return saves
}
