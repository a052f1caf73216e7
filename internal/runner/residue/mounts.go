package residue

import (
	"slices"
	"strings"
)

// mount is a line of /proc/self/mountinfo.
type mount struct {
	source   string
	writable bool
}

var unescapePath = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

// parseMounts returns the topmost mount at each mount point.
func parseMounts(mountinfo string) map[string]mount {
	mounts := map[string]mount{}
	for line := range strings.Lines(mountinfo) {
		before, after, _ := strings.Cut(line, " - ")
		place, filesystem := strings.Split(before, " "), strings.Split(after, " ")
		if len(place) < 6 || len(filesystem) < 2 {
			continue
		}
		mounts[unescapePath.Replace(place[4])] = mount{
			source:   filesystem[1],
			writable: !slices.Contains(strings.Split(place[5], ","), "ro"),
		}
	}
	return mounts
}
