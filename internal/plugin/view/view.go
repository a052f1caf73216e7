// Package view answers questions about runs, as data for a terminal or a web page to show. It reads
// with the user's own rights and writes nothing. Text in a view comes from a run, and is not escaped.
package view

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// Source is where views come from.
type Source struct{ *remote.Cluster }

// RequestError reports a request for something that is not there, or that does not say enough.
type RequestError struct{ message string }

func (e *RequestError) Error() string { return e.message }

// BadRequest returns a RequestError.
func BadRequest(format string, args ...any) error { return &RequestError{fmt.Sprintf(format, args...)} }

// Get returns a run, or nil if it was deleted and has left checkpoints.
func (s Source) Get(ctx context.Context, key types.NamespacedName) (*v1alpha1.WorkflowRun, error) {
	run := &v1alpha1.WorkflowRun{}
	err := s.API.Get(ctx, key, run)
	if err == nil {
		return run, nil
	}
	// A kind that is not installed is not found either.
	if !apierrors.IsNotFound(err) || apierrors.IsUnexpectedServerError(err) {
		return nil, err
	}
	if first, err := journal.First(ctx, s.API, key); first != nil || err != nil {
		return nil, err
	}
	return nil, BadRequest("there is no run %q in namespace %s", key.Name, key.Namespace)
}

// Journal is a run's journal, as far as it has been read.
type Journal struct {
	State *record.State
	Store *remote.Store

	chain  *journal.Journal
	source journal.Source
	// engineRun is the engine for the accepted spec as of revision.
	engineRun *engine.Run
	revision  int32
}

func (j *Journal) engine() *engine.Run {
	if j.engineRun == nil || j.revision != j.State.Revision {
		j.engineRun, j.revision = engine.New(j.State), j.State.Revision
	}
	return j.engineRun
}

// Journal reads and verifies a run's journal. The run itself may have been deleted. With a
// journal.DamageError comes the intact part.
func (s Source) Journal(ctx context.Context, key types.NamespacedName) (*Journal, error) {
	return s.load(ctx, key, nil)
}

func (s Source) load(ctx context.Context, key types.NamespacedName, observe func(int64, record.Commit, *record.State)) (*Journal, error) {
	// The run comes first, so that the head in its status cannot be ahead of the checkpoints.
	run, err := s.Get(ctx, key)
	if err != nil {
		return &Journal{}, err
	}
	var seen *v1alpha1.Head
	if run != nil {
		seen = run.Status.Head
	}
	j := &Journal{Store: s.Store(key)}
	j.source = j.Store.JournalSource(observe)
	j.chain, j.State, err = j.source.Load(ctx, key, seen)
	return j, err
}

func (j *Journal) catchUp(ctx context.Context) error { return j.source.CatchUp(ctx, j.chain, j.State) }
