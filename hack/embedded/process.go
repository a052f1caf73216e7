package embedded

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// terminationMessageLimit is how much of a termination log the kubelet reads.
const terminationMessageLimit = 4 << 10

// process stands for a container: when it ends, so does everything that it started.
type process struct {
	command    command
	cmd        *exec.Cmd
	killReason atomic.Pointer[string]

	// ending can be read once done is closed.
	done   chan struct{}
	ending corev1.ContainerStateTerminated
}

// startProcess returns a process that has already ended if the command cannot start.
func startProcess(c command, log *os.File) *process {
	p := &process{command: c, cmd: exec.Command(c.args[0], c.args[1:]...), done: make(chan struct{})}
	p.cmd.Env, p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = c.env, c.dir, log, log
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	started := metav1.Now()
	if err := p.cmd.Start(); err != nil {
		p.ending = corev1.ContainerStateTerminated{ExitCode: 128, Reason: "StartError", Message: err.Error(), FinishedAt: started}
		close(p.done)
		return p
	}
	go func() {
		_ = p.cmd.Wait() // the outcome is in ProcessState
		p.killAll()
		p.ending = p.describeEnding(started)
		close(p.done)
	}()
	return p
}

func (p *process) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// shutDown sends SIGTERM, and SIGKILL when the context ends.
func (p *process) shutDown(grace context.Context) corev1.ContainerStateTerminated {
	if p.exited() {
		return p.ending
	}
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // fails only if it has just ended
	select {
	case <-p.done:
	case <-grace.Done():
		p.kill("")
	}
	return p.ending
}

func (p *process) kill(reason string) {
	p.killReason.Store(&reason)
	p.killAll()
	<-p.done
}

// killAll kills the first process before the others, so that a runner cannot report their end.
func (p *process) killAll() {
	members := p.members()
	_ = p.cmd.Process.Kill()
	// Where there is no /proc, the process group is all that can be found.
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	for ; len(members) > 0; members = p.members() {
		killed := false
		for _, pid := range members {
			killed = syscall.Kill(pid, syscall.SIGKILL) == nil || killed
		}
		if !killed {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

// members finds the container's live processes: those in its session, those that left it but still
// carry its root in their environment, and the descendants of both.
func (p *process) members() []int {
	procs, _ := procfs.AllProcs()
	var found []int
	children := map[int][]int{}
	for _, proc := range procs {
		stat, err := proc.Stat()
		if err != nil || stat.State == "Z" {
			continue
		}
		if stat.Session == p.cmd.Process.Pid || p.marks(proc) {
			found = append(found, proc.PID)
		} else {
			children[stat.PPID] = append(children[stat.PPID], proc.PID)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

func (p *process) marks(proc procfs.Proc) bool {
	env, err := proc.Environ()
	return err == nil && slices.Contains(env, rootVariable+"="+p.command.root)
}

func (p *process) describeEnding(started metav1.Time) corev1.ContainerStateTerminated {
	ending := *completed(started)
	if ending.ExitCode = exitCode(p.cmd.ProcessState); ending.ExitCode != 0 {
		ending.Reason = "Error"
		if reason := p.killReason.Load(); reason != nil && *reason != "" {
			ending.Reason = *reason
		}
	}
	if message, err := os.ReadFile(p.command.terminationLog); err == nil {
		ending.Message = string(message[max(0, len(message)-terminationMessageLimit):])
	}
	return ending
}

// exitCode returns what a container runtime reports of a process that has ended.
func exitCode(state *os.ProcessState) int32 {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int32(status.Signal())
	}
	return int32(state.ExitCode())
}
