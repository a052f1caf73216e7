package runner

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/reprise-dev/reprise/internal/runner/mask"
)

// console is the pod's own log, which the steps' output shares with the runner's messages.
type console struct {
	out     io.Writer
	secrets *mask.Secrets

	mu      sync.Mutex
	midLine bool
	// pace keeps a flood from filling the node's disk between two rotations of the pod's log.
	pace *rate.Limiter
	// resumeAt is when output is passed on again, after a flood.
	resumeAt time.Time
}

const (
	consoleBurst = 12 << 20
	// consoleRate is in bytes a second.
	consoleRate = 1 << 20
	// lineCost is what the container runtime adds to each line, in bytes.
	lineCost    = 40
	consoleRest = time.Second
)

func newConsole(out io.Writer, secrets *mask.Secrets) *console {
	return &console{out: out, secrets: secrets, pace: rate.NewLimiter(consoleRate, consoleBurst)}
}

// Write passes on output that is already masked. It never fails: the stored log does not depend on
// anybody reading the pod's.
func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch now := time.Now(); {
	case len(p) == 0 || now.Before(c.resumeAt):
	case !c.pace.AllowN(now, len(p)+lineCost*bytes.Count(p, []byte("\n"))):
		c.resumeAt = now.Add(consoleRest)
		c.say("output comes too fast for the pod's own log, so some is left out here")
	default:
		c.midLine = p[len(p)-1] != '\n'
		_, _ = c.out.Write(p)
	}
	return len(p), nil
}

// printf writes a message of the runner's on a line of its own.
func (c *console) printf(format string, args ...any) {
	message := c.secrets.Current().Hide(fmt.Sprintf(format, args...))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.say(message)
}

func (c *console) say(message string) {
	line := "reprise: " + message + "\n"
	if c.midLine {
		line, c.midLine = "\n"+line, false
	}
	_, _ = io.WriteString(c.out, line)
}

// maskAndTruncate returns text masked, as valid UTF-8 of at most limit bytes. It cuts after masking,
// because the front of a secret would not be recognised.
func maskAndTruncate(secrets *mask.Secrets, text string, limit int) string {
	text = strings.ToValidUTF8(secrets.Current().Hide(text), string(utf8.RuneError))
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

// tailOf returns the end of a masked log, as valid UTF-8 of at most limit bytes.
func tailOf(log []byte, limit int) string {
	text := strings.ToValidUTF8(string(log[max(0, len(log)-limit-utf8.UTFMax):]), string(utf8.RuneError))
	return strings.ToValidUTF8(text[max(0, len(text)-limit):], "")
}
