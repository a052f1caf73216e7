package v1alpha1

import (
	"time"

	"github.com/reprise-dev/reprise/internal/core/duration"
)

// Duration is a length of time such as 90s, 1h30m or 2d.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Pattern=`^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$`
type Duration string

// Parse returns the length of time, which is zero if d is empty.
func (d Duration) Parse() (time.Duration, error) {
	if d == "" {
		return 0, nil
	}
	return duration.Parse(string(d))
}
