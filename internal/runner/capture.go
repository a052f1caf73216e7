package runner

import (
	"bytes"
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

	secrets *mask.Secrets
	sources []*os.File
	copying sync.WaitGroup
	verdict summary
}

// summary makes a short text of all that is written to it.
type summary interface {
	io.Writer
	fmt.Stringer
}

// verdictOf returns what an assignment wants made of standard output, or nil.
func verdictOf(assignment *protocol.Assignment) summary {
	switch {
	case assignment.CaptureAll:
		return newReading()
	case assignment.CaptureLastLine:
		return &lastLine{}
	default:
		return nil
	}
}

func newCapture(log io.Writer, secrets *mask.Secrets, verdict summary) (*capture, error) {
	c := &capture{secrets: secrets, verdict: verdict}
	var err error
	c.stderr, err = c.pipe(log)
	if c.stdout = c.stderr; err == nil && verdict != nil {
		c.stdout, err = c.pipe(io.MultiWriter(log, verdict))
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *capture) pipe(to io.Writer) (*os.File, error) {
	source, sink, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c.sources = append(c.sources, source)
	c.copying.Go(func() {
		defer source.Close()
		masked := mask.NewWriter(to, c.secrets.Current)
		defer masked.Close()
		if _, err := io.Copy(masked, source); errors.Is(err, os.ErrDeadlineExceeded) {
			_, _ = masked.Write(drain(source)) // neither the log nor the console fails
		}
	})
	return sink, nil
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

// close takes in all that has been written, and returns the verdict if one was asked for. It does
// not wait for the pipes to close: a process that could not be ended may hold them.
func (c *capture) close() (verdict string) {
	_, _ = c.stdout.Close(), c.stderr.Close()
	for _, source := range c.sources {
		_ = source.SetReadDeadline(time.Now()) // it fails once the pipe is read to its end
	}
	c.copying.Wait()
	if c.verdict == nil {
		return ""
	}
	return c.verdict.String()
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
