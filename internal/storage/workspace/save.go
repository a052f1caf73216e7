//go:build linux || darwin

package workspace

import (
	"context"
	"io"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-dev/reprise/internal/core/tree"
)

const (
	// measureAfter is how many changed bytes are read before the whole workspace is held against its limit,
	// unless one part in measureShare of that limit is more.
	measureAfter = 8 << 20
	measureShare = 64
	// largeFileSize takes about a kernelTick to read and hash.
	largeFileSize = 32 << 20
	// These bound how far the scan runs ahead of the readers and of the editor.
	maxOpenFiles      = 32
	maxPendingChanges = 512
)

// saver is one Save. A scan compares the disk with the last listing, readers store the files that
// differ, and the changes reach the editor in their order.
type saver struct {
	scope
	last, next *listing
	known      *listingReader
	reads      chan *change
	changes    chan *change
	toRead     int64
}

// change is an entry to put, or to delete if its kind is Absent.
type change struct {
	entry tree.Entry

	// The rest is for files. Closing read says that entry has its Data.
	file *os.File
	size int64
	read chan struct{}
	slot slot
	was  record
	// stamp is zero if it would not show the next change.
	stamp stamp
}

func newSaver(scope scope, last *listing) *saver {
	return &saver{
		scope: scope, last: last, next: newListing(), known: last.read(),
		reads: make(chan *change, maxOpenFiles), changes: make(chan *change, maxPendingChanges),
	}
}

func (s *saver) run(ctx context.Context, editor *tree.Editor) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(s.reads)
		defer close(s.changes)
		return s.compare(ctx)
	})
	for range tree.Parallelism() {
		group.Go(func() error { return s.storeFiles(ctx, editor) })
	}
	group.Go(func() error { return s.apply(ctx, editor) })
	err := group.Wait()
	for unread := range s.reads {
		_ = unread.file.Close()
	}
	return err
}

func (s *saver) compare(ctx context.Context) error {
	s.next.taken, s.next.partial = time.Now(), s.last.partial
	linkedOutside, err := s.scan(ctx, func(f scannedEntry) error { return s.compareOne(ctx, f) })
	for inode := range linkedOutside {
		s.next.foreign[inode] = true
	}
	for ; err == nil && !s.known.done(); s.known.next() {
		err = send(ctx, s.changes, &change{entry: tree.Entry{Path: s.known.path}})
	}
	return err
}

func (s *saver) compareOne(ctx context.Context, f scannedEntry) error {
	for ; s.known.before(f.path); s.known.next() {
		if err := send(ctx, s.changes, &change{entry: tree.Entry{Path: s.known.path}}); err != nil {
			return err
		}
	}
	was, now := s.known.find(f.path), stampOf(f.status, f.target)
	var c *change
	switch isFile := f.status.kind == tree.File; {
	case was.stamp == now && (!isFile || s.last.trustsStamp(f.status)):
		s.next.add(f.path, was)
		if s.last.foreign[f.status.inode] {
			s.next.foreign[f.status.inode] = true
		}
	case isFile:
		var err error
		if c, err = s.startReading(ctx, f, was); c == nil {
			return err // A file that just vanished stays ahead in the listing, and is deleted in its turn.
		}
	default:
		s.next.add(f.path, record{stamp: now})
		c = &change{entry: f.status.entry(f.path, f.target)}
	}
	if !s.known.done() && s.known.path == f.path {
		s.known.next()
	}
	if c == nil {
		return nil
	}
	return send(ctx, s.changes, c)
}

// startReading hands a file to the readers. It returns nil if the file is gone.
func (s *saver) startReading(ctx context.Context, f scannedEntry, was record) (*change, error) {
	if err := s.measure(ctx, f.status.size); err != nil {
		return nil, err
	}
	s.waitForTick(f.status)
	fd, err := f.parent.openFile(f.name, f.status)
	if err != nil {
		return nil, unlessVanished(err)
	}
	file := f.parent.file(fd, f.name)
	busy := beingWritten(fd)
	opened, err := statOpen(fd)
	if err != nil || opened.kind != tree.File {
		_ = file.Close()
		return nil, err
	}
	if len(extendedAttributes(fd)) > 0 {
		s.next.foreign[opened.inode] = true
	}
	c := &change{
		entry: opened.entry(f.path, f.target), file: file, size: opened.size, read: make(chan struct{}),
		slot: s.next.add(f.path, record{}), was: was,
	}
	if !busy {
		c.stamp = stampOf(opened, f.target)
	}
	if err := send(ctx, s.reads, c); err != nil {
		_ = file.Close()
		return nil, err
	}
	return c, nil
}

// waitForTick waits out the tick in which a large file was written, which is quicker than reading it twice.
func (s *saver) waitForTick(file status) {
	if wait := time.Until(file.settles()); file.size >= largeFileSize && wait <= kernelTick && !s.next.trustsStamp(file) {
		time.Sleep(wait)
		s.next.awaited[file.inode] = time.Now()
	}
}

// measure makes one extra scan when a save turns out large, so that one past the size limit fails early.
func (s *saver) measure(ctx context.Context, size int64) error {
	before, due := s.toRead, max(measureAfter, s.sizeLimit/measureShare)
	if s.toRead += size; s.sizeLimit == 0 || before > due || s.toRead <= due {
		return nil
	}
	_, err := s.scan(ctx, func(scannedEntry) error { return nil })
	return err
}

func (s *saver) storeFiles(ctx context.Context, editor *tree.Editor) (err error) {
	for c := range s.reads {
		// The limit keeps a growing file from holding up the save.
		c.entry.Data, err = editor.Store(ctx, c.entry.Path, io.LimitReader(c.file, c.size))
		if _ = c.file.Close(); err != nil {
			return err
		}
		close(c.read)
	}
	return nil
}

func (s *saver) apply(ctx context.Context, editor *tree.Editor) (err error) {
	for c := range s.changes {
		switch c.entry.Kind {
		case tree.Absent:
			err = editor.Delete(ctx, c.entry.Path)
		case tree.File:
			select {
			case <-c.read:
			case <-ctx.Done():
				return ctx.Err()
			}
			now := record{stamp: c.stamp, content: contentOf(c.entry.Data)}
			if s.next.set(c.slot, now); now != c.was || now.stamp == 0 {
				err = editor.Put(ctx, c.entry)
			}
		default:
			err = editor.Put(ctx, c.entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
