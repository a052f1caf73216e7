package leftovers

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	capSetUID = 1 << 7
	// administrator holds CAP_NET_ADMIN and CAP_SYS_ADMIN, with which a step can change more than
	// can be examined.
	administrator = 1<<12 | 1<<21
)

// privileges are the runner's, and so those that each step starts with.
type privileges struct {
	capabilities uint64
	// noNewPrivileges says that setuid programs have no effect.
	noNewPrivileges bool
}

func readPrivileges(proc string) (privileges, error) {
	status, err := os.ReadFile(filepath.Join(proc, "self/status"))
	if err != nil {
		return privileges{}, err
	}
	field := func(name string) string {
		_, rest, _ := strings.Cut(string(status), "\n"+name+":")
		line, _, _ := strings.Cut(rest, "\n")
		return strings.TrimSpace(line)
	}
	capabilities, err := strconv.ParseUint(field("CapEff"), 16, 64)
	if err != nil {
		return privileges{}, fmt.Errorf("reading the container's capabilities: %w", err)
	}
	return privileges{capabilities: capabilities, noNewPrivileges: field("NoNewPrivs") == "1"}, nil
}

// checkAlone reports a process besides the first, such as one of `kubectl exec`.
func checkAlone(proc string) error {
	entries, err := os.ReadDir(proc)
	for _, entry := range entries {
		if pid, _ := strconv.Atoi(entry.Name()); pid > 1 {
			return fmt.Errorf("process %d is still running", pid)
		}
	}
	return err
}

// checkIPC reports System V objects, which outlive their processes.
func checkIPC(proc string) error {
	for _, kind := range []string{"shm", "sem", "msg"} {
		table, err := os.ReadFile(filepath.Join(proc, "sysvipc", kind))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if _, rows, _ := strings.Cut(string(table), "\n"); rows != "" {
			return fmt.Errorf("a System V IPC object (%s) is left", kind)
		}
	}
	return nil
}
