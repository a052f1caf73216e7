package protocol

import (
	"cmp"
	"errors"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Limits on what an attempt reports to people.
const (
	MaxSummarySize = 256 << 10
	// MaxJUnitSize bounds the JUnit files of an attempt together.
	MaxJUnitSize = 32 << 20
	// MaxFailedTests is how many failed tests are kept by name. All are counted.
	MaxFailedTests     = 200
	MaxTestMessageSize = 4 << 10

	// maxFailuresSize allows for JSON that escapes every byte.
	maxFailuresSize = 8 * MaxFailedTests * (MaxTestMessageSize + 2*MaxMessageSize)
)

// Reports is what an attempt has left for people to read. Its text is masked, and no decision depends on it.
type Reports struct {
	// Summary is the Markdown that the command wrote to SummaryVariable.
	Summary content.Value `json:"summary,omitzero"`
	Tests   TestCounts    `json:"tests,omitzero"`
	// Failures is a JSON list of FailedTest.
	Failures content.Value `json:"failures,omitzero"`
	// Problem says what could not be read.
	Problem string `json:"problem,omitempty"`
}

// TestCounts counts the test cases of JUnit files.
type TestCounts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// Add adds other counts to these.
func (c *TestCounts) Add(other TestCounts) {
	c.Passed, c.Failed, c.Skipped = c.Passed+other.Passed, c.Failed+other.Failed, c.Skipped+other.Skipped
}

// FailedTest is a test case with a failure or an error.
type FailedTest struct {
	Class   string `json:"class,omitempty"`
	Name    string `json:"name"`
	Message string `json:"message,omitempty"`
}

func (r *Reports) validate() error {
	if r == nil {
		return nil
	} else if min(r.Tests.Passed, r.Tests.Failed, r.Tests.Skipped) < 0 {
		return errors.New("a count of tests is negative")
	}
	return cmp.Or(validRef(&r.Summary.Blob), atMost(MaxSummarySize, r.Summary.Size(), "bytes of a summary"),
		validRef(&r.Failures.Blob), atMost(maxFailuresSize, r.Failures.Size(), "bytes of failed tests"),
		atMost(MaxMessageSize, len(r.Problem), "bytes of a problem with reports"))
}
