package process

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func becomeSubreaper() error {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("becoming a subreaper: %w", err)
	}
	// The step has this process's user, and could otherwise read its memory and environment.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return fmt.Errorf("becoming non-dumpable: %w", err)
	}
	return nil
}

// attributes ties the command's life to the runner's, which outside a container nothing else does.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

// hasOrphans is false because a subreaper without children has no descendants.
func hasOrphans(int) bool { return false }

// targets lists the descendants of this process as arguments for kill. Those in the command's
// process group are named by the group, which also reaches a child that is forked meanwhile.
func targets(leader int) []int {
	var found []int
	for _, p := range descendants() {
		switch {
		case p.group != leader || leader <= 1:
			found = append(found, p.pid)
		case !slices.Contains(found, -leader):
			found = append(found, -leader)
		}
	}
	return found
}

// procStat is what /proc/PID/stat says of a process.
type procStat struct {
	pid, parent, group, session int
	name, state                 string
	// ticks is the CPU time that it has used.
	ticks int
}

// descendants lists parents before their children.
func descendants() []procStat {
	entries, _ := os.ReadDir("/proc")
	children := map[int][]procStat{}
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			m := readProcStat(pid)
			children[m.parent] = append(children[m.parent], m)
		}
	}
	found := []procStat{{pid: os.Getpid()}}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
		delete(children, found[i].pid)
	}
	return found[1:]
}

// readProcStat reads only the first fields, where prometheus/procfs needs all of them to parse and would
// otherwise hide a process that must be killed. A process that is gone gets no parent.
func readProcStat(pid int) procStat {
	m := procStat{pid: pid}
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The name is in parentheses, and may itself hold spaces and parentheses.
	start, end := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	if fields := bytes.Fields(stat[end+1:]); start >= 0 && len(fields) > 12 {
		number := func(i int) int {
			n, _ := strconv.Atoi(string(fields[i]))
			return n
		}
		m.name, m.state = string(stat[start+1:end]), string(fields[0])
		m.parent, m.group, m.session, m.ticks = number(1), number(2), number(3), number(11)+number(12)
	}
	return m
}
