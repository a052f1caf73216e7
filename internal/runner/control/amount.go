package control

import (
	"fmt"
	"math"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// Amount is something that a step has spent.
type Amount struct {
	Meter string  `json:"meter"`
	Value float64 `json:"value"`
}

// Validate reports why the amount cannot be counted.
func (a Amount) Validate() error {
	if a.Value < 0 || math.IsNaN(a.Value) || math.IsInf(a.Value, 0) {
		return fmt.Errorf("the amount of %s must be a finite number that is not negative", a.Meter)
	}
	return protocol.CheckMeter(a.Meter)
}
