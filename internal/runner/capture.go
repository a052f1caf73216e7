package runner

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/mask"
)

// maxPipeSize is the most that Linux lets an unprivileged process put in a pipe.
const maxPipeSize = 1 << 20

// capture carries a command's output, masked, to its log.
type capture struct {
	// stdout and stderr are for the command. They are one pipe, which keeps their order, unless
	// standard output has to be told apart.
	stdout, stderr *os.File

	secrets       *mask.Secrets
	sources       []*os.File
	copying       sync.WaitGroup
	stdoutSummary summary
}

// summary makes a short text of all that is written to it.
type summary interface {
	io.Writer
	fmt.Stringer
}

// stdoutSummaryFor returns the summary of standard output that an assignment asks for, or nil.
func stdoutSummaryFor(assignment *protocol.Assignment) summary {
	switch {
	case assignment.CaptureAll:
		return newAnchorValue()
	case assignment.CaptureLastLine:
		return &lastLine{}
	default:
		return nil
	}
}

// stdoutUses is what is made of standard output beside the log. Each part may be absent.
type stdoutUses struct {
	stdoutSummary summary
	// files gets it unmasked, as outputs are never altered.
	files *stdoutFiles
	// namedPipe is the path at which the command opens it, if it does not inherit it.
	namedPipe string
}

func newCapture(log io.Writer, secrets *mask.Secrets, uses stdoutUses) (*capture, error) {
	c := &capture{secrets: secrets, stdoutSummary: uses.stdoutSummary}
	var err error
	c.stderr, err = c.pipe("", log, io.Discard)
	if c.stdout = c.stderr; err == nil && uses != (stdoutUses{}) {
		unmasked := io.Discard
		if uses.files != nil {
			unmasked = uses.files
		}
		if uses.stdoutSummary != nil {
			log = io.MultiWriter(log, uses.stdoutSummary)
		}
		c.stdout, err = c.pipe(uses.namedPipe, log, unmasked)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *capture) pipe(name string, log, unmasked io.Writer) (*os.File, error) {
	source, sink, err := openPipe(name)
	if err != nil {
		return nil, err
	}
	c.sources = append(c.sources, source)
	c.copying.Go(func() {
		defer source.Close()
		masked := mask.NewWriter(log, c.secrets.Current)
		defer masked.Close()
		to := io.MultiWriter(unmasked, masked)
		if _, err := io.Copy(to, source); errors.Is(err, os.ErrDeadlineExceeded) {
			_, _ = to.Write(drain(source)) // none of these writers fails
		}
	})
	return sink, nil
}

// openPipe makes a pipe, which any user can open for writing if it has a name.
func openPipe(name string) (source, sink *os.File, err error) {
	if name == "" {
		return os.Pipe()
	}
	if err := cmp.Or(syscall.Mkfifo(name, 0o600), os.Chmod(name, 0o622)); err != nil {
		return nil, nil, err
	}
	if source, err = os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0); err != nil {
		return nil, nil, err
	}
	if sink, err = os.OpenFile(name, os.O_WRONLY, 0); err != nil {
		return nil, nil, errors.Join(err, source.Close())
	}
	return source, sink, nil
}

// drain returns what a pipe holds, without waiting for more.
func drain(pipe *os.File) []byte {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return nil
	}
	var data []byte
	_ = raw.Control(func(fd uintptr) {
		for chunk := make([]byte, 4<<10); len(data) < maxPipeSize; {
			n, _ := syscall.Read(int(fd), chunk)
			if n <= 0 {
				return
			}
			data = append(data, chunk[:n]...)
		}
	})
	return data
}

// close takes in all that has been written, and returns the summary of standard output, if any. It does
// not wait for the pipes to close: a process that could not be ended may hold them.
func (c *capture) close() (stdoutSummary string) {
	_, _ = c.stdout.Close(), c.stderr.Close()
	for _, source := range c.sources {
		_ = source.SetReadDeadline(time.Now()) // it fails once the pipe is read to its end
	}
	c.copying.Wait()
	if c.stdoutSummary == nil {
		return ""
	}
	return c.stdoutSummary.String()
}

// lastLine remembers the start of the last line written to it that is not blank.
type lastLine struct {
	finished, current []byte
}

func (l *lastLine) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		l.current = append(l.current, line[:min(len(line), protocol.MaxMessageSize-len(l.current))]...)
		if line[len(line)-1] != '\n' {
			break
		}
		if text := bytes.TrimSpace(l.current); len(text) > 0 {
			l.finished = append(l.finished[:0], text...)
		}
		l.current = l.current[:0]
	}
	return len(p), nil
}

func (l *lastLine) String() string {
	if text := bytes.TrimSpace(l.current); len(text) > 0 {
		return string(text)
	}
	return string(l.finished)
}
