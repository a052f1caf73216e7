package view

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/fork"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// Aspect is a kind of thing in which runs can differ.
type Aspect string

// The aspects of a run.
const (
	AspectInput      Aspect = "input"
	AspectDefinition Aspect = "definition"
	AspectImage      Aspect = "image"
	AspectRecord     Aspect = "record"
	AspectResult     Aspect = "result"
	AspectOutput     Aspect = "output"
	AspectFile       Aspect = "file"
	AspectFinding    Aspect = "finding"
	AspectCheck      Aspect = "verdict"
	AspectDecision   Aspect = "decision"
	AspectHistory    Aspect = "history"
	AspectSpend      Aspect = "spend"
	AspectTime       Aspect = "time"
)

// Aspects lists them in the order in which they are shown.
var Aspects = []Aspect{
	AspectInput, AspectDefinition, AspectImage, AspectRecord, AspectResult, AspectOutput, AspectFile, AspectFinding, AspectCheck, AspectDecision,
	AspectHistory, AspectSpend, AspectTime,
}

// Decisive reports whether a difference in this aspect makes two runs different.
func (a Aspect) Decisive() bool { return a != AspectHistory && a != AspectSpend && a != AspectTime }

// Comparison is two runs side by side.
type Comparison struct {
	A string `json:"a"`
	B string `json:"b"`
	// DifferIn holds the decisive aspects in which they differ.
	DifferIn []Aspect `json:"differIn"`
	Rows     []Row    `json:"rows"`
}

// Row is one thing as each run has it. A run that lacks it has an empty text.
type Row struct {
	Aspect  Aspect `json:"aspect"`
	Subject string `json:"subject"`
	A       string `json:"a"`
	B       string `json:"b"`
	Differs bool   `json:"differs"`
}

// Compare sets the current results of two runs side by side. Either may have been deleted.
func (s Source) Compare(ctx context.Context, a, b types.NamespacedName) (*Comparison, error) {
	var journals [2]*Journal
	for i, key := range []types.NamespacedName{a, b} {
		var err error
		if journals[i], err = s.journalWithImages(ctx, key); err != nil {
			return nil, err
		} else if journals[i].State.Workflow == nil {
			return nil, BadRequest("run %s has not started", key.Name)
		}
	}
	files, err := compareFiles(ctx, journals[0], journals[1])
	if err != nil {
		return nil, err
	}
	comparison := &Comparison{A: a.Name, B: b.Name, DifferIn: []Aspect{}}
	comparison.Rows = append(pair(profileOf(journals[0]), profileOf(journals[1])), files...)
	slices.SortStableFunc(comparison.Rows, func(x, y Row) int { return slices.Index(Aspects, x.Aspect) - slices.Index(Aspects, y.Aspect) })
	for _, row := range comparison.Rows {
		if row.Differs && row.Aspect.Decisive() && !slices.Contains(comparison.DifferIn, row.Aspect) {
			comparison.DifferIn = append(comparison.DifferIn, row.Aspect)
		}
	}
	return comparison, nil
}

func pair(a, b *profile) []Row {
	var rows []Row
	onlyB := slices.DeleteFunc(slices.Clone(b.order), func(key propertyKey) bool { return a.properties[key] != property{} })
	for _, key := range slices.Concat(a.order, onlyB) {
		x, y := a.properties[key], b.properties[key]
		// A step that did not run has no image and no records, which says nothing about those that it would have had.
		unknown := (key.aspect == AspectImage || key.aspect == AspectRecord) && (x.identity == "" || y.identity == "")
		rows = append(rows, Row{Aspect: key.aspect, Subject: key.subject, A: x.text, B: y.text, Differs: x.identity != y.identity && !unknown})
	}
	return rows
}

// compareFiles returns a row for each path that a step left differently, or one for the step if there is none.
func compareFiles(ctx context.Context, a, b *Journal) ([]Row, error) {
	forestA, forestB := tree.NewForest(a.Store), tree.NewForest(b.Store)
	tasks := a.tasks()
	rows := make([][]Row, len(tasks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for i, task := range tasks {
		x, y := a.State.Work(task.ID), b.State.Work(task.ID)
		if x == nil || y == nil || (x.Input == x.Files && y.Input == y.Files) {
			continue
		}
		group.Go(func() (err error) {
			rows[i], err = fileRows(ctx, x, y, tree.Work{Forest: forestA, From: x.Input, To: x.Files}, tree.Work{Forest: forestB, From: y.Input, To: y.Files})
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(rows...), err
}

func fileRows(ctx context.Context, x, y *record.Result, a, b tree.Work) ([]Row, error) {
	const maxPaths = 100
	var paths []string
	difference, err := fork.Differ(x.Task, x, y, func() (found facts.Difference, err error) {
		err = tree.Divergence(ctx, a, b, func(path string) {
			if found.Count++; len(paths) < maxPaths {
				paths = append(paths, path)
			}
		})
		return found, err
	})
	if err != nil || len(paths) == 0 {
		return []Row{{Aspect: AspectFile, Subject: x.Task.String(), A: "same changes", B: "same changes"}}, err
	}
	var rows []Row
	for _, path := range paths {
		inA, errA := a.Forest.Lookup(ctx, a.To, path)
		inB, errB := b.Forest.Lookup(ctx, b.To, path)
		if err := cmp.Or(errA, errB); err != nil {
			return nil, err
		}
		rows = append(rows, Row{Aspect: AspectFile, Subject: x.Task.String() + ": " + path, A: tellEntry(inA), B: tellEntry(inB), Differs: true})
	}
	if more := int(difference.PathCount) - len(paths); more > 0 {
		rows = append(rows, Row{Aspect: AspectFile, Subject: fmt.Sprintf("%s: %d more paths", x.Task, more), Differs: true})
	}
	return rows, nil
}

func tellEntry(entry tree.Entry) string {
	switch entry.Kind {
	case tree.File:
		return fmt.Sprintf("%d bytes, mode %o, %.6x", entry.Data.Size(), entry.Mode, entry.Data.Sum())
	case tree.Folder:
		return fmt.Sprintf("a folder, mode %o", entry.Mode)
	case tree.Symlink:
		return "a link to " + entry.Target
	default:
		return ""
	}
}
