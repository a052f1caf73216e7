// Package leftovers removes what a step left outside its workspace, or finds out that it cannot.
// A pod is reused only if the next step could not tell, so here every error means "use a new pod".
package leftovers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/moby/sys/mountinfo"
)

// clockSlack is how far the clock may have been set back without anything being doubted.
const clockSlack = 100 * time.Millisecond

// Container is a container as it was before its first step.
type Container struct {
	// system is "/" and listMounts the kernel's table, except in tests.
	system     string
	listMounts mountTable
	mounted    []*mountinfo.Info
	snapshotAt time.Time
	// scratch is emptied after a step, and watched must be found unchanged.
	scratch []Folder
	watched []string
	walk    walk
	// setuid watches programs such as sudo. It is nil if a step has none to run.
	setuid *openWatch
}

// Snapshot records the state of the container that this process is the command of. The caller
// cleans the folders in owned itself, and the first of them must be writable. The mounts in
// volumes are meant to change, and are left alone. What a step only adds to home will be removed.
func Snapshot(home string, owned, volumes []string) (*Container, error) {
	if os.Getpid() != 1 {
		return nil, errors.New("the runner is not the container's first process")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return snapshot("/", mountinfo.GetMounts, filepath.Dir(self), home, owned, volumes)
}

func snapshot(system string, listMounts mountTable, programs, home string, owned, volumes []string) (*Container, error) {
	c := &Container{system: system, listMounts: listMounts, walk: walk{skip: map[string]bool{}, listings: listings{}}}
	own, err := readPrivileges(c.path("proc"))
	if err != nil {
		return nil, err
	}
	if own.capabilities&administrator != 0 {
		return nil, errors.New("the container has the capability SYS_ADMIN or NET_ADMIN")
	}
	c.watchPrivileges(own)
	if c.mounted, err = listMounts(nil); err != nil {
		return nil, err
	}
	if err := c.classifyMounts(resolved(slices.Concat(owned, volumes))); err != nil {
		return nil, err
	}
	c.watched = append(c.watched, programs) // it is on the step's PATH
	for _, folder := range resolved([]string{home, c.path("tmp"), c.path("var/tmp")}) {
		c.listForAdditions(folder)
	}

	c.snapshotAt = time.Now()
	c.walk.since, err = mark(owned[0])
	return c, err
}

// classifyMounts makes each writable place either scratch or watched, unless it is exempt.
func (c *Container) classifyMounts(exempt []string) error {
	mounts := topmost(c.mounted)
	if mounts[c.system] == nil {
		return errors.New("the root filesystem is not among the mounts")
	}
	c.walk.overlay = overlayAt(mounts[c.system])
	for _, path := range slices.Concat(exempt, slices.Collect(maps.Keys(mounts))) {
		c.walk.skip[path] = true
	}
	if tmp := c.path("tmp"); !c.walk.skip[tmp] {
		if _, err := c.adoptScratch(tmp); err != nil {
			return err
		}
	}
	for _, point := range slices.Sorted(maps.Keys(mounts)) {
		mount := mounts[point]
		ofImage := imageVolume.MatchString(mount.Root) && !slices.Contains(exempt, point)
		if !takesFiles(mount) || within(point, c.path("proc"), c.path("sys")) || (within(point, exempt...) && !ofImage) {
			continue
		}
		// Only what is sure to end with the pod is emptied. A webhook may have added a shared volume.
		temporary := mount.FSType == "tmpfs" && (point == c.path("tmp") || point == c.path("dev/shm"))
		if ofImage || temporary || mount.Source == "shm" {
			if adopted, err := c.adoptScratch(point); err != nil {
				return err
			} else if adopted {
				continue
			}
		}
		// A mount can be out of reach or hidden by another, and a device or socket holds no files.
		if info, err := os.Lstat(point); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
			c.watched = append(c.watched, point)
		}
	}
	return nil
}

// adoptScratch has a folder emptied after each step, if it is empty now and can be written.
func (c *Container) adoptScratch(path string) (adopted bool, _ error) {
	if !isEmptyFolder(path) || !copyUp(path) {
		return false, nil
	}
	folder, err := Keep(path, 0)
	c.scratch, c.walk.skip[path] = append(c.scratch, folder), true
	return true, err
}

// listForAdditions has what steps add to a folder of the root filesystem removed.
func (c *Container) listForAdditions(path string) {
	for skipped := range c.walk.skip {
		if skipped != c.system && within(path, skipped) {
			return
		}
	}
	if filepath.IsAbs(path) && path != c.system && copyUp(path) {
		c.walk.listings.add(path, c.walk.skip)
	}
}

// copyUp writes to a folder, and reports whether a step could. An overlay copies a folder up at its first
// write, which changes the ctime of its parent. That has to happen before the mark.
func copyUp(path string) bool {
	probe, err := os.MkdirTemp(path, "")
	return err == nil && os.Remove(probe) == nil
}

// Clean makes the container as it was at the snapshot, or says why it is not. The step's processes must
// have been ended.
func (c *Container) Clean(ctx context.Context) error {
	proc := c.path("proc")
	if err := cmp.Or(checkAlone(proc), checkIPC(proc), c.checkQueues(), c.checkMounts(), c.checkClock(), c.setuid.check()); err != nil {
		return err
	}
	if err := c.walk.run(ctx, c.watched...); err != nil {
		return err
	}
	for _, folder := range c.scratch {
		if err := folder.Reset(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Container) checkQueues() error {
	if queues, _ := os.ReadDir(c.path("dev/mqueue")); len(queues) > 0 {
		return fmt.Errorf("the message queue %s is left", queues[0].Name())
	}
	return nil
}

func (c *Container) checkMounts() error {
	mounted, err := c.listMounts(nil)
	if err == nil && !reflect.DeepEqual(mounted, c.mounted) {
		return errors.New("the mounts have changed")
	}
	return err
}

// checkClock reports a clock that was set back, after which a change could look older than the mark.
func (c *Container) checkClock() error {
	now := time.Now()
	if steady, wall := now.Sub(c.snapshotAt), now.Round(0).Sub(c.snapshotAt); steady-wall > clockSlack {
		return errors.New("the clock was set back")
	}
	return nil
}

func (c *Container) path(name string) string { return filepath.Join(c.system, name) }
