// Package store keeps what is too large for a checkpoint, in a folder or a bucket:
//
//	<namespace>/<run>/<journal>/blobs/<digest>
//	<namespace>/<run>/<journal>/logs/<attempt>/<offset>
//	<namespace>/<run>/marks/<name>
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
	"sync/atomic"

	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	_ "gocloud.dev/blob/memblob" // Registers mem://.
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/content"
)

// medium is where objects live. A write is durable on return, and leaves nothing if it fails.
type medium interface {
	write(ctx context.Context, key string, body io.Reader, mode writeMode) error
	// open returns fs.ErrNotExist only if the medium itself is there. A negative length reads to the end.
	open(ctx context.Context, key string, offset, length int64) (*blob.Reader, error)
	// list returns the objects and folders directly under a prefix that is empty or ends in a slash.
	list(ctx context.Context, prefix string) ([]*blob.ListObject, error)
	remove(ctx context.Context, key string) error
	removeAll(ctx context.Context, prefix string) error
	// holds reports whether there is anything to remove under a prefix that list has shown.
	holds(ctx context.Context, prefix string) (bool, error)
	size(ctx context.Context) (int64, error)
	Close() error
}

type writeMode int

const (
	replace writeMode = iota
	// exclusive fails with fs.ErrExist if the key is taken.
	exclusive
)

// Store holds the data of all runs. It is safe for concurrent use.
type Store struct {
	medium medium
	owner  atomic.Pointer[owner]
}

// Open opens a folder, which it creates if need be, or the URL of any linked gocloud.dev/blob driver.
func Open(ctx context.Context, urlOrFolder string) (*Store, error) {
	medium, err := openMedium(ctx, urlOrFolder)
	if err != nil {
		return nil, fmt.Errorf("opening the store: %w", err)
	}
	return &Store{medium: medium}, nil
}

func openMedium(ctx context.Context, location string) (medium, error) {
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
func (s *Store) Close() error { return s.medium.Close() }

// Size returns the length of all that the store holds.
func (s *Store) Size(ctx context.Context) (int64, error) { return s.medium.size(ctx) }

// Run returns the part of the store that belongs to one run.
func (s *Store) Run(namespace, name string) Run {
	return Run{medium: s.medium, prefix: segment(namespace) + "/" + segment(name) + "/"}
}

// Runs returns those of the wanted runs that have anything stored.
func (s *Store) Runs(ctx context.Context, wanted func(types.NamespacedName) bool) ([]types.NamespacedName, error) {
	namespaces, err := s.folders(ctx, "")
	if err != nil {
		return nil, err
	}
	var runs []types.NamespacedName
	for _, namespace := range namespaces {
		names, err := s.folders(ctx, segment(namespace)+"/")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			run := types.NamespacedName{Namespace: namespace, Name: name}
			if !wanted(run) {
				continue
			}
			if held, err := s.medium.holds(ctx, s.Run(namespace, name).prefix); err != nil {
				return nil, err
			} else if held {
				runs = append(runs, run)
			}
		}
	}
	return runs, nil
}

// folders returns the names under prefix, less those that we cannot have made, such as lost+found.
func (s *Store) folders(ctx context.Context, prefix string) ([]string, error) {
	objects, err := s.medium.list(ctx, prefix)
	if err != nil {
		return nil, fmt.Errorf("listing runs: %w", err)
	}
	var names []string
	for _, object := range objects {
		escaped := strings.TrimSuffix(strings.TrimPrefix(object.Key, prefix), "/")
		if name, err := url.QueryUnescape(escaped); err == nil && object.IsDir && segment(name) == escaped && escaped != "lost+found" {
			names = append(names, name)
		}
	}
	return names, nil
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
	medium medium
	prefix string
}

// Journal returns the blobs and logs of one journal.
func (r Run) Journal(id string) *Journal {
	return &Journal{medium: r.medium, prefix: r.prefix + segment(id) + "/"}
}

// Mark writes value durably unless the mark exists, and returns what is stored.
func (r Run) Mark(ctx context.Context, name, value string) (stored string, err error) {
	key := r.markKey(name)
	data, err := readAll(ctx, r.medium, key)
	if errors.Is(err, fs.ErrNotExist) {
		data, err = []byte(value), r.medium.write(ctx, key, strings.NewReader(value), exclusive)
		if errors.Is(err, fs.ErrExist) {
			data, err = readAll(ctx, r.medium, key)
		}
	}
	if err != nil {
		return "", fmt.Errorf("mark %q: %w", name, err)
	}
	return string(data), nil
}

// SetMark writes a mark, in place of any earlier value.
func (r Run) SetMark(ctx context.Context, name string, value []byte) error {
	return r.medium.write(ctx, r.markKey(name), bytes.NewReader(value), replace)
}

// ReadMark returns a mark's value, or nil if it does not exist.
func (r Run) ReadMark(ctx context.Context, name string) ([]byte, error) {
	value, err := readAll(ctx, r.medium, r.markKey(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return value, err
}

// Unmark removes a mark, if it exists.
func (r Run) Unmark(ctx context.Context, name string) error {
	return r.medium.remove(ctx, r.markKey(name))
}

func (r Run) markKey(name string) string {
	// fileblob reserves names that end in .attrs.
	return r.prefix + "marks/" + strings.ReplaceAll(segment(name), ".attrs", "=attrs")
}

// Remove deletes everything that the run has stored.
func (r Run) Remove(ctx context.Context) error { return r.medium.removeAll(ctx, r.prefix) }

func readAll(ctx context.Context, from medium, key string) ([]byte, error) {
	reader, err := from.open(ctx, key, 0, -1)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}
