package locks_test

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/locktable"
	"github.com/reprise-dev/reprise/internal/manager/locks"
)

func TestATableCanBeWrittenAfterEtcdIsRestored(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	restored := &v1alpha1.RunLockTable{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: v1alpha1.LockTableName, UID: "table", ResourceVersion: "10"}}
	api := fake.NewClientBuilder().WithScheme(scheme).WithObjects(restored).WithStatusSubresource(restored).Build()
	tables := &locks.Tables{Client: api, Reader: api, Wake: func(types.NamespacedName, time.Duration) {}}
	lost := restored.DeepCopy()
	lost.ResourceVersion = "20"
	tables.OnEvent(lost, false)

	err := tables.Edit(t.Context(), "team", func(requests []locktable.Request) []locktable.Request {
		return append(requests, locktable.Request{Run: "a", Journal: "a", Position: 1, State: v1alpha1.LockWaiting})
	})
	if standings := tables.Latest("team").Standings("a", "a"); err != nil || !standings[1].Granted {
		t.Errorf("got %+v, and the error %v", standings, err)
	}
}
