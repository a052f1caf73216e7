package listener

import (
	"io"
	"slices"
	"sync"
)

const (
	// memoryBudget bounds the requests that are being read or passed on.
	memoryBudget = 16 << 20
	// overhead is what a request counts for besides its body.
	overhead = 32 << 10
)

// room shares memoryBudget among requests. One whose signature is not checked yet may be a stranger's, who could
// stall it on purpose. So when memory is short, those that have been arriving for longest are cut off.
type room struct {
	mu   sync.Mutex
	used int64
	// unchecked holds the requests whose signatures have not been checked, the oldest first.
	unchecked []*arrival
}

// arrival reads a request's body, and counts it against the budget as it comes.
type arrival struct {
	room *room
	body io.Reader
	// interrupt makes a read of the body that is waiting return.
	interrupt func()
	// size and cutOff are guarded by the room's lock.
	size   int64
	cutOff bool
}

// enter admits a request. The caller must call leave when it is done with the body.
func (r *room) enter(body io.Reader, interrupt func()) *arrival {
	a := &arrival{room: r, body: body, interrupt: interrupt}
	r.mu.Lock()
	r.unchecked = append(r.unchecked, a)
	r.mu.Unlock()
	a.grow(overhead)
	return a
}

// Read fails with errNoRoom once the request has been cut off.
func (a *arrival) Read(p []byte) (int, error) {
	n, err := a.body.Read(p)
	if !a.grow(int64(n)) {
		return 0, errNoRoom
	}
	return n, err
}

// grow counts more bytes, and reports whether the request may go on.
func (a *arrival) grow(bytes int64) bool {
	r := a.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if a.cutOff {
		return false
	}
	a.size, r.used = a.size+bytes, r.used+bytes
	for r.used > memoryBudget {
		oldest := r.unchecked[0]
		oldest.interrupt()
		r.used, r.unchecked = r.used-oldest.size, slices.Delete(r.unchecked, 0, 1)
		oldest.size, oldest.cutOff = 0, true
	}
	return !a.cutOff
}

// keep protects a request whose signature is right from being cut off. It reports false if that has happened already.
func (a *arrival) keep() bool {
	r := a.room
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unchecked = slices.DeleteFunc(r.unchecked, func(other *arrival) bool { return other == a })
	return !a.cutOff
}

func (a *arrival) leave() {
	a.keep()
	a.room.mu.Lock()
	defer a.room.mu.Unlock()
	a.room.used -= a.size
}
