package control

import (
	"fmt"
	"math"
	"regexp"

	"github.com/reprise-dev/reprise/internal/protocol"
)

var meterPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_./-]*$`)

const maxMeterLength = 63

// Amount is something that a step has spent.
type Amount struct {
	Meter string  `json:"meter"`
	Value float64 `json:"value"`
}

// Validate reports why the amount cannot be counted.
func (a Amount) Validate() error {
	switch {
	case a.Meter == protocol.TimeMeter:
		return fmt.Errorf("the meter %q is measured by Reprise and cannot be reported", a.Meter)
	case len(a.Meter) > maxMeterLength || !meterPattern.MatchString(a.Meter):
		return fmt.Errorf("%q is not a meter: use up to %d letters, digits and _ . / -, starting with a letter",
			a.Meter, maxMeterLength)
	case a.Value < 0 || math.IsNaN(a.Value) || math.IsInf(a.Value, 0):
		return fmt.Errorf("the amount of %s must be a finite number that is not negative", a.Meter)
	}
	return nil
}
