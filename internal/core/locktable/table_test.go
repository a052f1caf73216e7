package locktable_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/locktable"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// parse reads requests such as "+a:x1,y2". That one is run a's, holds (+) the lock x with a limit of 1, and y with 2.
// "a/:x1" waits inside run a's own request.
func parse(text string) (requests []locktable.Request) {
	for word := range strings.FieldsSeq(text) {
		word, held := strings.CutPrefix(word, "+")
		who, locks, _ := strings.Cut(word, ":")
		run, inside := strings.CutSuffix(who, "/")
		request := locktable.Request{Run: run, Journal: run, Position: 1, State: v1alpha1.LockWaiting}
		if held {
			request.State = v1alpha1.LockHeld
		}
		if inside {
			request.Step, request.Position, request.Within = "inner", 2, []int64{1}
		}
		for lock := range strings.SplitSeq(locks, ",") {
			request.Locks = append(request.Locks, v1alpha1.LockClaim{LockID: v1alpha1.LockID{Name: lock[:1]}, Limit: int32(lock[1] - '0')})
		}
		requests = append(requests, request)
	}
	return requests
}

func TestGrants(t *testing.T) {
	for name, c := range map[string]struct{ before, after, deadlocked string }{
		"in order, up to the limit":                       {"a:x2 b:x2 c:x2", "+a:x2 +b:x2 c:x2", ""},
		"a holder's smaller limit applies":                {"+a:x1 b:x3", "+a:x1 b:x3", ""},
		"so does that of a later waiter":                  {"+a:x3 b:x3 c:x1", "+a:x3 b:x3 c:x1", ""},
		"all locks at once, and no later waiter ahead":    {"+a:x1 b:x1,y1 c:y1", "+a:x1 b:x1,y1 c:y1", ""},
		"but one may take a place that nobody waits for":  {"+a:x1 b:x1,y2 c:y2 d:y2", "+a:x1 b:x1,y2 +c:y2 d:y2", ""},
		"a request inside a holder keeps to the order":    {"+a:x1 +b:z1 c:y1,z1 a/:y1", "+a:x1 +b:z1 c:y1,z1 a/:y1", ""},
		"unless those before it wait for that holder":     {"+a:x1 b:x1,y1 a/:y1", "+a:x1 b:x1,y1 +a/:y1", ""},
		"a waiter's limit makes no deadlock":              {"+a:x2 b:x1 a/:x2", "+a:x2 b:x1 +a/:x2", ""},
		"no deadlock while any holder can end":            {"+a:x2 +b:x2 +c:y1 a/:y1 c/:x2", "+a:x2 +b:x2 +c:y1 a/:y1 c/:x2", ""},
		"a deadlock when none can":                        {"+a:x2 +b:x2 +c:y1 a/:y1 c/:x2 b/:y1", "+a:x2 +b:x2 +c:y1 a/:y1 c/:x2 b/:y1", "c"},
		"of three, and one who only waits is not told of": {"+a:x1 +b:y1 +c:z1 b/:z1 c/:x1 a/:y1 d:x1", "+a:x1 +b:y1 +c:z1 b/:z1 c/:x1 a/:y1 d:x1", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			table := locktable.New(locktable.New(parse(c.before)).Apply(time.Time{}))
			if !table.Equal(parse(c.after)) {
				t.Errorf("%s became %+v, want %s", c.before, table.Requests, c.after)
			}
			deadlocked := ""
			for _, request := range table.Requests {
				if table.Standings(request.Run, request.Journal)[request.Position].Deadlock != "" {
					deadlocked += request.Run
				}
			}
			if deadlocked != c.deadlocked {
				t.Errorf("a deadlock is reported to %q, want %q", deadlocked, c.deadlocked)
			}
		})
	}
}

func journalOf(t *testing.T, changes ...record.Change) locktable.Journal {
	t.Helper()
	state := record.NewState()
	for _, change := range changes {
		if err := state.Apply(change.Event(), time.Unix(0, 0)); err != nil {
			t.Fatal(err)
		}
	}
	return locktable.Journal{Run: "a", ID: "a", State: state}
}

func TestAnOldJournalLeavesNewerRequestsAlone(t *testing.T) {
	table := locktable.New(parse("+a/:x1 b:x1"))
	if after := table.Apply(time.Time{}, journalOf(t, &record.Claimed{}).Follow); !table.Equal(after) {
		t.Errorf("a journal that ends before a request has changed the table to %+v", after)
	}
}

func TestAFullTableTakesOnlyRequestsInsideHoldersOrForOtherLocks(t *testing.T) {
	var changes []record.Change
	for i := range 4000 {
		changes = append(changes, &record.LockRequested{Holder: record.TaskID{Step: "step", Item: fmt.Sprint(i)}, Locks: parse("a:x1")[0].Locks})
	}
	full := locktable.New(nil).Apply(time.Time{}, journalOf(t, changes...).Follow)
	if size := len(expr.Encode(full)); len(full) == len(changes) || size > locktable.MaxSize*101/100 {
		t.Fatalf("the table has taken %d requests, in %d bytes", len(full), size)
	}
	for lock, enters := range map[string]bool{"b:x1": false, "b:z1": true} {
		other := journalOf(t, &record.LockRequested{Locks: parse(lock)[0].Locks})
		other.Run, other.ID = "b", "b"
		if table := locktable.New(locktable.New(full).Apply(time.Time{}, other.Follow)); table.Standings("b", "b")[1].Granted != enters || table.Follows(other) != enters {
			t.Errorf("the full table says %+v of %s", table.Standings("b", "b"), lock)
		}
	}
	changes = append(changes, &record.LockRequested{Holder: record.TaskID{Step: "inner"}, Locks: parse("a:y1")[0].Locks, Within: []int64{1}})
	after := locktable.New(full).Apply(time.Time{}, journalOf(t, changes...).Follow)
	if last := after[len(after)-1]; len(after) != len(full)+1 || last.Step != "inner" || last.State != v1alpha1.LockHeld {
		t.Errorf("the table has grown from %d to %d requests, and ends with %+v", len(full), len(after), last)
	}
}

// BenchmarkChain times a change to a table in which each of many holders waits for the next one's lock, and for a
// lock that they all share. That takes the search for a deadlock the most rounds.
func BenchmarkChain(b *testing.B) {
	const holders = 900
	var requests []locktable.Request
	for _, who := range []string{"+%d:x1,y1", "%d/:x1,y1"} {
		for i := range holders {
			request := parse(fmt.Sprintf(who, i))[0]
			request.Locks[0].Limit, request.Locks[1].Key = 1000, fmt.Sprint(i+len(request.Within))
			requests = append(requests, request)
		}
	}
	for b.Loop() {
		locktable.New(locktable.New(requests).Apply(time.Time{}))
	}
}
