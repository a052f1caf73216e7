package residue

import (
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
)

// mountTable lists the container's mounts, the topmost last.
type mountTable func(mountinfo.FilterFunc) ([]*mountinfo.Info, error)

type mount struct {
	source   string
	writable bool
}

// topmost returns the mount that is seen at each mount point.
func topmost(table []*mountinfo.Info) map[string]mount {
	mounts := map[string]mount{}
	for _, m := range table {
		mounts[m.Mountpoint] = mount{source: m.Source, writable: !slices.Contains(strings.Split(m.Options, ","), "ro")}
	}
	return mounts
}
