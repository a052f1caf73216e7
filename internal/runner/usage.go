package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
)

// maxUsageLine is the length at which a line of the log is matched in pieces.
const maxUsageLine = 1 << 20

// usageReader counts spend in the log that is written to it. It is safe for concurrent use.
type usageReader struct {
	rules []*usageRule
	add   func([]control.Amount) error
	// remark tells the step's author of a match that could not be counted.
	remark func(string)

	mu   sync.Mutex
	line []byte
}

type usageRule struct {
	protocol.UsageRule
	pattern *regexp.Regexp
	// total is the latest number of a cumulative rule.
	total float64
	// remarked says that a fault of this rule has been told.
	remarked bool
}

func newUsageReader(rules []protocol.UsageRule, add func([]control.Amount) error, remark func(string)) (*usageReader, error) {
	reader := &usageReader{add: add, remark: remark}
	for _, rule := range rules {
		pattern, err := regexp.Compile(rule.Match)
		if err != nil {
			return nil, fmt.Errorf("usage of %s: %w", rule.Meter, err)
		}
		reader.rules = append(reader.rules, &usageRule{UsageRule: rule, pattern: pattern})
	}
	return reader, nil
}

// Write implements io.Writer. It never fails.
func (r *usageReader) Write(p []byte) (int, error) {
	if len(r.rules) == 0 {
		return len(p), nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for rest := p; len(rest) > 0; {
		// A carriage return ends a line too, as in a display of progress.
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			r.line, rest = append(r.line, rest...), nil
		} else {
			r.line, rest = append(r.line, rest[:end]...), rest[end+1:]
		}
		if end >= 0 || len(r.line) >= maxUsageLine {
			r.countLine()
		}
	}
	return len(p), nil
}

// flush counts a last line that has no end.
func (r *usageReader) flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.countLine()
}

func (r *usageReader) countLine() {
	for _, rule := range r.rules {
		for _, match := range rule.pattern.FindAllSubmatch(r.line, -1) {
			amount, err := rule.amountOf(match)
			if err == nil && amount != 0 {
				err = r.add([]control.Amount{{Meter: rule.Meter, Value: amount}})
			}
			if err != nil && !rule.remarked {
				rule.remarked = true
				r.remark(fmt.Sprintf("usage of %s was not counted: %v", rule.Meter, err))
			}
		}
	}
	r.line = r.line[:0]
}

// groupedDigits matches a number such as 12,345.6.
var groupedDigits = regexp.MustCompile(`^[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?$`)

// amountOf returns what a match adds to the rule's meter.
func (r *usageRule) amountOf(match [][]byte) (float64, error) {
	if len(match) == 1 {
		return 1, nil
	}
	// A pattern such as [0-9.]+ also takes the full stop of a sentence.
	text := strings.TrimRight(strings.TrimSpace(string(match[max(1, r.pattern.SubexpIndex("amount"))])), ".,")
	if groupedDigits.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number", phrase.Clip(text, phrase.MaxCause/4))
	}
	if err := (control.Amount{Meter: r.Meter, Value: number}).Validate(); err != nil || !r.Cumulative {
		return number, err
	}
	before := r.total
	if r.total = number; number < before {
		return number, nil // the program has begun to count anew
	}
	return decimalSum(number, -before), nil
}

func (a *attempt) addUsage(amounts []control.Amount) error {
	secrets := a.secrets.Current()
	for _, amount := range amounts {
		if err := amount.Validate(); err != nil {
			return err
		}
		// Masked, the name would match no budget, and the limit would fail in silence.
		if secrets.Contains([]byte(amount.Meter)) {
			return errors.New("the name of a meter holds the value of a Secret")
		}
	}
	err := a.progress.addUsage(amounts)
	if len(a.exhaustedMeters()) > 0 {
		select {
		case a.overBudget <- struct{}{}:
		default:
		}
	}
	return err
}

// reportUsage carries out `reprise usage`. The call that reaches the budget does not return before the step
// is stopped, so that the script spends no more. Later calls do, since a trap may make them.
func (a *attempt) reportUsage(ctx context.Context, amounts []control.Amount) error {
	hadRoom := len(a.exhaustedMeters()) == 0
	err := a.addUsage(amounts)
	if hadRoom && len(a.exhaustedMeters()) > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(leftoverGrace):
		}
	}
	return err
}

// exhaustedMeters returns those of which the attempt has spent its allowance.
func (a *attempt) exhaustedMeters() []string {
	spent := a.progress.snapshot().Usage
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.assignment.Allowance)), func(meter string) bool {
		return meter == protocol.TimeMeter || spent[meter] < a.assignment.Allowance[meter]
	})
}

// timeAllowance returns a channel that is told when the command has had its time, or nil if it has no limit.
func (a *attempt) timeAllowance() <-chan time.Time {
	seconds, limited := a.assignment.Allowance[protocol.TimeMeter]
	if !limited {
		return nil
	}
	return time.After(time.Duration(seconds * float64(time.Second)))
}

func (a *attempt) setOverBudget(meters ...string) {
	a.setOutcome(protocol.OverBudget, "it reached its budget of "+phrase.Names(meters))
}

// judgeSpend makes an attempt that has spent its allowance end the same, whether or not its command got
// to exit before it could be stopped.
func (a *attempt) judgeSpend() {
	if meters := a.exhaustedMeters(); len(meters) > 0 && a.report.Outcome != protocol.Interrupted {
		a.setOverBudget(meters...)
	}
}
