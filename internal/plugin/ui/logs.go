package ui

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"

	"k8s.io/utils/lru"

	"github.com/reprise-dev/reprise/internal/plugin/ui/terminal"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Bounds on the logs that stay in memory.
const (
	logsKept     = 256
	logBytesKept = 192 << 20
)

// openLog is a log that someone reads, as a terminal would show it.
type openLog struct {
	mu       sync.Mutex
	reader   *view.LogReader
	screen   *terminal.Screen
	gap      *logGap
	complete bool
	// head and ending are as the screen has them. They are kept until the log is complete, since a new ending needs a new screen.
	head, ending []byte

	// counted is its share of logCache.size.
	counted            int
	stopWatchingViewer func() bool
}

// logGap is the part of a long log that was dropped.
type logGap struct {
	protocol.LogGap
	// After is the number of the line before it.
	After int `json:"after"`
}

func (l *openLog) update(ctx context.Context) error {
	if l.complete {
		return nil
	}
	part, err := l.reader.Next(ctx)
	if err != nil {
		return err
	}
	l.add(part)
	return nil
}

func (l *openLog) add(part view.LogPart) {
	l.screen.Add(part.Head)
	if l.head = append(l.head, part.Head...); len(part.Ending) > 0 && !bytes.Equal(part.Ending, l.ending) {
		if len(l.ending) > 0 {
			l.screen = terminal.New()
			l.screen.Add(l.head)
		}
		gap, tail := protocol.CutLogGap(part.Ending)
		if gap.Bytes > 0 {
			// The gap's first line end is that of the head's last line.
			l.gap = &logGap{gap, l.screen.Skip(int(max(0, gap.Lines-1)))}
		}
		l.screen.Add(tail)
		l.ending = part.Ending
	}
	if l.complete = part.Last; l.complete {
		l.head, l.ending = nil, nil
	}
}

// logCache keeps the logs that were read last.
type logCache struct {
	mu   sync.Mutex
	logs *lru.Cache
	size int
}

func newLogCache() *logCache {
	c := &logCache{}
	c.logs = lru.NewWithEvictionFunc(logsKept, func(_ lru.Key, evicted any) {
		log := evicted.(*openLog)
		c.size -= log.counted
		log.stopWatchingViewer()
	})
	return c
}

// open returns the log of a viewer's reader, which is dropped when they leave.
func (c *logCache) open(of *viewer, reader *view.LogReader) *openLog {
	c.mu.Lock()
	defer c.mu.Unlock()
	log, kept := c.logs.Get(reader.Key())
	if !kept {
		log = &openLog{reader: reader, screen: terminal.New(), stopWatchingViewer: of.onLeaving(&c.mu, func() { c.logs.Remove(reader.Key()) })}
		c.logs.Add(reader.Key(), log)
	}
	return log.(*openLog)
}

// count takes note of a log's size, and makes room for it.
func (c *logCache) count(log *openLog) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept, _ := c.logs.Get(log.reader.Key()); kept == log {
		size := log.screen.Size() + cap(log.head) + cap(log.ending)
		c.size, log.counted = c.size+size-log.counted, size
	}
	for c.size > logBytesKept && c.logs.Len() > 1 {
		c.logs.RemoveOldest()
	}
}

// withLog calls read on the log that a request names, once that is up to date.
func (s *site) withLog(r request, read func(*openLog)) error {
	reader, _, err := r.session.Log(r.Context(), r.selector)
	if err != nil {
		return err
	}
	log := s.logs.open(r.viewer, reader)
	log.mu.Lock()
	defer log.mu.Unlock()
	if err := log.update(r.Context()); err != nil {
		return err
	}
	s.logs.count(log)
	read(log)
	return nil
}

type logWindow struct {
	terminal.Window
	Gap      *logGap `json:"gap,omitempty"`
	Complete bool    `json:"complete"`
}

// logWindow returns the lines around one, or the last ones.
func (s *site) logWindow(r request) (window logWindow, _ error) {
	line, err := strconv.Atoi(cmp.Or(r.FormValue("line"), "0"))
	if err != nil {
		return window, view.BadRequest("the address names no line")
	}
	err = s.withLog(r, func(log *openLog) { window = logWindow{log.screen.Around(line), log.gap, log.complete} })
	return window, err
}

func (s *site) searchLog(r request) (matches terminal.Matches, _ error) {
	err := s.withLog(r, func(log *openLog) { matches = log.screen.Search(r.FormValue("text"), r.FormValue("red") != "") })
	return matches, err
}

func wholeLog(r request) (download, error) {
	reader, found, err := r.session.Log(r.Context(), r.selector)
	if err != nil {
		return download{}, err
	}
	part, err := reader.Next(r.Context())
	return downloadOf(r.fileName(found)+".log", slices.Concat(part.Head, part.Ending)), err
}
