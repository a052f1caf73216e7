package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/gitignore"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/junit"
)

// writtenReports is the summary and the tests that a command has left. A problem with them never fails the attempt.
type writtenReports struct {
	summary []byte
	tests   junit.Results
	problem error
}

// junitFiles returns the time of the last write to each file in the workspace that the step's reports match.
func (a *attempt) junitFiles() map[string]time.Time {
	found := map[string]time.Time{}
	rules, err := gitignore.Parse(a.assignment.Reports)
	if err != nil || !rules.CanMatch() {
		return found
	}
	// A folder that cannot be read has no reports to give.
	_ = fs.WalkDir(os.DirFS(a.layout.workspace.Path), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case entry.IsDir() && (entry.Name() == ".git" || rules.Outside(path, true) != "" && !rules.CanMatchBelow(path)):
			return fs.SkipDir
		case entry.Type().IsRegular() && rules.Outside(path, false) == "":
			if info, err := entry.Info(); err == nil {
				found[path] = info.ModTime()
			}
		}
		return nil //nolint:nilerr // the walk goes on
	})
	return found
}

// readReports must come before the pod is cleaned. It leaves out the JUnit files that the command was given and has not written.
func (a *attempt) readReports() (written writtenReports) {
	var err error
	if written.summary, err = readAtMost(a.layout.summary(), protocol.MaxSummarySize); errors.Is(err, errTooLarge) {
		written.problem = fmt.Errorf("the summary is left out, because it is larger than %d KiB", protocol.MaxSummarySize>>10)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		written.problem = fmt.Errorf("the summary cannot be read: %w", err)
	}

	files, room := a.junitFiles(), protocol.MaxJUnitSize
	maps.DeleteFunc(files, func(path string, written time.Time) bool { return written.Equal(a.givenJUnit[path]) })
	if len(files) == 0 && len(a.assignment.Reports) > 0 {
		written.problem = cmp.Or(written.problem, errors.New("the command wrote no file that matches the patterns in `reports`"))
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		data, err := readAtMost(filepath.Join(a.layout.workspace.Path, path), room)
		if errors.Is(err, errTooLarge) {
			written.problem = fmt.Errorf("the reports from %s on are left out, because together they are larger than %d MiB", path, protocol.MaxJUnitSize>>20)
			break
		} else if room -= len(data); err == nil {
			err = written.tests.Add(data)
		}
		if err != nil {
			written.problem = cmp.Or(written.problem, fmt.Errorf("%s cannot be read as JUnit XML: %w", path, err))
		}
	}
	return written
}

// storeReports returns nil if the command has left nothing to report.
func (a *attempt) storeReports(ctx context.Context, written writtenReports) *protocol.Reports {
	reports := protocol.Reports{Tests: written.tests.Counts}
	store := func(data []byte) content.Value {
		value, err := content.NewValue(ctx, a.gateway, data, false)
		if err != nil {
			written.problem = fmt.Errorf("the reports could not be saved: %w", err)
			return content.Value{}
		}
		return value
	}
	if len(written.summary) > 0 {
		reports.Summary = store([]byte(maskAndTruncate(a.secrets, string(written.summary), protocol.MaxSummarySize)))
	}
	if failures := written.tests.Failures; len(failures) > 0 {
		for i, test := range failures {
			failures[i] = protocol.FailedTest{
				Class: maskAndTruncate(a.secrets, test.Class, protocol.MaxMessageSize), Name: maskAndTruncate(a.secrets, test.Name, protocol.MaxMessageSize),
				Message: maskAndTruncate(a.secrets, test.Message, protocol.MaxTestMessageSize),
			}
		}
		encoded, _ := json.Marshal(failures) // strings always encode
		reports.Failures = store(encoded)
	}
	if written.problem != nil {
		reports.Problem = maskAndTruncate(a.secrets, written.problem.Error(), protocol.MaxMessageSize)
	}
	if reports == (protocol.Reports{}) {
		return nil
	}
	return &reports
}
