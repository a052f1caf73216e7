package locktable

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

const (
	// MaxSize is the size in bytes past which the table is full, so that it fits etcd. sizeLimit has the exceptions.
	MaxSize = 512 << 10
	// maxPods is how many pods an unconfirmed request names. With more it names none, and only a person can release it.
	maxPods = 8
	maxPath = 256
)

// Journal is a run's journal as far as a manager knows it. All events of the state must have been committed.
type Journal struct {
	Run, ID string
	State   *record.State
}

// released reports whether the journal has released a request. A request whose position lies past the journal's end
// may come from a manager that knows more, so it does not count as released.
func (j Journal) released(request *Request) bool {
	if request.Run != j.Run || request.Journal != j.ID || request.Position > j.State.Position || request.State == v1alpha1.LockUnconfirmed {
		return false
	}
	open := j.State.Locks.Find(request.Position)
	return open == nil || !slices.Equal(open.Locks, request.Locks)
}

// Follows reports whether the table has the journal's open requests, and none that it has released.
func (t *Table) Follows(j Journal) bool {
	listed := 0
	for _, request := range t.Of(j.Run) {
		if j.released(request) {
			return false
		}
		if request.Journal == j.ID && j.State.Locks.Find(request.Position) != nil {
			listed++
		}
	}
	return listed == len(j.State.Locks.Open)
}

// Follow is the Edit that makes a table follow the journal, as far as it has room.
func (j Journal) Follow(requests []Request) []Request {
	listed := map[int64]bool{}
	for i := range requests {
		request := &requests[i]
		if pods := j.State.Locks.Unconfirmed[request.Position]; len(pods) > 0 && request.State == v1alpha1.LockHeld && j.released(request) {
			Unconfirm(request, pods)
		}
		if request.Run == j.Run && request.Journal == j.ID && !j.released(request) && j.State.Locks.Find(request.Position) != nil {
			listed[request.Position] = true
		}
	}
	requests = slices.DeleteFunc(requests, func(request Request) bool { return j.released(&request) })
	if len(listed) == len(j.State.Locks.Open) {
		return requests
	}
	size := len(expr.Encode(requests))
	for _, open := range j.State.Locks.Open {
		if !listed[open.ID] && size < j.sizeLimit(open, requests) {
			request := j.requestOf(open)
			requests, size = insert(requests, request), size+len(expr.Encode(request))
		}
	}
	return requests
}

// sizeLimit returns the size of the table from which a request has to wait outside it.
func (j Journal) sizeLimit(open *record.LockRequest, requests []Request) int {
	sharesLock := func(other Request) bool {
		return slices.ContainsFunc(other.Locks, func(claim v1alpha1.LockClaim) bool {
			return slices.ContainsFunc(open.Locks, func(own v1alpha1.LockClaim) bool { return own.LockID == claim.LockID })
		})
	}
	switch {
	case len(open.Within) > 0: // a holder waits for it, so a full table would otherwise never empty
		return 2 * MaxSize
	case len(j.State.Locks.Open) == 1 && !slices.ContainsFunc(requests, sharesLock): // a run that wants only an unused lock gets in even when the table is full
		return MaxSize + MaxSize/2
	default:
		return MaxSize
	}
}

// Unconfirm keeps the locks of a request taken, because processes may still run in these pods.
func Unconfirm(request *Request, pods []v1alpha1.LockPod) {
	if request.State, request.Pods = v1alpha1.LockUnconfirmed, pods; len(pods) > maxPods {
		request.Pods = nil
	}
}

func (j Journal) requestOf(open *record.LockRequest) Request {
	request := Request{
		Run: j.Run, Journal: j.ID, Position: open.ID, Step: phrase.Clip(open.Path(), maxPath), Locks: open.Locks, Within: open.Within,
		State: v1alpha1.LockWaiting, AskedAt: metav1.NewMicroTime(open.RequestedAt),
	}
	if !open.Created.IsZero() {
		request.AskedAt, request.FirstVersion = metav1.NewMicroTime(open.Created), j.State.FirstVersion
	}
	return request
}

// insert puts a request after all that were made no later.
func insert(requests []Request, request Request) []Request {
	later := func(other *Request) bool {
		// Versions that cannot be compared count as equal.
		byVersion, _ := resourceversion.CompareResourceVersion(other.FirstVersion, request.FirstVersion)
		return cmp.Or(other.AskedAt.Compare(request.AskedAt.Time), byVersion) > 0
	}
	i := len(requests)
	for i > 0 && later(&requests[i-1]) {
		i--
	}
	return slices.Insert(requests, i, request)
}
