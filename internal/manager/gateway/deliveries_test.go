package gateway

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// heldTriggers answers deliveries once it is closed.
type heldTriggers chan struct{}

func (h heldTriggers) Deliver(context.Context, types.NamespacedName, types.UID, protocol.Delivery) (protocol.Receipt, error) {
	<-h
	return protocol.Receipt{}, nil
}

func TestAListenerHasOneDeliveryUnderWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		held := make(heldTriggers)
		gateway := &Gateway{Triggers: held}
		expect := func(pod types.UID, want error) {
			request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"id": "`+string(content.Sum(nil))+`"}`))
			if err := gateway.deliver(httptest.NewRecorder(), request, caller{pod: pod, triggerUID: "trigger"}); !errors.Is(err, want) {
				t.Errorf("pod %s got %v, want %v", pod, err, want)
			}
		}
		go expect("one", nil)
		go expect("other", nil)
		synctest.Wait()
		expect("one", errTooMany)
		close(held)
		synctest.Wait()
		expect("one", nil)
	})
}
