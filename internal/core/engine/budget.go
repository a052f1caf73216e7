package engine

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// checkBudget pauses the run if there is work to start and a meter is at its limit.
func (d *decision) checkBudget() {
	if len(d.jobs) == 0 || d.halted() {
		return
	}
	if spent := d.exhausted(d.accepted); len(spent) > 0 {
		d.pause(record.Paused{
			Reason:  v1alpha1.ReasonBudget,
			Message: "The budget is used up: " + d.tellMeters(d.accepted, spent) + ". Raise spec.budget, then resume.",
		})
	}
}

// exhausted returns the meters that are at or past their limits in g.
func (d *decision) exhausted(g *graph.Graph) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.Budget)), func(meter string) bool { return d.spent(meter) < g.Budget[meter] })
}

func (d *decision) spent(meter string) float64 {
	if meter == protocol.TimeMeter {
		return d.state.Busy(d.facts.Now).Seconds()
	}
	return d.state.Spend[meter]
}

func (d *decision) tellMeters(g *graph.Graph, meters []string) string {
	clauses := make([]string, len(meters))
	for i, meter := range meters {
		clauses[i] = fmt.Sprintf("%s is at %s of %s", meter, amount(meter, d.spent(meter)), amount(meter, g.Budget[meter]))
	}
	return strings.Join(clauses, ", ")
}

// amount writes a meter's value as spec.budget takes it.
func amount(meter string, value float64) string {
	if meter != protocol.TimeMeter {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	length := time.Duration(value * float64(time.Second))
	if length < time.Minute {
		return length.Round(time.Second / 10).String()
	}
	return length.Round(time.Second).String()
}

const maxMeters = 64

func (d *decision) spend() map[string]string {
	if d.state.StartedAt.IsZero() {
		return nil
	}
	spend := map[string]string{protocol.TimeMeter: amount(protocol.TimeMeter, d.spent(protocol.TimeMeter))}
	for _, meter := range slices.Sorted(maps.Keys(d.state.Spend)) {
		if len(spend) < maxMeters {
			spend[meter] = amount(meter, d.spent(meter))
		}
	}
	return spend
}
