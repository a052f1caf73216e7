package runner

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/reprise-dev/reprise/internal/runner/mask"
)

// console is the pod's own log, which the steps' output shares with the runner's messages.
type console struct {
	out     io.Writer
	secrets *mask.Secrets

	mu      sync.Mutex
	midLine bool
}

// Write passes on output that is already masked. It never fails: the stored log does not depend on
// anybody reading the pod's.
func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(p) > 0 {
		c.midLine = p[len(p)-1] != '\n'
		_, _ = c.out.Write(p)
	}
	return len(p), nil
}

// printf writes a message of the runner's on a line of its own.
func (c *console) printf(format string, args ...any) {
	line := "reprise: " + c.secrets.Current().Hide(fmt.Sprintf(format, args...)) + "\n"
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.midLine {
		line, c.midLine = "\n"+line, false
	}
	_, _ = io.WriteString(c.out, line)
}

// presentable returns text masked, as valid UTF-8 of at most limit bytes. It cuts after masking,
// because the front of a secret would not be recognised.
func presentable(secrets *mask.Secrets, text string, limit int) string {
	text = strings.ToValidUTF8(secrets.Current().Hide(text), string(utf8.RuneError))
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

// tailOf returns the end of a masked log, as valid UTF-8 of at most limit bytes.
func tailOf(log []byte, limit int) string {
	text := strings.ToValidUTF8(string(log[max(0, len(log)-limit-utf8.UTFMax):]), string(utf8.RuneError))
	return strings.ToValidUTF8(text[max(0, len(text)-limit):], "")
}
