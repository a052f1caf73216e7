package runner

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/client"
	"github.com/reprise-dev/reprise/internal/runner/control"
)

// progressInterval spaces out background progress, each of which costs a write to the API server.
const progressInterval = 2 * time.Second

// progress is all that a running step has declared. It is safe for concurrent use.
type progress struct {
	gateway *client.Client
	// changed wakes publish.
	changed chan struct{}

	mu       sync.Mutex
	declared protocol.Progress
	// journalled is the highest serial that the gateway has confirmed.
	journalled int
	pause      *protocol.PauseRequest
}

func newProgress(id protocol.AttemptID, gateway *client.Client) *progress {
	return &progress{gateway: gateway, changed: make(chan struct{}, 1), declared: protocol.Progress{Attempt: id}}
}

// addUsage adds all of amounts or none.
func (p *progress) addUsage(amounts []control.Amount) error {
	return p.declare(func(d *protocol.Progress) error {
		totals := map[string]float64{}
		maps.Copy(totals, d.Usage)
		for _, amount := range amounts {
			totals[amount.Meter] = decimalSum(totals[amount.Meter], amount.Value)
			if math.IsInf(totals[amount.Meter], 0) {
				return fmt.Errorf("the total of %s is too large", amount.Meter)
			}
		}
		if len(totals) > protocol.MaxMeters {
			return fmt.Errorf("an attempt may report at most %d meters", protocol.MaxMeters)
		}
		d.Usage = totals
		return nil
	})
}

// decimalSum drops the noise of binary fractions, so that ten times 0.1 meets a limit of 1.
func decimalSum(a, b float64) float64 {
	sum, _ := strconv.ParseFloat(strconv.FormatFloat(a+b, 'g', 15, 64), 64) // on overflow it is infinite
	return sum
}

func (p *progress) addNote(text string) error {
	return p.declare(func(d *protocol.Progress) error {
		if len(d.Notes) >= protocol.MaxNotes {
			return fmt.Errorf("an attempt may leave at most %d notes", protocol.MaxNotes)
		}
		d.Notes = append(slices.Clip(d.Notes), text)
		return nil
	})
}

// saved returns once a save is journalled. One that the step has chosen is the place to continue from.
func (p *progress) saved(ctx context.Context, save protocol.Snapshot, chosen bool) error {
	switch last := p.snapshot().Periodic; {
	case chosen:
		p.change(func(d *protocol.Progress) { d.SavePoint, d.SavePointHome, d.Periodic = save.Files, save.Home, nil })
	case last == nil || !last.Equal(save):
		p.change(func(d *protocol.Progress) { d.Periodic = &save })
	}
	return p.send(ctx)
}

// succeed returns once the command's success is journalled.
func (p *progress) succeed(ctx context.Context) error {
	p.change(func(d *protocol.Progress) { d.Succeeded = true })
	return p.send(ctx)
}

// declare makes a change that may be rejected, and leaves it to publish. Changes replace maps and
// slices and never write into them, so snapshots can share them.
func (p *progress) declare(edit func(*protocol.Progress) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := edit(&p.declared); err != nil {
		return err
	}
	p.declared.Serial++
	select {
	case p.changed <- struct{}{}:
	default:
	}
	return nil
}

func (p *progress) change(edit func(*protocol.Progress)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit(&p.declared)
	p.declared.Serial++
}

func (p *progress) snapshot() protocol.Progress {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.declared
}

func (p *progress) requestPause(request protocol.PauseRequest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pause = &request
}

func (p *progress) pauseRequest() *protocol.PauseRequest {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pause
}

// send returns once all that is declared so far is journalled.
func (p *progress) send(ctx context.Context) error {
	p.mu.Lock()
	declared, journalled := p.declared, p.journalled
	p.mu.Unlock()
	if declared.Serial == journalled {
		return nil
	}
	if err := p.gateway.Progress(ctx, declared); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.journalled = max(p.journalled, declared.Serial)
	return nil
}

// publish sends changes in the background until ctx ends: the first at once, then at intervals.
func (p *progress) publish(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.changed:
		}
		_ = p.send(ctx) // the report repeats it
		select {
		case <-ctx.Done():
			return
		case <-time.After(progressInterval):
		}
	}
}
