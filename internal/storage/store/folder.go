package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
)

const (
	folderMode = 0o770
	fileMode   = 0o660
	// partialPrefix begins the name of a file that is still being written.
	partialPrefix = ".partial-"
)

// folder is a backend on a local disk. It reads through fileblob but writes by itself, because
// fileblob syncs nothing and its exclusive write is not atomic between processes.
type folder struct {
	bucket
	root string
	// layout is held while folders are made or pruned, so that no writer uses one that is not durable yet.
	layout sync.Mutex
}

func openFolder(path string) (*folder, error) {
	if path == "" {
		return nil, errors.New("no folder or URL is given")
	}
	root, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := makeDurably(filepath.VolumeName(root)+string(filepath.Separator), root); err != nil {
		return nil, err
	}
	opened, err := fileblob.OpenBucket(root, &fileblob.Options{Metadata: fileblob.MetadataDontWrite})
	if err != nil {
		return nil, err
	}
	return &folder{bucket: newBucket(opened), root: root}, nil
}

func (f *folder) path(key string) string { return filepath.Join(f.root, filepath.FromSlash(key)) }

// present checks that the volume is still there. A lost volume is not a missing object, so its error does not wrap
// fs.ErrNotExist.
func (f *folder) present() error {
	if _, err := os.Stat(f.root); err != nil {
		return fmt.Errorf("the store's folder is unavailable: %s", err.Error())
	}
	return nil
}

func (f *folder) write(ctx context.Context, key string, body io.Reader, mode writeMode) error {
	if mode == update {
		return f.update(ctx, key, body)
	}
	path := f.path(key)
	file, err := f.createTemporary(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if _, err = io.Copy(file, body); err == nil {
		err = errors.Join(file.Chmod(fileMode), file.Sync(), ctx.Err())
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	publish := os.Rename
	if mode == exclusive {
		publish = os.Link
	}
	// The loser of an exclusive write relies on the winner's file, so it syncs as well.
	published := publish(file.Name(), path)
	if err := syncFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return published
}

// update writes over the old file if there is no room for a new one. That is not atomic, so it is the second choice.
func (f *folder) update(ctx context.Context, key string, body io.Reader) error {
	value, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	full := f.write(ctx, key, bytes.NewReader(value), replace)
	if !errors.Is(full, syscall.ENOSPC) && !errors.Is(full, syscall.EDQUOT) {
		return full
	}
	file, err := os.OpenFile(f.path(key), os.O_WRONLY, 0)
	if err != nil {
		return full
	}
	// The file is cut only afterwards, so that it never gives up the block that it has.
	if _, err = file.Write(value); err == nil {
		err = errors.Join(file.Truncate(int64(len(value))), file.Sync())
	}
	return errors.Join(err, file.Close())
}

func (f *folder) createTemporary(dir string) (*os.File, error) {
	f.layout.Lock()
	defer f.layout.Unlock()
	if err := makeDurably(f.root, dir); err != nil {
		return nil, err
	}
	return os.CreateTemp(dir, partialPrefix)
}

// makeDurably makes dir and its parents below top, but never top itself.
func makeDurably(top, dir string) error {
	if _, err := os.Stat(dir); dir == top || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeDurably(top, filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, folderMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(filepath.Dir(dir))
}

func syncFolder(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func (f *folder) open(ctx context.Context, key string, offset, length int64) (object, error) {
	reader, err := f.bucket.open(ctx, key, offset, length)
	if errors.Is(err, fs.ErrNotExist) {
		if err := f.present(); err != nil {
			return nil, err
		}
	}
	return reader, err
}

// list reads the one folder, where fileblob would walk all below it and hide errors.
func (f *folder) list(ctx context.Context, prefix string) ([]*blob.ListObject, error) {
	entries, err := os.ReadDir(f.path(prefix))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, f.present()
	}
	objects := make([]*blob.ListObject, 0, len(entries))
	for _, entry := range entries {
		watchdogOf(ctx).progress()
		if info, err := entry.Info(); err == nil {
			objects = append(objects, &blob.ListObject{Key: prefix + entry.Name(), IsDir: entry.IsDir(), Size: info.Size()})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return objects, err
}

// measure passes over what it cannot read, such as lost+found and what is deleted meanwhile. The names of one
// file share its size.
func (f *folder) measure(ctx context.Context, prefix string) (measurement, error) {
	found := newMeasurement()
	err := fs.WalkDir(os.DirFS(f.root), cmp.Or(strings.TrimSuffix(prefix, "/"), "."), func(key string, entry fs.DirEntry, unreadable error) error {
		watchdogOf(ctx).progress()
		if unreadable == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				found.add(key, info.Size()/namesOf(info))
			}
		}
		return ctx.Err()
	})
	return found, cmp.Or(err, f.present())
}

// remove also prunes the folders that it leaves empty.
func (f *folder) remove(ctx context.Context, keys ...string) error {
	var dirs []string
	for _, key := range keys {
		if err := ctx.Err(); err != nil {
			return err
		}
		dir := f.path(key)
		if !strings.HasSuffix(key, "/") {
			if err := os.Remove(f.path(key)); err == nil {
				logRemoval(ctx, key)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			dir = filepath.Dir(dir)
		}
		dirs = append(dirs, dir)
		watchdogOf(ctx).progress()
	}
	for _, dir := range slices.Compact(dirs) {
		if err := f.prune(dir); err != nil {
			return cmp.Or(f.present(), err)
		}
		watchdogOf(ctx).progress()
	}
	return nil
}

// prune removes a folder and its parents as far as they are empty, and makes the removals in them durable.
func (f *folder) prune(dir string) error {
	f.layout.Lock()
	defer f.layout.Unlock()
	for ; dir != f.root; dir = filepath.Dir(dir) {
		// os.Remove would also take a link that stands in place of a folder.
		if err := syscall.Rmdir(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return syncFolder(dir)
}
