package leftovers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// mark returns a time that is later than the ctime of every change so far, and no later than that
// of any change to come. The kernel stamps files from a clock that moves in ticks, so mark touches
// a file in dir until it sees that clock move.
func mark(dir string) (time.Time, error) {
	marker, err := os.CreateTemp(dir, "marker")
	if err != nil {
		return time.Time{}, err
	}
	defer os.Remove(marker.Name())
	defer marker.Close()

	var first time.Time
	for deadline := time.Now().Add(2 * time.Second); time.Now().Before(deadline); {
		var stat unix.Stat_t
		if err := errors.Join(marker.Chmod(0o600), unix.Fstat(int(marker.Fd()), &stat)); err != nil {
			return time.Time{}, err
		}
		switch now := time.Unix(stat.Ctim.Unix()); {
		case first.IsZero():
			first = now
		case now.After(first):
			return now, nil
		default:
			time.Sleep(500 * time.Microsecond)
		}
	}
	return time.Time{}, fmt.Errorf("the times of files in %s do not advance", dir)
}

// maxExamined is the number of files beyond which examining a pod costs more than a new one. A limit
// on time would give pods up just when the node is busy, and new ones are slowest.
const maxExamined = 300_000

// walk looks for a file that has changed. A ctime cannot be set back, and a removal shows in that
// of the folder.
type walk struct {
	since time.Time
	// skip holds paths that are neither examined nor entered, unless they are roots.
	skip map[string]bool
	// mustEnter makes a folder that cannot be entered an error.
	mustEnter bool
	listings  listings
	examined  *atomic.Int64
	// overlay is the root, if any, below which folders that are known to be the image's are not entered.
	overlay overlay
}

// overlay is a root filesystem that lays the container's changes over its image. Before it changes anything, it copies
// each folder above that into its upper layer. A folder whose ctime is older than that layer is therefore still the
// image's, and so is all below it. That makes a walk as quick in a large image as in a small one.
type overlay struct {
	root string
	// born is shortly before the upper layer was made.
	born time.Time
}

// overlayAt returns the overlay that is mounted at root, or zero if it is another filesystem or its age is unknown.
func overlayAt(root *mountinfo.Info) overlay {
	// The root folder is the upper layer's own.
	if born := birthTime(root.Mountpoint); root.FSType == "overlay" && !born.IsZero() && born.Before(time.Now()) {
		return overlay{root.Mountpoint, born.Add(-clockSlack)}
	}
	return overlay{}
}

// run returns an error that names a change at or below one of roots, if there is any.
func (w walk) run(ctx context.Context, roots ...string) error {
	w.examined = &atomic.Int64{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	for _, root := range roots {
		below := w
		if root != w.overlay.root {
			below.overlay = overlay{}
		}
		group.Go(func() error { return below.entry(ctx, group, unix.AT_FDCWD, root, root) })
	}
	return group.Wait()
}

// entry examines path, which is name in the open folder parent.
func (w walk) entry(ctx context.Context, group *errgroup.Group, parent int, name, path string) error {
	var stat unix.Stat_t
	if err := unix.Fstatat(parent, name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return pathError("lstat", path, err)
	}
	if w.changed(time.Unix(stat.Ctim.Unix())) {
		listed, isListed := w.listings[path]
		if !isListed {
			return fmt.Errorf("%s has changed", w.deepestChange(path))
		}
		if err := listed.removeAdditions(path, &stat); err != nil {
			return err
		}
	}
	if !isFolder(&stat) || time.Unix(stat.Ctim.Unix()).Before(w.overlay.born) || group.TryGo(func() error { return w.folder(ctx, group, path) }) {
		return nil
	}
	return w.folder(ctx, group, path)
}

// deepestChange follows changed entries down from path. A folder changes with its entries, and those tell a person more.
func (w walk) deepestChange(path string) string {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil || !isFolder(&stat) {
		return path
	}
	entries, _ := os.ReadDir(path) // the folder itself is named then
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		_, listed := w.listings[child]
		if !w.skip[child] && !listed && unix.Lstat(child, &stat) == nil && w.changed(time.Unix(stat.Ctim.Unix())) {
			return w.deepestChange(child)
		}
	}
	return path
}

func (w walk) changed(ctime time.Time) bool {
	if ctime.Nanosecond() == 0 { // a filesystem that keeps only seconds
		return ctime.Unix() >= w.since.Unix()
	}
	return !ctime.Before(w.since)
}

func (w walk) folder(ctx context.Context, group *errgroup.Group, path string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if errors.Is(err, fs.ErrPermission) && !w.mustEnter && unix.Access(path, unix.X_OK) != nil {
		return nil // the step has the same user, and could not enter either
	}
	if err != nil {
		return pathError("open", path, err)
	}
	folder := os.NewFile(uintptr(fd), path)
	defer folder.Close()

	names, err := folder.Readdirnames(-1)
	if err != nil {
		return err
	}
	if w.examined.Add(int64(len(names))) > maxExamined {
		return fmt.Errorf("the root filesystem has more than %d files to examine", maxExamined)
	}
	for _, name := range names {
		if child := filepath.Join(path, name); !w.skip[child] {
			if err := w.entry(ctx, group, fd, name, child); err != nil {
				return err
			}
		}
	}
	return nil
}
