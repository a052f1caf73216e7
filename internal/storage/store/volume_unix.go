//go:build linux || darwin

package store

import (
	"context"
	"fmt"
	"syscall"
)

//nolint:unconvert // The widths differ between platforms.
func (f *folder) volume(context.Context) (volume, error) {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(f.root, &stat); err != nil {
		return volume{}, fmt.Errorf("the store's folder is unavailable: %s", err.Error())
	}
	return volume{size: int64(stat.Blocks) * int64(stat.Bsize), free: int64(stat.Bavail) * int64(stat.Bsize)}, nil
}
