package leftovers

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// programFolders are searched for setuid programs, along with the image's PATH.
var programFolders = []string{"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"}

// watchPrivileges prepares for steps that become another user, and can then write in folders that
// the runner cannot enter. Where the runner cannot tell whether a step did, any such folder is a
// reason not to reuse the pod.
func (c *Container) watchPrivileges(own privileges) {
	c.walk.mustEnter = own.capabilities&capSetUID != 0
	if c.walk.mustEnter || own.noNewPrivileges {
		return
	}
	var folders []string
	for _, folder := range slices.Concat(programFolders, filepath.SplitList(os.Getenv("PATH"))) {
		folders = append(folders, c.path(folder))
	}
	if programs := setuidPrograms(resolved(folders)); len(programs) > 0 {
		var err error
		c.setuid, err = watchOpens(programs)
		c.walk.mustEnter = err != nil
	}
}

// setuidPrograms lists the programs in folders that run as their owner, such as sudo and su.
func setuidPrograms(folders []string) (programs []string) {
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		entries, _ := os.ReadDir(folder) // most images lack some of them
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&fs.ModeSetuid != 0 {
				programs = append(programs, path)
			}
		}
	}
	return resolved(programs)
}
