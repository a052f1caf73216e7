package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"gocloud.dev/blob"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

// OrphanMark is the name of the mark that holds the time at which a run was found to be deleted.
const OrphanMark = "orphaned"

// A store may share its volume with other data, so a file is deleted only if its path below the run's
// folder proves that Reprise wrote it. A new kind of file or mark must be added here, or it is never deleted.
const (
	journalPattern = `[a-z2-7]{26}`
	// leafPattern matches the folders of a journal that hold files.
	leafPattern = journalPattern + `(/blobs|/logs/\d+|` + archiveSuffix + `/blobs)/`
)

var (
	journalName = regexp.MustCompile(`^` + journalPattern + `$`)
	leafFolder  = regexp.MustCompile(`^` + leafPattern + `$`)
	ownFolder   = regexp.MustCompile(`^(marks/|` + journalPattern + `(/|/logs/|` + archiveSuffix + `/)|` + leafPattern + `)$`)
	ownFile     = regexp.MustCompile(`^(` + strings.Join([]string{
		journalPattern + `(` + archiveSuffix + `)?/blobs/[0-9a-f]{64}`,
		journalPattern + `/logs/\d+/\d+`,
		`marks/effect-[0-9a-f]{32}-[^/]+`,
		`(marks/|` + leafPattern + `)` + regexp.QuoteMeta(partialPrefix) + `\d+`,
	}, "|") + `)$`)
	// markValidators has the marks whose names are too common to prove anything, with a test of their content.
	markValidators = map[string]func([]byte) bool{
		"head": regexp.MustCompile(`^\{"sequence":\d+,"digest":"[^"]*"\}$`).Match,
		OrphanMark: func(value []byte) bool {
			_, err := time.Parse(time.RFC3339Nano, string(value))
			return err == nil
		},
	}
)

// Runs returns those of the wanted runs that have a file which Reprise wrote.
func (s *Store) Runs(ctx context.Context, wanted func(types.NamespacedName) bool) ([]types.NamespacedName, error) {
	names, err := runFolders(ctx, s.backend)
	var runs []types.NamespacedName
	for _, name := range names {
		if !wanted(name) {
			continue
		}
		if held, err := s.Run(name.Namespace, name.Name).hasFiles(ctx); err != nil {
			return runs, err
		} else if held {
			runs = append(runs, name)
		}
	}
	return runs, err
}

// runFolders returns the second-level folders whose path could be a run's namespace and name.
func runFolders(ctx context.Context, in backend) ([]types.NamespacedName, error) {
	namespaces, err := subfolders(ctx, in, "", func(name string) bool { return validation.IsDNS1123Label(name) == nil })
	if err != nil {
		return nil, err
	}
	var runs []types.NamespacedName
	for _, namespace := range namespaces {
		names, err := subfolders(ctx, in, namespace+"/", func(name string) bool { return validation.IsDNS1123Subdomain(name) == nil })
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			runs = append(runs, types.NamespacedName{Namespace: namespace, Name: name})
		}
	}
	return runs, nil
}

func subfolders(ctx context.Context, in backend, prefix string, wanted func(string) bool) ([]string, error) {
	objects, err := listReadable(ctx, in, prefix)
	var names []string
	for _, object := range objects {
		if name := strings.TrimSuffix(strings.TrimPrefix(object.Key, prefix), "/"); object.IsDir && wanted(name) {
			names = append(names, name)
		}
	}
	return names, err
}

// listReadable takes a subfolder that it may not read for someone else's, and returns nothing for it.
func listReadable(ctx context.Context, in backend, prefix string) ([]*blob.ListObject, error) {
	objects, err := in.list(ctx, prefix)
	if err != nil && (prefix == "" || !errors.Is(err, fs.ErrPermission)) {
		return nil, fmt.Errorf("listing %q in the store: %w", prefix, err)
	}
	return objects, nil
}

// entryKind says what was found in a run's folder.
type entryKind int

const (
	foreignEntry entryKind = iota
	ownFileEntry
	// ownFolderEntry is a folder of a journal, which a failed write may have left empty.
	ownFolderEntry
)

// walk visits what lies under a prefix of the run until visit returns false, and then returns false itself.
// It enters no foreign folder, and visits a folder after its content.
func (r Run) walk(ctx context.Context, prefix string, visit func(key string, size int64, kind entryKind) bool) (bool, error) {
	objects, err := listReadable(ctx, r.backend, prefix)
	if err != nil {
		return false, err
	}
	for _, object := range objects {
		key, kind := object.Key, foreignEntry
		if object.IsDir {
			key = strings.TrimSuffix(key, "/") + "/"
		}
		switch path := strings.TrimPrefix(key, r.prefix); {
		case !object.IsDir:
			if kind, err = r.kindOfFile(ctx, path); err != nil {
				return false, err
			}
		case ownFolder.MatchString(path):
			if more, err := r.walk(ctx, key, visit); !more {
				return false, err
			} else if !leafFolder.MatchString(path) {
				continue
			}
			kind = ownFolderEntry
		}
		if !visit(key, object.Size, kind) {
			return false, nil
		}
	}
	return true, nil
}

func (r Run) kindOfFile(ctx context.Context, path string) (entryKind, error) {
	if ownFile.MatchString(path) {
		return ownFileEntry, nil
	}
	name, isMark := strings.CutPrefix(path, "marks/")
	if !isMark || markValidators[name] == nil {
		return foreignEntry, nil
	}
	const longestValue = 1 << 10
	mark, err := r.backend.open(ctx, r.prefix+path, 0, -1)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return foreignEntry, nil
	} else if err != nil {
		return foreignEntry, err
	}
	defer mark.Close()
	value, err := io.ReadAll(io.LimitReader(mark, longestValue))
	if err != nil || !markValidators[name](value) {
		return foreignEntry, err
	}
	return ownFileEntry, nil
}

func (r Run) hasFiles(ctx context.Context) (found bool, err error) {
	_, err = r.walk(ctx, r.prefix, func(_ string, _ int64, kind entryKind) bool {
		found = kind == ownFileEntry
		return !found
	})
	return found, err
}

// Remove deletes the files that Reprise wrote for the run and the folders that this empties, and logs that it did.
func (r Run) Remove(ctx context.Context) error {
	var keys, last []string
	var files, bytes, foreign int64
	_, err := r.walk(ctx, r.prefix, func(key string, size int64, kind entryKind) bool {
		switch {
		case kind == foreignEntry:
			foreign++
		case key == r.markKey(OrphanMark):
			// It goes last, so that an interrupted removal does not begin another retention period.
			last = append(last, key)
		default:
			keys = append(keys, key)
		}
		if kind == ownFileEntry {
			files, bytes = files+1, bytes+size
		}
		return true
	})
	if err != nil {
		return err
	}
	if files > 0 {
		logr.FromContextOrDiscard(ctx).Info("Removing a run's files from the store", "folder", r.prefix, "files", files, "bytes", bytes, "foreignEntriesKept", foreign)
	}
	defer r.ledger.noteChange(r.name, 0)
	if err := r.backend.remove(ctx, keys...); err != nil {
		return err
	}
	return r.backend.remove(ctx, last...)
}

func logRemoval(ctx context.Context, key string) {
	logr.FromContextOrDiscard(ctx).V(1).Info("Removed a file from the store", "key", key)
}
