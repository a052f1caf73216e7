package steplog

import (
	"context"
	"time"
)

const (
	// StreamInterval is how far a follower of the log lags behind.
	StreamInterval = time.Second
	// partSize bounds both the number of parts and the cost of sending a growing one again.
	partSize = 256 << 10
	// endingRounds is how many intervals pass between two versions of the ending, which is large.
	endingRounds = 5
)

// PutFunc stores the part of a log that starts at offset, replacing an earlier part there.
type PutFunc func(ctx context.Context, offset int64, part []byte) error

// Streamer returns a function that sends the log's growth to put, and is to be called every StreamInterval.
func (l *Log) Streamer(put PutFunc) func(context.Context) {
	return (&stream{log: l, put: put, partSize: partSize}).round
}

// stream remembers how much of a Log has been stored.
type stream struct {
	log      *Log
	put      PutFunc
	partSize int

	sentHead     int
	sentPastHead int64
	// rest counts the rounds until the ending may be sent again.
	rest int
}

// round sends what is new. What it fails to send is left for the next round.
func (s *stream) round(ctx context.Context) {
	head, pastHead := s.log.extent()
	for s.sentHead < len(head) {
		start := s.sentHead - s.sentHead%s.partSize
		end := min(start+s.partSize, len(head))
		if s.put(ctx, int64(start), head[start:end]) != nil {
			return
		}
		s.sentHead = end
	}
	if s.rest = max(0, s.rest-1); s.rest > 0 || pastHead == s.sentPastHead {
		return
	}
	if s.put(ctx, int64(len(head)), s.log.ending()) == nil {
		s.sentPastHead, s.rest = pastHead, endingRounds
	}
}
