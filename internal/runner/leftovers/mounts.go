package leftovers

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
)

// mountTable lists the container's mounts, the topmost last.
type mountTable func(mountinfo.FilterFunc) ([]*mountinfo.Info, error)

// kernelFilesystems hold no files of a step's. What a step can leave in mqueue, checkQueues finds.
var kernelFilesystems = []string{"proc", "sysfs", "cgroup", "cgroup2", "devpts", "mqueue"}

// imageVolume matches the folder on the node that containerd makes for a VOLUME of an image.
var imageVolume = regexp.MustCompile(`/containers/[0-9a-f]{64}/volumes/[0-9a-f]{64}$`)

// topmost returns the mount that is seen at each mount point.
func topmost(table []*mountinfo.Info) map[string]*mountinfo.Info {
	mounts := map[string]*mountinfo.Info{}
	for _, mount := range table {
		mounts[mount.Mountpoint] = mount
	}
	return mounts
}

// takesFiles reports whether a step could leave files on a mount.
func takesFiles(mount *mountinfo.Info) bool {
	return !slices.Contains(strings.Split(mount.Options, ","), "ro") && !slices.Contains(kernelFilesystems, mount.FSType)
}

// within reports whether path is one of folders, or lies below one.
func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

// resolved returns paths without symbolic links, which is how the mount table has them.
func resolved(paths []string) []string {
	paths = slices.Clone(paths)
	for i, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			paths[i] = target
		}
	}
	return paths
}
