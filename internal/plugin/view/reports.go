package view

import (
	"context"
	"encoding/json"
	"fmt"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Bounds on Reports.
const (
	maxSummaries   = 20
	maxProblems    = 20
	maxFailedTests = protocol.MaxFailedTests
)

// Reports is the summaries and the tests of some attempts together.
type Reports struct {
	Tests protocol.TestCounts `json:"tests,omitzero"`
	// Failures holds the first of the tests that failed.
	Failures []FailedTest `json:"failures,omitempty"`
	// Summaries holds the first of SummaryCount, in Markdown.
	Summaries    []TaskText `json:"summaries,omitempty"`
	SummaryCount int        `json:"summaryCount,omitempty"`
	// Problems says what could not be read.
	Problems []TaskText `json:"problems,omitempty"`
}

// FailedTest is a test and the step or item that ran it.
type FailedTest struct {
	Path string `json:"path"`
	protocol.FailedTest
}

// TaskText is a text and the step or item that it is from.
type TaskText struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// reported is the reports of one attempt.
type reported struct {
	path string
	*protocol.Reports
}

// Reports returns those that stand in a run, at or inside a path unless that is empty.
func (s Source) Reports(ctx context.Context, key types.NamespacedName, path string) (*Reports, error) {
	j, err := s.Journal(ctx, key)
	if err != nil {
		return nil, err
	}
	return readReports(ctx, j.Store, j.standingReports(path))
}

// Reports returns those of the attempt that a selector numbers. If it numbers none, they are as in Source.Reports.
func (s *Session) Reports(ctx context.Context, selector Selector) (*Reports, error) {
	var found []reported
	var blobs content.Reader
	err := s.with(ctx, func(*v1alpha1.WorkflowRun) error {
		if blobs = s.journal.Store; selector.Attempt == 0 {
			found = s.journal.standingReports(selector.Task.String())
			return nil
		}
		attempt, _, err := s.journal.Find(selector)
		if err == nil {
			found = appendReported(nil, attempt)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return readReports(ctx, blobs, found)
}

func appendReported(list []reported, attempt *record.Attempt) []reported {
	if attempt == nil || attempt.End == nil || attempt.End.Reports == nil {
		return list
	}
	return append(list, reported{attempt.Task.As(record.RoleStep).String(), attempt.End.Reports})
}

// standingReports returns, in the order of the spec, the reports of the attempt or recheck that ended last in each task.
func (j *Journal) standingReports(path string) (found []reported) {
	if j.State.Reports == 0 || j.Graph() == nil {
		return nil
	}
	for _, task := range j.tasks() {
		latest := task.LastEnded()
		if recheck := j.State.Task(task.ID.As(record.RoleRecheck)).LastEnded(); recheck != nil && (latest == nil || recheck.ID > latest.ID) {
			latest = recheck
		}
		if path == "" || taskpath.Covers(path, task.ID.String()) {
			found = appendReported(found, latest)
		}
	}
	return found
}

// reportsVersion changes whenever the standing reports do. It is empty if there are none.
func (j *Journal) reportsVersion(path string) string {
	found := j.standingReports(path)
	if len(found) == 0 {
		return ""
	}
	return fmt.Sprint(j.State.Reports, "-", len(found))
}

// readReports reads only the blobs that the bounds leave room for.
func readReports(ctx context.Context, blobs content.Reader, found []reported) (*Reports, error) {
	reports := &Reports{}
	summaries, failures := make([][]byte, len(found)), make([][]byte, len(found))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	read := func(value content.Value, into *[]byte) {
		group.Go(func() (err error) {
			*into, err = value.Bytes(ctx, blobs)
			return err
		})
	}
	for i, one := range found {
		if one.Summary.Size() > 0 {
			if reports.SummaryCount++; reports.SummaryCount <= maxSummaries {
				read(one.Summary, &summaries[i])
			}
		}
		if one.Tests.Failed > 0 && reports.Tests.Failed < maxFailedTests {
			read(one.Failures, &failures[i])
		}
		reports.Tests.Add(one.Tests)
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("reading the reports: %w", err)
	}
	for i, one := range found {
		reports.add(one, summaries[i], failures[i])
	}
	return reports, nil
}

func (r *Reports) add(one reported, summary, failures []byte) {
	var tests []protocol.FailedTest
	problem := one.Problem
	if len(failures) > 0 && json.Unmarshal(failures, &tests) != nil {
		problem = "the names of its failed tests cannot be read"
	}
	for _, test := range tests[:min(len(tests), maxFailedTests-len(r.Failures))] {
		r.Failures = append(r.Failures, FailedTest{one.path, test})
	}
	if len(summary) > 0 {
		r.Summaries = append(r.Summaries, TaskText{one.path, string(summary)})
	}
	if problem != "" && len(r.Problems) < maxProblems {
		r.Problems = append(r.Problems, TaskText{one.path, problem})
	}
}
