package engine_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cockroachdb/datadriven"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/locktable"
)

const ownJournal = "own"

// tellLocks returns a lock table that follows a run's journal, and what it says of the run.
func (w *world) tellLocks(table []locktable.Request, run *engine.Run) ([]locktable.Request, facts.Locks) {
	table = locktable.New(table).Apply(w.now, locktable.Journal{Run: "run", ID: ownJournal, State: run.State()}.Follow)
	return table, facts.Locks{Standings: locktable.New(table).Standings("run", ownJournal), AsOf: run.State().Position}
}

// settleLocks has the lock table follow the journal, and reports whether that has changed it.
func (w *world) settleLocks() bool {
	before := locktable.New(w.locks)
	w.locks, _ = w.tellLocks(w.locks, w.run)
	return !before.Equal(w.locks)
}

// playOther has another run, or with RUN/STEP a step inside that run, ask for locks or end.
func (s *transcript) playOther(step *datadriven.TestData, args []string) {
	name, inside, _ := strings.Cut(args[0], "/")
	s.locks = locktable.New(s.locks).Apply(s.now, func(requests []locktable.Request) []locktable.Request {
		if args[1] == "ends" {
			return slices.DeleteFunc(requests, func(r locktable.Request) bool { return r.Run == name && r.State != v1alpha1.LockWaiting })
		}
		request := locktable.Request{Run: name, Journal: name, Position: 1, Step: inside, State: v1alpha1.LockWaiting, AskedAt: metav1.NewMicroTime(s.now)}
		if s.input(step, &request.Locks); inside != "" {
			request.Position, request.Within = 2, []int64{1}
		}
		return append(requests, request)
	})
}

func (w *world) showLockTable() string {
	var lines []string
	for _, request := range w.locks {
		lines = append(lines, fmt.Sprint(request.State, ": ", locktable.Describe(&request), " ", request.Locks))
	}
	return strings.Join(lines, "\n")
}
