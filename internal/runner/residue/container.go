// Package residue removes what a step left outside its workspace, or finds out that it cannot.
// A pod is reused only if the next step could not tell, so here every error means "use a new pod".
package residue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/moby/sys/mountinfo"
)

// walkLimit is about the price of a new pod, beyond which examining this one does not pay.
const walkLimit = time.Second

// Container is a container as it was before its first step.
type Container struct {
	// system is "/" and listMounts the kernel's table, except in tests.
	system     string
	listMounts mountTable
	mounted    []*mountinfo.Info
	surveyed   time.Time
	// scratch is emptied after a step, and watched must be found unchanged.
	scratch []Folder
	watched []string
	walk    walk
}

// Survey records the state of the container that this process is the command of. The caller
// cleans the folders in owned itself, and the first of them must be writable.
func Survey(owned []string) (*Container, error) {
	if os.Getpid() != 1 {
		return nil, errors.New("the runner is not the container's first process")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return survey("/", mountinfo.GetMounts, filepath.Dir(self), owned)
}

func survey(system string, listMounts mountTable, programs string, owned []string) (*Container, error) {
	c := &Container{system: system, listMounts: listMounts, walk: walk{skip: map[string]bool{}}}
	if err := checkConfinement(c.path("proc")); err != nil {
		return nil, err
	}
	var err error
	if c.mounted, err = listMounts(nil); err != nil {
		return nil, err
	}
	mounts := topmost(c.mounted)
	if _, ok := mounts[system]; !ok {
		return nil, errors.New("the root filesystem is not among the mounts")
	}

	if err := c.adoptScratch(mounts, owned); err != nil {
		return nil, err
	}
	for point := range mounts {
		c.walk.skip[point] = true
	}
	for _, path := range owned {
		c.walk.skip[path] = true
	}
	// These are what the runtime makes anew for each pod. Other mounts are the user's.
	// /dev/mqueue keeps whole seconds, so when it is new it would look changed; checkQueues sees to it.
	for _, name := range []string{".", "dev", "dev/shm", "etc/hosts", "etc/hostname", "etc/resolv.conf"} {
		path := c.path(name)
		isScratch := slices.ContainsFunc(c.scratch, func(f Folder) bool { return f.Path == path })
		if mounts[path].writable && !isScratch && !slices.Contains(owned, path) {
			c.watched = append(c.watched, path)
		}
	}
	c.watched = append(c.watched, programs) // it is on the step's PATH

	c.surveyed = time.Now()
	c.walk.since, err = mark(owned[0])
	return c, err
}

// adoptScratch takes /tmp and /dev/shm for scratch space where they are empty and no user's volume.
func (c *Container) adoptScratch(mounts map[string]mount, owned []string) error {
	for _, path := range []string{c.path("tmp"), c.path("dev/shm")} {
		mount, mounted := mounts[path]
		if mounted && mount.source != "shm" || slices.Contains(owned, path) || !isEmptyFolder(path) {
			continue
		}
		// An overlay copies a folder up at its first write, which changes the ctime of its parent.
		// That has to happen before the mark.
		probe, err := os.MkdirTemp(path, "")
		if err != nil {
			continue // a step cannot write here either
		}
		if err := os.Remove(probe); err != nil {
			return err
		}
		folder, err := Keep(path, 0)
		if err != nil {
			return err
		}
		c.scratch = append(c.scratch, folder)
		c.walk.skip[path] = true
	}
	return nil
}

// Clean makes the container as it was surveyed, or says why it is not. The step's processes must
// have been ended.
func (c *Container) Clean(ctx context.Context) error {
	proc := c.path("proc")
	if err := cmp.Or(checkAlone(proc), checkIPC(proc), c.checkQueues(), c.checkMounts(), c.checkClock()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, walkLimit,
		fmt.Errorf("the root filesystem could not be examined within %v", walkLimit))
	defer cancel()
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
	if steady, wall := now.Sub(c.surveyed), now.Round(0).Sub(c.surveyed); steady-wall > 100*time.Millisecond {
		return errors.New("the clock was set back")
	}
	return nil
}

func (c *Container) path(name string) string { return filepath.Join(c.system, name) }
