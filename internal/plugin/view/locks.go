package view

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/locktable"
)

// Lock is a lock with its holders and its queue.
type Lock struct {
	v1alpha1.LockID
	// Limit is the smallest that its holders and waiters give.
	Limit   int32      `json:"limit"`
	Holders []LockUser `json:"holders,omitempty"`
	// Waiters is in the order of asking.
	Waiters []LockUser `json:"waiters,omitempty"`
}

// LockUser is a step, a group or a run that holds a lock or waits for it.
type LockUser struct {
	Run   string             `json:"run"`
	Step  string             `json:"step,omitempty"`
	State v1alpha1.LockState `json:"state"`
	// Since is when it was granted the lock, or else when it asked.
	Since metav1.Time `json:"since"`
	// Message says how to free a lock that is unconfirmed.
	Message string `json:"message,omitempty"`
}

// LockTable returns a namespace's lock table, which is empty if no run has asked for a lock.
func (s Source) LockTable(ctx context.Context, namespace string) (*v1alpha1.RunLockTable, error) {
	table := &v1alpha1.RunLockTable{}
	return table, client.IgnoreNotFound(s.API.Get(ctx, types.NamespacedName{Namespace: namespace, Name: v1alpha1.LockTableName}, table))
}

// Locks returns the locks of a namespace that are held or waited for: those with a name, or all if that is empty.
func (s Source) Locks(ctx context.Context, namespace, name string) ([]Lock, error) {
	table, err := s.LockTable(ctx, namespace)
	locks := []Lock{}
	for _, queue := range locktable.New(table.Status.Requests).Queues() {
		if name == "" || name == queue.Name {
			locks = append(locks, Lock{LockID: queue.LockID, Limit: queue.Limit, Holders: lockUsers(queue.Holders), Waiters: lockUsers(queue.Waiters)})
		}
	}
	return locks, err
}

func lockUsers(requests []*locktable.Request) (users []LockUser) {
	for _, request := range requests {
		user := LockUser{Run: request.Run, Step: request.Step, State: request.State, Since: metav1.NewTime(request.AskedAt.Time)}
		if request.GrantedAt != nil {
			user.Since = *request.GrantedAt
		}
		if request.State == v1alpha1.LockUnconfirmed {
			user.Message = locktable.DescribeUnconfirmed(request)
		}
		users = append(users, user)
	}
	return users
}
