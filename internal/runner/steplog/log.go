// Package steplog keeps the log of one attempt in bounded memory and sends it on while it grows.
package steplog

import (
	"bytes"
	"slices"
	"sync"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// Log keeps the head and the tail of all that is written to it. It is safe for concurrent use.
type Log struct {
	headSize, tailSize int

	mu sync.Mutex
	// head is only appended to, so a slice of it stays valid without the lock.
	head []byte
	// tail grows to twice tailSize before it is cut, which makes cutting cheap.
	tail []byte
	// pastHead counts the bytes written after the head was full, and linesPastHead the line ends among them.
	pastHead, linesPastHead int64
}

// New returns a Log that keeps the first headSize and the last tailSize bytes.
func New(headSize, tailSize int) *Log {
	return &Log{headSize: headSize, tailSize: tailSize}
}

// Write implements io.Writer. It never fails or waits for the network.
func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	room := min(len(p), l.headSize-len(l.head))
	l.head = append(l.head, p[:room]...)

	l.pastHead += int64(len(p) - room)
	l.linesPastHead += lineEnds(p[room:])
	rest := last(p[room:], l.tailSize)
	if len(l.tail)+len(rest) > 2*l.tailSize {
		l.tail = append(l.tail[:0], last(l.tail, l.tailSize)...)
	}
	l.tail = append(l.tail, rest...)
	return len(p), nil
}

// Bytes returns the log, with a line in place of what was left out.
func (l *Log) Bytes() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Concat(l.head, l.marker(), last(l.tail, l.tailSize))
}

// extent returns the head so far, and how much was written after it.
func (l *Log) extent() (head []byte, pastHead int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.head, l.pastHead
}

// ending returns what follows the head in Bytes.
func (l *Log) ending() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Concat(l.marker(), last(l.tail, l.tailSize))
}

func (l *Log) marker() []byte {
	return protocol.LogGap{Bytes: l.pastHead - int64(l.tailSize), Lines: l.linesPastHead - lineEnds(last(l.tail, l.tailSize))}.Marker()
}

func lineEnds(data []byte) int64 { return int64(bytes.Count(data, []byte("\n"))) }

func last(data []byte, n int) []byte { return data[max(0, len(data)-n):] }
