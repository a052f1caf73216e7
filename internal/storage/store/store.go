// Package store keeps what is too large for a checkpoint, in a folder or a bucket:
//
//	reprise-owner.json
//	<namespace>/<run>/<journal>/blobs/<digest>
//	<namespace>/<run>/<journal>/logs/<attempt>/<offset>
//	<namespace>/<run>/<journal>-archive/blobs/<digest>
//	<namespace>/<run>/marks/<name>
//	<namespace>/_cache/blobs/<digest>
//	<namespace>/_cache/entries/<digest>
//
// An operation passes through three layers. ownedBackend rejects changes by a cluster that does not own the
// store, boundedBackend gives up on a store that does not answer, and a folder or a bucket does the work.
// For some services pacedBackend stands before boundedBackend. Beside them, a ledger counts what each run and namespace holds.
package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"strings"

	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	_ "gocloud.dev/blob/memblob" // Registers mem://.
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// backend is where objects live. A write is durable on return, and leaves nothing if it fails.
type backend interface {
	write(ctx context.Context, key string, body io.Reader, mode writeMode) error
	// open returns fs.ErrNotExist only if the object is known to be absent. A negative length reads to the end.
	open(ctx context.Context, key string, offset, length int64) (object, error)
	// list returns the objects and folders directly under a prefix that is empty or ends in a slash.
	list(ctx context.Context, prefix string) ([]*blob.ListObject, error)
	// remove deletes objects that may be absent. A key that ends in a slash is a folder, which goes only if it is empty.
	remove(ctx context.Context, keys ...string) error
	// link gives an object of that size a second key, without reading it. It returns fs.ErrNotExist or errWrongSize
	// if there is no such object, and keeps one of that size which has the second key already.
	link(ctx context.Context, from, to string, size int64) error
	// measure adds up all that lies under a prefix that is empty or ends in a slash.
	measure(ctx context.Context, prefix string) (measurement, error)
	volume(ctx context.Context) (volume, error)
	Close() error
}

// object is an open range of an object.
type object interface {
	io.ReadCloser
	// Size returns the length of the whole object.
	Size() int64
}

type writeMode int

const (
	replace writeMode = iota
	// exclusive fails with fs.ErrExist if the key is taken.
	exclusive
	// update is replace for a few bytes that change often. It works on a full disk too, if the key is there already.
	update
)

// Store holds the data of all runs. It is safe for concurrent use.
type Store struct {
	backend backend
	owner   *ownership
	ledger  *ledger
	// paced is nil unless the service limits the writes to a key.
	paced *pacedBackend
}

// Open opens a folder, which it creates if need be, or the URL of any linked gocloud.dev/blob driver.
func Open(ctx context.Context, urlOrFolder string) (*Store, error) {
	backend, err := openBackend(ctx, urlOrFolder)
	if err != nil {
		return nil, fmt.Errorf("opening the store: %w", err)
	}
	return newStore(bound(backend), limitsWritesToAKey(urlOrFolder)), nil
}

func newStore(inner backend, paced bool) *Store {
	s := &Store{ledger: &ledger{backend: inner, namespaces: map[string]*namespaceAccount{}}}
	if paced {
		s.paced = pace(inner)
		inner = s.paced
	}
	s.owner = &ownership{backend: inner}
	s.backend = ownedBackend{inner, s.owner}
	return s
}

func openBackend(ctx context.Context, location string) (backend, error) {
	if !strings.Contains(location, "://") {
		return openFolder(location)
	}
	address, err := url.Parse(location)
	if err != nil {
		return nil, err
	}
	if address.Scheme == fileblob.Scheme {
		if address.RawQuery != "" {
			return nil, errors.New("a file URL takes no parameters")
		}
		return openFolder(address.Host + address.Path)
	}
	return openBucket(ctx, address)
}

// Close releases the store.
func (s *Store) Close() error { return s.backend.Close() }

// Run returns the part of the store that belongs to one run.
func (s *Store) Run(namespace, name string) Run {
	run := types.NamespacedName{Namespace: namespace, Name: name}
	return Run{backend: s.backend, owner: s.owner, ledger: s.ledger, paced: s.paced, name: run, prefix: runPrefix(run)}
}

func runPrefix(run types.NamespacedName) string {
	return segment(run.Namespace) + "/" + segment(run.Name) + "/"
}

// segment makes any name one element of a key. It leaves Kubernetes names as they are.
func segment(name string) string {
	const longestFileName = 255
	escaped := url.QueryEscape(name)
	if name == "" || name == "." || name == ".." || len(escaped) > longestFileName {
		return "=" + string(content.Sum([]byte(name)))
	}
	return escaped
}

// Run is the data of one run, in all its journals.
type Run struct {
	backend backend
	owner   *ownership
	ledger  *ledger
	paced   *pacedBackend
	name    types.NamespacedName
	prefix  string
}

// Area returns the area of the journal with that ID.
func (r Run) Area(id string) *Area {
	return &Area{backend: r.backend, ledger: r.ledger, folder: r.name, prefix: r.prefix + segment(id) + "/"}
}

// GrantedArea is Area for a replica that does not lead. The leader has checked who owns the store, so it does not.
func (r Run) GrantedArea(id string) *Area {
	area := r.Area(id)
	area.backend = r.owner.backend
	return area
}

const archiveSuffix = "-archive"

// ArchiveID returns the ID of the area that holds a journal's compacted checkpoints. They are kept apart from its
// blobs, which runners can reach, and which may be deleted while no checkpoint names them.
func ArchiveID(journal string) string { return journal + archiveSuffix }

// Mark writes value durably unless the mark exists, and returns what is stored. A mark is a small named
// value that outlasts the run's journals, such as the record that an effect has started.
func (r Run) Mark(ctx context.Context, name, value string) (stored string, err error) {
	key := r.markKey(name)
	data, err := r.readMark(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		data, err = []byte(value), r.backend.write(ctx, key, strings.NewReader(value), exclusive)
		if errors.Is(err, fs.ErrExist) {
			data, err = readAll(ctx, r.backend, key)
		}
	}
	if err != nil {
		return "", fmt.Errorf("mark %q: %w", name, err)
	}
	return string(data), nil
}

// SetMark writes a mark, in place of any earlier value.
func (r Run) SetMark(ctx context.Context, name string, value []byte) error {
	return r.backend.write(ctx, r.markKey(name), bytes.NewReader(value), update)
}

// ReadMark returns a mark's value, or nil if it does not exist.
func (r Run) ReadMark(ctx context.Context, name string) ([]byte, error) {
	value, err := r.readMark(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return value, err
}

// readMark needs ownership as a write does. Marks record the progress of the owner's runs,
// and no other cluster may continue from them.
func (r Run) readMark(ctx context.Context, name string) ([]byte, error) {
	if err := r.owner.check(ctx); err != nil {
		return nil, err
	}
	return readAll(ctx, r.backend, r.markKey(name))
}

// Unmark removes a mark, if it exists. It keeps someone else's file of the same name.
func (r Run) Unmark(ctx context.Context, name string) error {
	value, err := r.ReadMark(ctx, name)
	if isOwn := markValidators[name]; value == nil || err != nil || (isOwn != nil && !isOwn(value)) {
		return err
	}
	return r.backend.remove(ctx, r.markKey(name))
}

func (r Run) markKey(name string) string {
	// fileblob reserves names that end in .attrs.
	return r.prefix + "marks/" + strings.ReplaceAll(segment(name), ".attrs", "=attrs")
}

func readAll(ctx context.Context, from backend, key string) ([]byte, error) {
	reader, err := from.open(ctx, key, 0, -1)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}
