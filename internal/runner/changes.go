package runner

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/evidence"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/mask"
)

// maxNamed is how many paths or patterns a message names.
const maxNamed = 5

// changed visits the paths in scope that differ between the baseline and the files that the attempt starts from.
func (a *attempt) changed(ctx context.Context, visit func(path string) error) error {
	var patterns []string
	if a.assignment.Check != nil {
		patterns = a.assignment.Check.Paths
	}
	return evidence.Changes(ctx, a.gateway, a.given.baseline, a.given.files, patterns, visit)
}

// checkChanges checks a success against Check.Coverage and MustChange, once its files are saved.
func (a *attempt) checkChanges(ctx context.Context, outputs map[string][]byte) {
	if check := a.assignment.Check; check != nil && check.Coverage && len(a.report.Findings) == 0 {
		a.failIfViolated(a.uncovered(ctx, string(outputs[protocol.CoverageOutput])))
	}
	if len(a.assignment.MustChange) > 0 {
		a.failIfViolated(a.untouched(ctx))
	}
}

// failIfViolated turns a success into a failure if a rule is violated, or cannot be checked.
func (a *attempt) failIfViolated(violation string, err error) {
	switch {
	case err != nil:
		a.failSuccess(protocol.Unsaved, fmt.Sprintf("the files could not be compared with the baseline: %v", err))
	case violation != "":
		a.failSuccess(protocol.BadOutputs, violation)
	}
}

// uncovered describes the changed paths that are not in a list, if there are any.
func (a *attempt) uncovered(ctx context.Context, list string) (string, error) {
	covered := map[string]bool{}
	for line := range strings.Lines(list) {
		covered[coverageKey(line)] = true
	}
	var missing sample
	err := a.changed(ctx, func(path string) error {
		// A name that holds a newline can only be listed as several lines.
		for line := range strings.Lines(path) {
			if !covered[coverageKey(line)] {
				missing.add(path)
				break
			}
		}
		return nil
	})
	if err != nil || missing.count == 0 {
		return "", err
	}
	return fmt.Sprintf("output %q leaves out %d of the changed paths: %s",
		protocol.CoverageOutput, missing.count, missing.describe(a.secrets)), nil
}

// coverageKey replaces each invalid byte as JSON does, so that a path copied from the context fits.
func coverageKey(line string) string {
	return string([]rune(strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "./")))
}

// untouched reports and describes the patterns of MustChange that match no change, if there are any.
func (a *attempt) untouched(ctx context.Context) (_ string, err error) {
	left := a.assignment.Files
	if a.report.Files != nil {
		left = *a.report.Files
	}
	a.report.Untouched, err = evidence.Untouched(ctx, a.gateway, a.assignment.Baseline, left, a.assignment.MustChange)
	if err != nil || len(a.report.Untouched) == 0 {
		return "", err
	}
	var patterns sample
	for _, pattern := range a.report.Untouched {
		patterns.add(pattern)
	}
	return "mustChange is not met: no changed path matches " + patterns.describe(a.secrets), nil
}

// sample counts names and keeps the first few.
type sample struct {
	first []string
	count int
}

func (s *sample) add(name string) {
	if s.count++; s.count <= maxNamed {
		s.first = append(s.first, name)
	}
}

// describe masks each name before it quotes it, which could disguise a Secret's value.
func (s *sample) describe(secrets *mask.Secrets) string {
	quoted := make([]string, len(s.first))
	for i, name := range s.first {
		quoted[i] = strconv.Quote(secrets.Current().Hide(name))
	}
	return phrase.Sample(quoted, s.count)
}
