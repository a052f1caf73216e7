package simulation

import (
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// runner speaks the protocol as the real one does: it repeats each message until that is answered,
// and runs whatever it is given.
type runner struct {
	// message is what it has to say, and call its open request with that.
	message *facts.Call
	call    *call
	// sent holds its earlier messages, of which the network may still have a copy.
	sent    []facts.Call
	command *command
	saves   []*cacheSave
	// lastWords is its termination log.
	lastWords string
	// cutOff says that it does not hear of its pod's deletion.
	cutOff bool
}

// call is a request to one manager.
type call struct {
	to      *manager
	replies <-chan actions.Reply
	hangUp  func()
	expires time.Time
	reply   *actions.Reply
}

func (c *call) carry() {
	select {
	case reply := <-c.replies:
		c.reply = &reply
	default:
	}
}

func (p *pod) stopping() bool { return !p.killAt.IsZero() && !p.cutOff }

func (p *pod) say(message facts.Call) {
	p.hangUp()
	message.Pod, message.Session = p.object.UID, content.Digest(p.object.UID)
	if message.Sync != nil {
		message.Sync.Taker = string(p.taker)
	}
	p.message = &message
}

func (p *pod) sync(report *protocol.Report, leaving bool) {
	p.say(facts.Call{Sync: &protocol.Sync{Report: report, Leaving: leaving || p.stopping()}})
}

func (p *pod) hangUp() {
	if p.call != nil && p.call.hangUp != nil {
		p.call.hangUp()
	}
	p.call = nil
}

func (p *pod) runnerMoves(moves []func()) []func() {
	switch c := p.call; {
	case p.message == nil:
		return append(moves, p.work)
	case c != nil && c.reply != nil:
		return append(moves, p.receive)
	case p.message.Sync != nil && !p.message.Sync.Leaving && p.stopping():
		return append(moves, func() { p.sync(p.message.Sync.Report, true) })
	case (c == nil || c.to.dead || reached(c.expires)) && len(p.managers) > 0:
		return append(moves, p.post)
	default:
		return moves
	}
}

func (p *pod) post() {
	p.hangUp()
	to := pick(p.world, p.managers...)
	p.tell("%s calls %s", p.object.Name, to.name)
	p.call = &call{to: to, expires: time.Now().Add(protocol.HoldLimit)}
	p.call.replies, p.call.hangUp = to.reconciler.Inbox.Post(p.of.key, *p.message)
	p.sent = append(p.sent, *p.message)
	if p.mishap(p.climate.message / 2) {
		p.count("lost call", p.object.Name)
		p.hangUp()
	}
}

// stray makes a call whose reply nobody reads: an old one of the runner's, or a step's with the pod's token.
func (p *pod) stray() {
	if len(p.managers) == 0 || p.restored { // no request lingers for as long as a restore takes
		return
	}
	message, what := pick(p.world, p.sent...), "repeated call"
	if p.chance(0.2) {
		forged := &protocol.Report{Progress: protocol.Progress{Attempt: p.command.Attempt}, Outcome: protocol.Succeeded}
		message.Session, message.Sync, message.Progress, what = "impostor", &protocol.Sync{Report: forged}, nil, "impostor"
	}
	p.count(what, p.object.Name)
	if _, hangUp := pick(p.world, p.managers...).reconciler.Inbox.Post(p.of.key, message); hangUp != nil {
		p.late = append(p.late, hangUp)
	}
}

func (p *pod) receive() {
	reply, sync := *p.call.reply, p.message.Sync
	if p.call = nil; p.mishap(p.climate.message) {
		p.count("lost reply", p.object.Name)
		return
	}
	p.message = nil
	if sync != nil && sync.Report != nil && !p.restored && (!reply.Rejected || !p.ownerless()) {
		p.of.witnessReceipt(sync.Report)
	}
	switch {
	case reply.Rejected:
		p.exit(1)
	case sync == nil:
	case reply.Dismissed:
		p.exit(0)
	case reply.Assignment == nil:
		p.count("files fetched ahead", p.object.Name)
		p.say(facts.Call{Sync: &protocol.Sync{Prefetching: true, Leaving: p.stopping()}})
	case sync.Leaving || p.stopping():
		p.sync(&protocol.Report{Progress: protocol.Progress{Attempt: reply.Assignment.Attempt}, Outcome: protocol.Returned}, true)
	default:
		p.begin(reply.Assignment)
	}
}
