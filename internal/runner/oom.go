package runner

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// oomKills counts the container's processes that the kernel has killed for want of memory. On a
// shared host the count would include those of strangers.
func (r *runner) oomKills() int {
	if r.config.SharedHost {
		return 0
	}
	return countOOMKills(os.DirFS("/"))
}

func countOOMKills(system fs.FS) int {
	membership, _ := fs.ReadFile(system, "proc/self/cgroup")
	for _, file := range oomCounters(string(membership)) {
		counters, _ := fs.ReadFile(system, file)
		for line := range strings.Lines(string(counters)) {
			if count, ok := strings.CutPrefix(strings.TrimSpace(line), "oom_kill "); ok {
				kills, _ := strconv.Atoi(count)
				return kills
			}
		}
	}
	return 0
}

// oomCounters lists the files that may hold the count, for cgroups v1 and v2. A container mostly
// finds its own cgroup at the top of the mount, but a privileged one sees the whole node's.
func oomCounters(membership string) []string {
	const v1, v2 = "sys/fs/cgroup/memory", "sys/fs/cgroup"
	var files []string
	for line := range strings.Lines(membership) {
		switch fields := strings.SplitN(strings.TrimSpace(line), ":", 3); {
		case len(fields) < 3:
		case fields[1] == "":
			files = append(files, path.Join(v2, fields[2], "memory.events"))
		case slices.Contains(strings.Split(fields[1], ","), "memory"):
			files = append(files, path.Join(v1, fields[2], "memory.oom_control"))
		}
	}
	return append(files, path.Join(v1, "memory.oom_control"), path.Join(v2, "memory.events"))
}
