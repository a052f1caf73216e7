package leftovers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// maxListed bounds the entries that are listed before the first step, from the top down. A home may hold
// a whole tool chain. An addition further down is a change like any other.
const maxListed = 2000

// listings holds, by path, the folders from which a step's additions are removed, such as those of its home.
type listings map[string]listing

// listing is a folder as it was before the first step.
type listing struct {
	stat unix.Stat_t
	// attributes names its extended attributes, such as an ACL that new files would inherit.
	attributes string
	// names is sorted.
	names []string
}

// add lists a folder and those below it, but for the paths in skip.
func (l listings) add(root string, skip map[string]bool) {
	listed := 0
	for queue := []string{root}; len(queue) > 0 && listed < maxListed; queue = queue[1:] {
		entries := l.addOne(queue[0])
		for _, entry := range entries {
			if path := filepath.Join(queue[0], entry.Name()); entry.IsDir() && !skip[path] {
				queue = append(queue, path)
			}
		}
		listed += len(entries)
	}
}

// addOne lists one folder, and returns its entries.
func (l listings) addOne(path string) []os.DirEntry {
	var folder listing
	entries, err := os.ReadDir(path)
	if err != nil || unix.Lstat(path, &folder.stat) != nil {
		return nil // it is examined like any other folder
	}
	for _, entry := range entries {
		folder.names = append(folder.names, entry.Name())
	}
	folder.attributes = attributesOf(path)
	l[path] = folder
	return entries
}

// CleanAlong is called before a step begins, when the runner itself is about to put something at a path that is free of
// links. Additions to the folders on the way there are then removed too. No other mount is listed, since it may be shared.
func (c *Container) CleanAlong(path string) {
	dir := c.system
	for name := range strings.SplitSeq(strings.TrimPrefix(strings.TrimPrefix(path, dir), "/")+"/", "/") {
		if _, listed := c.walk.listings[dir]; !listed {
			c.walk.listings.addOne(dir)
		}
		next := filepath.Join(dir, name)
		if !slices.Contains(c.walk.listings[dir].names, name) || c.walk.skip[next] {
			return
		}
		dir = next
	}
}

// removeAdditions gives the folder at path the entries that it had, or says why it cannot. It does not look at those entries.
func (l listing) removeAdditions(path string, now *unix.Stat_t) error {
	if now.Mode != l.stat.Mode || now.Uid != l.stat.Uid || now.Gid != l.stat.Gid {
		return fmt.Errorf("the mode or the owner of %s has changed", path)
	}
	// The files of a folder that was renamed to this place look as old as they are. An empty one may be made anew, as after a cache.
	if (now.Ino != l.stat.Ino && len(l.names) > 0) || attributesOf(path) != l.attributes {
		return fmt.Errorf("%s was replaced, or has other extended attributes", path)
	}
	for _, name := range l.names {
		if _, err := os.Lstat(filepath.Join(path, name)); err != nil {
			return fmt.Errorf("%s was removed", filepath.Join(path, name))
		}
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if _, listed := slices.BinarySearch(l.names, entry.Name()); !listed && err == nil {
			err = Remove(path, entry)
		}
	}
	return err
}

func attributesOf(path string) string {
	names := make([]byte, 1<<10)
	size, _ := unix.Llistxattr(path, names) // a filesystem may have none
	return string(names[:max(0, size)])
}

// Remove deletes an entry of a folder, and all below it, whatever its modes.
func Remove(folder string, entry os.DirEntry) error {
	path := filepath.Join(folder, entry.Name())
	if entry.IsDir() {
		if err := workspace.Empty(path); err != nil {
			return err
		}
	}
	return os.Remove(path)
}
