//go:build !linux

package process

import "syscall"

// Without subreapers, the command's process group has to stand for its descendants.

func becomeSubreaper() error { return nil }

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func hasOrphans(leader int) bool { return leader > 1 && syscall.Kill(-leader, 0) == nil }

func targets(leader int) []int {
	if leader <= 1 {
		return nil
	}
	return []int{-leader}
}

func leftovers(int) []Leftover { return nil }
