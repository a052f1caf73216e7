package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// This file has each backend's way to give an object a second key.

var errWrongSize = errors.New("the object has another size")

func (f *folder) link(ctx context.Context, from, to string, size int64) error {
	source, err := os.Stat(f.path(from))
	if err != nil {
		return cmp.Or(f.present(), err)
	}
	if source.Size() != size {
		return errWrongSize
	}
	if err = f.hardLink(f.path(from), f.path(to)); errors.Is(err, fs.ErrExist) {
		if target, statErr := os.Stat(f.path(to)); statErr != nil || target.Size() != size {
			return f.copy(ctx, from, to)
		}
	} else if errors.Is(err, syscall.EMLINK) || errors.Is(err, syscall.EXDEV) {
		return f.copy(ctx, from, to)
	} else if err != nil {
		return err
	}
	return syncFolder(filepath.Dir(f.path(to)))
}

func (f *folder) hardLink(from, to string) error {
	f.layout.Lock()
	defer f.layout.Unlock()
	if err := makeDurably(f.root, filepath.Dir(to)); err != nil {
		return err
	}
	return os.Link(from, to)
}

// copy is for a file that has all the links which its file system allows, that lies on another mount, or whose
// new name is taken by a damaged one.
func (f *folder) copy(ctx context.Context, from, to string) error {
	source, err := os.Open(f.path(from))
	if err != nil {
		return err
	}
	defer source.Close()
	return f.write(ctx, to, watchedBody{source, watchdogOf(ctx)}, replace)
}

func (b bucket) link(ctx context.Context, from, to string, size int64) error {
	return b.onObject(ctx, from, func() error {
		source, err := b.Attributes(ctx, from)
		if err != nil {
			return err
		}
		if source.Size != size {
			return errWrongSize
		}
		if target, err := b.Attributes(ctx, to); err == nil && target.Size == size {
			return nil
		}
		return b.Copy(ctx, to, from, nil)
	})
}

func (m *boundedBackend) link(ctx context.Context, from, to string, size int64) error {
	_, err := runBounded(ctx, m, m.probeWrites, func(ctx context.Context) (any, error) { return nil, m.inner.link(ctx, from, to, size) })
	return err
}

func (m ownedBackend) link(ctx context.Context, from, to string, size int64) error {
	if err := m.owner.check(ctx); err != nil {
		return err
	}
	return m.backend.link(ctx, from, to, size)
}
