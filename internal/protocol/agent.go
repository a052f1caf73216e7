package protocol

import (
	"fmt"
	"maps"
	"regexp"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// MaxHomePaths is the most paths that a step can list in keepHome.
const MaxHomePaths = 16

// Home holds a tree for each path under $HOME that has been kept. The tree has one entry at its top, with
// the path's last name. A zero tree says that there was nothing at the path.
type Home map[string]content.Ref

// Snapshot is the workspace and the kept part of $HOME, saved together while the command runs.
type Snapshot struct {
	// Files is nil if the attempt's changes to the workspace are not saved.
	Files *content.Ref `json:"files,omitempty"`
	Home  Home         `json:"home,omitempty"`
}

// Equal reports whether two snapshots hold the same trees.
func (s Snapshot) Equal(other Snapshot) bool {
	sameFiles := s.Files == other.Files || (s.Files != nil && other.Files != nil && *s.Files == *other.Files)
	return sameFiles && maps.Equal(s.Home, other.Home)
}

// LongStep is the part of an assignment that lets a long command lose no work and stay within its budget.
type LongStep struct {
	// KeepHome lists the paths under $HOME to save, and Home holds those of them to start from.
	KeepHome []string `json:"keepHome,omitempty"`
	Home     Home     `json:"home,omitempty"`
	// SaveEvery is the interval of saves while the command runs. Zero is never.
	SaveEvery time.Duration `json:"saveEvery,omitempty"`
	// Allowance holds how much of each meter the attempt may spend before it is stopped. TimeMeter is in seconds.
	Allowance map[string]float64 `json:"allowance,omitempty"`
	// Usage holds the rules by which spend is read from the log.
	Usage []UsageRule `json:"usage,omitempty"`
}

// UsageRule is one entry of a step's `usage`.
type UsageRule struct {
	Meter      string `json:"meter"`
	Match      string `json:"match"`
	Cumulative bool   `json:"cumulative,omitempty"`
}

var meterPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_./-]*$`)

const maxMeterLength = 63

// CheckMeter says why a step cannot report a meter of this name, if it cannot.
func CheckMeter(name string) error {
	switch {
	case name == TimeMeter:
		return fmt.Errorf("the meter %q is measured by Reprise and cannot be reported", name)
	case len(name) > maxMeterLength || !meterPattern.MatchString(name):
		return fmt.Errorf("%q is not a meter: use up to %d letters, digits and _ . / -, starting with a letter", name, maxMeterLength)
	}
	return nil
}

func (h Home) validate() error {
	for _, tree := range h {
		if err := validRef(&tree); err != nil {
			return err
		}
	}
	return atMost(MaxHomePaths, len(h), "paths of keepHome")
}

func (s *Snapshot) validate() error {
	if s == nil {
		return nil
	}
	if err := validRef(s.Files); err != nil {
		return err
	}
	return s.Home.validate()
}
