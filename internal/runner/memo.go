package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/sparse"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/mask"
)

// withheldVariables differ from run to run, so a memoized step is not given them.
var withheldVariables = []string{"REPRISE_RUN", "REPRISE_ATTEMPT", protocol.IdempotencyKeyVariable}

// reportMemo adds to the report of a memoized success what other runs need to repeat it. Whatever goes wrong here, the
// attempt has succeeded all the same.
func (a *attempt) reportMemo(ctx context.Context) {
	if !a.assignment.Memoize || a.report.Outcome != protocol.Succeeded {
		return
	}
	report, err := untilDone(ctx, func() (*protocol.MemoReport, error) { return a.describeWork(ctx) })
	if err != nil {
		report = &protocol.MemoReport{Withheld: maskAndTruncate(a.secrets, err.Error(), protocol.MaxMessageSize)}
	}
	a.report.Memo = report
}

func (a *attempt) describeWork(ctx context.Context) (_ *protocol.MemoReport, err error) {
	for _, name := range slices.Sorted(maps.Keys(a.report.Outputs)) {
		if a.report.Outputs[name].Secret {
			return nil, fmt.Errorf("its output %q holds a Secret's value", name)
		}
	}
	trees, report := sparse.In(a.gateway), &protocol.MemoReport{}
	if report.Given, err = sparse.Fingerprints(ctx, trees.Forest, a.assignment.Files, a.assignment.Baseline, a.assignment.Selection.Patterns); err != nil {
		return nil, err
	}
	if a.assignment.DiscardFiles {
		return report, nil
	}
	report.Patch, err = trees.Extract(ctx, protocol.Patch{Before: a.given.files, After: a.finalView}, a.privateTrees()...)
	if err == nil && a.hasSecrets() {
		err = findSecret(ctx, trees.Forest, report.Patch.After, a.secrets.Current())
	}
	return report, err
}

// privateTrees returns the trees whose blobs no other run may have. The blobs of the step's input also hold files that its
// patterns did not select. A tree that it saved on its way may hold a Secret's value in a file that it has deleted since.
func (a *attempt) privateTrees() []content.Ref {
	a.saveLock.Lock()
	defer a.saveLock.Unlock()
	if !a.hasSecrets() {
		return []content.Ref{a.given.files}
	}
	return append(slices.Clone(a.views[:len(a.views)-1]), a.given.files)
}

// hasSecrets reports whether the step was given any Secret's value. The pod's own token is of no use once the pod is gone.
func (a *attempt) hasSecrets() bool {
	return len(secretValues(os.Environ()))+len(a.config.SecretPaths)+len(a.assignment.SecretInputs) > 0
}

// findSecret returns an error that names a file whose name or content holds a Secret's value, if there is one.
func findSecret(ctx context.Context, forest *tree.Forest, written content.Ref, secrets *mask.Set) error {
	return forest.Walk(ctx, written, "", func(entry tree.Entry) error {
		finder := secrets.Finder()
		_, err := io.WriteString(finder, entry.Path+"\x00"+entry.Target+"\x00")
		if err == nil {
			err = forest.Copy(ctx, entry.Data, finder)
		}
		if errors.Is(err, mask.ErrFound) {
			return fmt.Errorf("its file %q holds a Secret's value", secrets.Hide(entry.Path))
		}
		return err
	})
}
