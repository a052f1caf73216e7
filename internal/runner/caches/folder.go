// Package caches gives a step the folders of its caches, and saves them afterwards.
//
// Each cache has a folder of the runner's own, in which it is restored and from which it is saved. That folder is
// at the cache's path only while the command runs. So it is in no saved workspace, the next step does not find it
// there, and it can be saved while that step runs. It lasts as long as the pod, so a later restore writes only what differs.
package caches

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// Gateway is the calls about one cache of one attempt.
type Gateway interface {
	content.Reader
	tree.NamedStore
	Find(context.Context, protocol.CacheQuery) (protocol.CacheMatch, error)
	Save(context.Context, protocol.CacheTree) (content.Digest, error)
}

// folder is the runner's own copy of one cache.
type folder struct {
	dir   string
	files *workspace.Workspace
	// lock is held from the start of a restore to the end of the save, and guards the fields below. It is a channel
	// so that the wait for it can be cancelled.
	lock chan struct{}

	gateway Gateway
	// incremental says that a save may build on blobs that are stored already.
	incremental bool
	// saved is the tree that the folder was last saved as, unless a command has run in the pod since.
	saved          content.Ref
	received, sent atomic.Int64
}

func newFolder(root, name string) *folder {
	f := &folder{dir: filepath.Join(root, name), lock: make(chan struct{}, 1)}
	f.forget()
	return f
}

// forget drops what is known of the files, so that the next save stores them all.
func (f *folder) forget() { f.files, f.incremental = workspace.New(f.dir, f), false }

// take locks the folder, which waits for an earlier attempt's save. untouched says that no command has run in the pod since that attempt.
func (f *folder) take(ctx context.Context, gateway Gateway, untouched bool) error {
	select {
	case f.lock <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if f.gateway = gateway; !untouched {
		f.saved = content.Ref{}
	}
	f.received.Store(0)
	f.sent.Store(0)
	return nil
}

func (f *folder) release() { <-f.lock }

// ReadRange implements content.Reader.
func (f *folder) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	f.received.Add(length)
	return f.gateway.ReadRange(ctx, blob, offset, length)
}

// Put implements content.Store.
func (f *folder) Put(ctx context.Context, data []byte) (content.Ref, error) {
	ref := content.RefOf(data)
	return ref, f.PutAs(ctx, ref, data)
}

// PutAs implements tree.NamedStore.
func (f *folder) PutAs(ctx context.Context, ref content.Ref, data []byte) error {
	f.sent.Add(ref.Size)
	return f.gateway.PutAs(ctx, ref, data)
}

// restore fills the folder, and returns the entries that it then holds. After damage it asks once more, since
// the gateway may have another entry.
func (f *folder) restore(ctx context.Context, key content.Digest) (protocol.CacheMatch, error) {
	defer func() { f.saved = content.Ref{} }()
	match, err := f.restoreOnce(ctx, protocol.CacheQuery{Key: key})
	if !content.IsDamage(err) {
		return match, err
	}
	if match, _ = f.restoreOnce(ctx, protocol.CacheQuery{Key: key, Damaged: content.DamagedBlob(err)}); len(match.Entries) > 0 {
		return match, nil
	}
	return match, errors.New("the entry was damaged")
}

func (f *folder) restoreOnce(ctx context.Context, query protocol.CacheQuery) (protocol.CacheMatch, error) {
	match, err := f.gateway.Find(ctx, query)
	if err != nil || len(match.Entries) == 0 {
		return protocol.CacheMatch{Lacking: match.Lacking}, err
	}
	files, err := f.union(ctx, match.Entries)
	if err == nil && (files != f.saved || files.IsZero()) {
		f.saved = content.Ref{}
		err = f.files.Restore(ctx, files)
	}
	if err != nil {
		return protocol.CacheMatch{}, err
	}
	if f.incremental = true; match.Entries[0].Repack {
		f.forget()
	}
	return match, nil
}

// union returns a tree with the files of all entries. Where they differ, the first wins.
func (f *folder) union(ctx context.Context, entries []protocol.CacheEntry) (content.Ref, error) {
	if len(entries) == 1 {
		return entries[0].Files, nil
	}
	var join tree.Join
	for i, entry := range entries {
		name := fmt.Sprint(i)
		join.Sides = append(join.Sides, tree.Side{Name: name, Tree: entry.Files, Saw: []int{i}})
		join.Writes, join.Prefer = append(join.Writes, tree.Write{Name: name, To: entry.Files}), append(join.Prefer, name)
	}
	merged, err := tree.Merge(ctx, f, join)
	if merged.ConflictCount > 0 {
		return entries[0].Files, err
	}
	return merged.Tree, err
}

// empty leaves the folder without files.
func (f *folder) empty(ctx context.Context) error {
	f.forget()
	return f.files.Restore(ctx, content.Ref{})
}

// save stores what has changed. If the gateway will not take that, as when it has restarted since the restore
// and no longer holds the old blobs for this attempt, it stores everything.
func (f *folder) save(ctx context.Context, key content.Digest) (content.Digest, error) {
	id, err := f.saveOnce(ctx, key)
	if err != nil && f.incremental && ctx.Err() == nil {
		f.forget()
		return f.saveOnce(ctx, key)
	}
	return id, err
}

func (f *folder) saveOnce(ctx context.Context, key content.Digest) (content.Digest, error) {
	files, err := f.files.Save(ctx, workspace.Options{})
	if err != nil {
		return "", causeOf(err)
	}
	if files.IsZero() {
		return "", errors.New("the folder is empty")
	}
	f.saved = files
	return f.gateway.Save(ctx, protocol.CacheTree{Key: key, Files: files})
}

// causeOf drops the start of a Workspace's error, such as "saving the workspace", which would mislead here.
func causeOf(err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}
