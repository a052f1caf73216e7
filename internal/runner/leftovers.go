package runner

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/reprise-dev/reprise/internal/core/gitignore"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/process"
)

const (
	// linger is how long processes that outlive the command have to end by themselves, and then the
	// interval at which they are looked at.
	linger = 200 * time.Millisecond
	// leftoverGrace is their time between SIGTERM and SIGKILL.
	leftoverGrace = 2 * time.Second
	// pipedIdleLimit is how long the readers of the command's pipes may do nothing.
	pipedIdleLimit = 10 * time.Second
	// finishLimit bounds the whole wait for processes that are finishing the command's output.
	finishLimit = 5 * time.Minute

	// A writer that uses this much CPU, or adds this many bytes, in one interval is at work. One
	// that stays below is taken for a server with a log file.
	busyCPU    = linger / 4
	busyGrowth = 16 << 10
)

// stopped describes the processes that had to be ended after the command.
type stopped struct {
	names []string
	// unfinished lists the saved files that they were still writing.
	unfinished []string
}

func (s *stopped) add(leftovers []process.Leftover) {
	for _, leftover := range leftovers {
		if !slices.Contains(s.names, leftover.Name) {
			s.names = append(s.names, leftover.Name)
		}
	}
}

// endLeftovers returns once the processes that outlived the command are gone. It waits for those
// that are finishing its output: the readers of its pipes, and busy writers of files that will be
// saved. It ends the others, first, because one of them may be what holds a pipe open.
func (a *attempt) endLeftovers() (ended stopped) {
	if a.processes.Reap() {
		return ended
	}
	limit, termGrace := finishLimit, min(leftoverGrace, a.shutdown.termGrace)
	if a.assignment.Timeout > 0 {
		limit = min(limit, a.assignment.Timeout-a.report.Duration)
	}
	began, lastActive, isSaved := time.Now(), time.Now(), a.savedPaths()
	var terminated time.Time
	var writers []process.Leftover
	for before := a.processes.Leftovers(); !a.processes.Await(linger); {
		now := a.processes.Leftovers()
		piped := filter(now, func(p process.Leftover) bool { return p.Piped })
		// A writer that has just closed its file gets one more interval to end by itself.
		wasWriting := len(writers) > 0
		writers = filter(now, func(p process.Leftover) bool { return isBusy(p, before) && len(savedFiles(p, isSaved)) > 0 })
		if len(writers) > 0 || slices.ContainsFunc(piped, func(p process.Leftover) bool { return isBusy(p, before) || isReading(p, before) }) {
			lastActive = time.Now()
		}
		switch {
		case len(piped)+len(writers) == 0 && !wasWriting, time.Since(began) > limit, time.Since(lastActive) > pipedIdleLimit, a.shutdown.begun():
			ended.add(now)
			// An idle reader of an empty pipe is likely a server that was started from a here-document.
			for _, p := range slices.Concat(writers, filter(piped, func(p process.Leftover) bool { return p.Unread })) {
				ended.unfinished = append(ended.unfinished, savedFiles(p, isSaved)...)
			}
			a.endProcesses(termGrace)
			return ended
		case len(writers) > 0, wasWriting, len(piped) == len(now):
		case terminated.IsZero() || time.Since(terminated) > termGrace:
			ended.add(filter(now, func(p process.Leftover) bool { return !p.Piped }))
			if terminated.IsZero() {
				terminated = time.Now()
				a.processes.SignalUnpiped(syscall.SIGTERM)
			} else {
				a.processes.SignalUnpiped(syscall.SIGKILL)
			}
		}
		before = now
	}
	return ended
}

func filter(leftovers []process.Leftover, keep func(process.Leftover) bool) []process.Leftover {
	return slices.DeleteFunc(slices.Clone(leftovers), func(p process.Leftover) bool { return !keep(p) })
}

// workSince returns the CPU time that a process has used and the bytes that it has added to its
// files since an earlier look.
func workSince(p process.Leftover, before []process.Leftover) (cpu time.Duration, growth int64) {
	var old process.Leftover
	if i := slices.IndexFunc(before, func(other process.Leftover) bool { return other.PID == p.PID }); i >= 0 {
		old = before[i]
	}
	for path, size := range p.Writes {
		if oldSize, known := old.Writes[path]; known {
			growth += max(0, size-oldSize)
		}
	}
	return p.CPU - old.CPU, growth
}

func isReading(p process.Leftover, before []process.Leftover) bool {
	cpu, growth := workSince(p, before)
	return p.Unread && (cpu > 0 || growth > 0)
}

func isBusy(p process.Leftover, before []process.Leftover) bool {
	cpu, growth := workSince(p, before)
	return p.Running || cpu >= busyCPU || growth >= busyGrowth
}

func savedFiles(p process.Leftover, isSaved func(path string) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Writes)), func(path string) bool { return !isSaved(path) })
}

// savedPaths returns a test of whether a file, named without symbolic links, is part of the attempt's result.
func (a *attempt) savedPaths() func(path string) bool {
	outputs, workspace := withoutLinks(a.layout.outputs.Path), withoutLinks(a.layout.workspace.Path)
	exclude, _ := gitignore.Parse(a.excluded()) // the save reports a bad pattern
	return func(path string) bool {
		if a.keeps(path) {
			return true
		}
		inside, inWorkspace := strings.CutPrefix(path, workspace+"/")
		if !inWorkspace || a.assignment.DiscardFiles {
			return filepath.Dir(path) == outputs
		}
		for part := inside; part != "."; part = filepath.Dir(part) {
			if exclude.Match(part, part != inside) == gitignore.Matched {
				return false
			}
		}
		return true
	}
}

// logStopped names the ended processes at the end of the step's log.
func (a *attempt) logStopped(ended stopped) {
	if len(ended.names) > 0 {
		a.logRemark(ended.String())
	}
}

// logRemark adds a line of the runner's own to the step's log.
func (a *attempt) logRemark(text string) {
	line := "[reprise: " + a.secrets.Current().Hide(text) + "]\n"
	if log := a.log.Bytes(); len(log) > 0 && !bytes.HasSuffix(log, []byte("\n")) {
		line = "\n" + line
	}
	_, _ = io.WriteString(a.log, line) // a Log does not fail
}

// reportStopped names the ended processes in the report. A file that was cut short is no success.
func (a *attempt) reportStopped(ended stopped) {
	switch {
	case len(ended.unfinished) > 0:
		a.failSuccess(protocol.Unsaved, ended.String())
	case len(ended.names) > 0:
		a.report.Message = strings.TrimPrefix(a.report.Message+"; "+ended.String(), "; ")
	}
}

// String returns a clause.
func (s stopped) String() string {
	text := "processes that outlived the command were stopped: " + phrase.List(s.names, maxNamed)
	if len(s.unfinished) == 0 {
		return text
	}
	files := slices.Compact(slices.Sorted(slices.Values(s.unfinished)))
	return fmt.Sprintf("%s; they had not finished writing %s, so have the script wait for them or end them", text, phrase.List(files, maxNamed))
}
