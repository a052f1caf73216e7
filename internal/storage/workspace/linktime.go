//go:build linux || darwin

package workspace

import (
	"os"
	"path/filepath"
	"time"
)

func setLinkTime(root *os.Root, name string, modTime time.Time) error {
	dir, err := root.Open(filepath.Dir(name))
	if err != nil {
		return err
	}
	defer dir.Close()
	return folder{fd: int(dir.Fd())}.setTime(filepath.Base(name), modTime)
}
