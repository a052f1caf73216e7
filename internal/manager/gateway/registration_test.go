package gateway

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type registrationTest struct {
	*testing.T
	api client.Client
}

func newRegistrationTest(t *testing.T) registrationTest {
	return registrationTest{t, client.WithFieldOwner(aggregatingAPI(t, certificate(t, "ca", nil)), "test")}
}

// install returns the Registration of a manager in a namespace.
func (t registrationTest) install(namespace string) *Registration {
	return &Registration{Writer: t.api, Reader: t.api, FrontProxy: &FrontProxy{}, Service: types.NamespacedName{Namespace: namespace, Name: "gateway"}, Port: 8443}
}

// check expects a check to fail with that text, if any, and to leave the APIService leading to a namespace, if any.
func (t registrationTest) check(r *Registration, complaint, namespace string) {
	t.Helper()
	if _, err := r.check(t.Context()); (err == nil) != (complaint == "") || (err != nil && !strings.Contains(err.Error(), complaint)) {
		t.Fatalf("got error %v, want %q", err, complaint)
	}
	service := newAPIService()
	require(t.T, client.IgnoreNotFound(t.api.Get(t.Context(), client.ObjectKeyFromObject(service), service)))
	if got := serviceNamespace(service); got != namespace {
		t.Fatalf("the APIService leads to %q, want %q", got, namespace)
	}
}

// setAvailable does what the API server does after it has probed the gateway.
func (t registrationTest) setAvailable(status metav1.ConditionStatus) {
	t.Helper()
	service := newAPIService()
	require(t.T, t.api.Get(t.Context(), client.ObjectKeyFromObject(service), service))
	service.Object["status"] = map[string]any{"conditions": []any{map[string]any{"type": "Available", "status": string(status), "message": "timed out"}}}
	service.SetResourceVersion("")
	require(t.T, errors.Join(t.api.Delete(t.Context(), service), t.api.Create(t.Context(), service)))
}

func TestUnreachableGatewayIsWithdrawn(test *testing.T) {
	t := newRegistrationTest(test)
	r := t.install("ours")
	t.check(r, "", "ours")
	for _, status := range []metav1.ConditionStatus{metav1.ConditionFalse, metav1.ConditionTrue, metav1.ConditionFalse} {
		t.setAvailable(status)
		for range maxFailedChecks - 1 {
			t.check(r, "", "ours")
		}
	}
	t.check(r, "cannot reach Service ours/gateway: timed out", "")
	t.check(r, "", "ours")
}

func TestNothingIsRegisteredWithoutAnAggregationLayer(test *testing.T) {
	t := newRegistrationTest(test)
	r := t.install("ours")
	t.check(r, "", "ours")
	require(test, t.api.Update(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: frontProxySettings.Namespace, Name: frontProxySettings.Name}}))
	t.check(r, "no aggregation layer", "")
}

func TestSecondInstallTakesOverOnlyFromOneThatIsGone(test *testing.T) {
	t := newRegistrationTest(test)
	t.check(t.install("first"), "", "first")
	t.setAvailable(metav1.ConditionTrue)
	second := t.install("second")
	require(test, second.withdraw(t.Context()))
	t.check(second, "one release per cluster", "first")
	t.setAvailable(metav1.ConditionFalse)
	t.check(second, "", "second")
}
