package residue

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// administrator holds CAP_NET_ADMIN and CAP_SYS_ADMIN, with which a step can change more than
// can be examined.
const administrator = 1<<12 | 1<<21

// checkConfinement reports why steps could leave things that no examination would find.
func checkConfinement(proc string) error {
	status, err := os.ReadFile(filepath.Join(proc, "self/status"))
	if err != nil {
		return err
	}
	_, rest, _ := strings.Cut(string(status), "\nCapEff:")
	line, _, _ := strings.Cut(rest, "\n")
	capabilities, err := strconv.ParseUint(strings.TrimSpace(line), 16, 64)
	if err != nil {
		return fmt.Errorf("reading the container's capabilities: %w", err)
	}
	if capabilities&administrator != 0 {
		return errors.New("the container has the capability SYS_ADMIN or NET_ADMIN")
	}
	return nil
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
