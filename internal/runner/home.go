package runner

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A home may hold a whole tool chain, and is copied for each step, so only this much of it is.
const (
	homeCopyEntries  = 1000
	homeCopyFileSize = 64 << 10
)

// copyHome gives an empty folder the content of a home that cannot be written. Folders and small
// files are copied, from the top down, so that settings can be changed. All else is linked, mounts too.
func copyHome(from, to string, mounts []string) error {
	copied := 0
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		entries, _ := os.ReadDir(filepath.Join(from, queue[0])) // the step could not read it either
		for _, entry := range entries {
			name := filepath.Join(queue[0], entry.Name())
			source, target := filepath.Join(from, name), filepath.Join(to, name)
			if copied++; copied > homeCopyEntries || slices.Contains(mounts, source) || !copyEntry(entry, source, target) {
				if err := os.Symlink(source, target); err != nil {
					return err
				}
			} else if entry.IsDir() {
				queue = append(queue, name)
			}
		}
	}
	return nil
}

// copyEntry reports whether it has made a folder or copied a small file, which its owner can write.
func copyEntry(entry fs.DirEntry, source, target string) bool {
	info, err := entry.Info()
	switch {
	case err != nil:
		return false
	case info.IsDir():
		return os.Mkdir(target, info.Mode().Perm()|0o700) == nil
	case !info.Mode().IsRegular() || info.Size() > homeCopyFileSize:
		return false
	}
	data, err := os.ReadFile(source)
	return err == nil && os.WriteFile(target, data, info.Mode().Perm()|0o600) == nil
}
