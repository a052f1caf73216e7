package integration

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/manager/gateway"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("The gateway", func() {
	tokenOf := func(ctx context.Context, pod types.NamespacedName, audience string) string {
		request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
			Audiences: []string{audience}, BoundObjectRef: &authenticationv1.BoundObjectReference{Kind: "Pod", APIVersion: "v1", Name: pod.Name},
		}}
		account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: "default"}}
		Expect(cluster.Client.SubResource("token").Create(ctx, account, request)).To(Succeed())
		return request.Status.Token
	}
	status := func(ctx context.Context, token, method, path, body string) int {
		ca, roots := &corev1.Secret{}, x509.NewCertPool()
		Expect(cluster.Client.Get(ctx, types.NamespacedName{Namespace: options.Namespace, Name: gateway.CASecret}, ca)).To(Succeed())
		roots.AppendCertsFromPEM(ca.Data[corev1.TLSCertKey])
		transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: protocol.ServerName}, DisableKeepAlives: true}
		request, err := http.NewRequestWithContext(ctx, method, "https://"+options.GatewayBindAddress+path, strings.NewReader(body))
		Expect(err).NotTo(HaveOccurred())
		request.Header.Set("Authorization", "Bearer "+token)
		request.Header.Set(protocol.SessionHeader, "a session of the step's own making")
		response, err := transport.RoundTrip(request)
		Expect(err).NotTo(HaveOccurred())
		Expect(response.Body.Close()).To(Succeed())
		return response.StatusCode
	}

	It("lets a step do nothing with its pod's token", func(ctx context.Context) {
		run := start(`
parallelism: 2
steps:
- {name: untrusted, needs: [], run: 'reprise note begun; ` + untilLet + `'}
- {name: other, needs: [], run: 'reprise note begun; ` + untilLet + `; echo real > $REPRISE_OUTPUTS/x'}
- {name: waiting, needs: [], run: echo waiting >> $SCRATCH/ran}`)
		pod := run.Running("untrusted")
		run.Running("other")
		token, victim := tokenOf(ctx, pod, protocol.Audience), run.State().Step("other").Attempts[0].ID
		forged := fmt.Sprintf(`{"report":{"attempt":%d,"outcome":"Succeeded","outputs":{"x":{"text":"forged"}}}}`, victim)
		blob := "/v1/blobs/" + string(content.Sum([]byte("x")))
		Expect([]int{
			status(ctx, token, http.MethodPost, "/v1/sync", forged),
			status(ctx, token, http.MethodPost, "/v1/sync", "{}"),
			status(ctx, token, http.MethodPost, "/v1/progress", fmt.Sprintf(`{"attempt":%d,"serial":9,"notes":["forged"]}`, victim)),
			status(ctx, token, http.MethodPut, fmt.Sprintf("/v1/logs/%d/0", victim), "forged"),
			status(ctx, token, http.MethodPost, "/v1/deliveries", "{}"),
			status(ctx, token, http.MethodPut, blob, "x"),
			status(ctx, token, http.MethodGet, blob+"?offset=0&length=1", ""),
		}).To(HaveEach(http.StatusForbidden))
		Expect(status(ctx, tokenOf(ctx, pod, "something else"), http.MethodPost, "/v1/sync", "{}")).To(Equal(http.StatusUnauthorized))
		Expect(status(ctx, "made up", http.MethodPost, "/v1/sync", "{}")).To(Equal(http.StatusUnauthorized))

		Expect(space.Pods()).To(HaveEach(HaveField("Spec.AutomountServiceAccountToken", HaveValue(BeFalse()))))
		let()
		run.Succeeds()
		Expect(run.Output("other", "x")).To(Equal("real"))
		Expect(witnessed()).To(Equal([]string{"waiting"}))
	})

	It("lets a step reach no cache with its pod's token", func(ctx context.Context) {
		run := start(`
cacheScope: pull/7
steps: [{name: untrusted, caches: [{name: c, path: c}], run: 'reprise note begun; ` + untilLet + `'}]`)
		token := tokenOf(ctx, run.Running("untrusted"), protocol.Audience)
		root, digest := fmt.Sprintf("/v1/caches/%d/c", run.State().Step("untrusted").Attempts[0].ID), string(content.Sum([]byte("x")))
		Expect([]int{
			status(ctx, token, http.MethodPost, root+"/find", `{"key":"`+digest+`"}`),
			status(ctx, token, http.MethodPut, root+"/blobs/"+digest, "x"),
			status(ctx, token, http.MethodGet, root+"/blobs/"+digest+"?offset=0&length=1", ""),
			status(ctx, token, http.MethodPost, root+"/save", `{"key":"`+digest+`","scope":"default"}`),
		}).To(HaveEach(http.StatusConflict))
		Expect(status(ctx, token, http.MethodGet, protocol.ReaderRoot+"/namespaces/"+space.Namespace+"/caches/entries/proxy/all", "")).To(Equal(http.StatusUnauthorized))
		let()
		run.Succeeds()
	})

	It("lets a webhook's listener do nothing with its token but deliver", func(ctx context.Context) {
		applyTrigger("webhook: {sender: HMAC, secretRef: {name: absent}}\n" + askingRun).Is(v1alpha1.TriggerWaitingForListener)
		token := tokenOf(ctx, types.NamespacedName{Namespace: space.Namespace, Name: listenerPods()[0].Name}, protocol.Audience)
		Expect([]int{
			status(ctx, token, http.MethodPost, "/v1/sync", "{}"),
			status(ctx, token, http.MethodPut, "/v1/blobs/"+string(content.Sum([]byte("x"))), "x"),
			status(ctx, token, http.MethodPost, "/v1/deliveries", `{"id": "short"}`),
			status(ctx, token, http.MethodPost, "/v1/deliveries", rig.JSON(protocol.Delivery{ID: content.Sum(nil), Body: []byte("{}")})),
		}).To(Equal([]int{http.StatusForbidden, http.StatusForbidden, http.StatusBadRequest, http.StatusOK}))
	})

	It("gives a pod's token no run to read, no API, and nothing after its attempt or a restart", func(ctx context.Context) {
		run := start(`
steps:
- {name: untrusted, run: 'reprise note begun; ` + untilLet + `'}
- {name: next, run: reprise note begun; sleep 600}`)
		pod := run.Running("untrusted")
		token, ended := tokenOf(ctx, pod, protocol.Audience), run.State().Step("untrusted").Attempts[0].ID
		let()
		Expect(run.Running("next")).To(Equal(pod))
		restartManager()
		run.Patch("{ttlAfterFinished: 1h}")
		run.Await(HaveField("Phase", v1alpha1.PhaseRunning)) // by the new manager

		blob := "/blobs/" + string(content.Sum([]byte("x")))
		for _, request := range [][3]string{
			{http.MethodPost, "/v1/sync", fmt.Sprintf(`{"report":{"attempt":%d,"outcome":"Failed"},"leaving":true}`, ended)},
			{http.MethodPut, fmt.Sprintf("/v1/logs/%d/0", ended), "forged"},
			{http.MethodPut, "/v1" + blob, "x"},
		} {
			Eventually(status).WithArguments(ctx, token, request[0], request[1], request[2]).ShouldNot(Equal(http.StatusServiceUnavailable))
			Expect(status(ctx, token, request[0], request[1], request[2])).To(Equal(http.StatusForbidden), request[1])
		}
		reader := func(resource protocol.Resource) string {
			return fmt.Sprintf("%s/namespaces/%s/%s/run/proxy/%s", protocol.ReaderRoot, space.Namespace, resource, run.Checkpoints()[0].Spec.Journal)
		}
		for _, request := range [][3]string{
			{http.MethodGet, reader(protocol.RunLogs) + "/sizes"},
			{http.MethodGet, fmt.Sprintf("%s/attempts/%d?offset=0", reader(protocol.RunLogs), ended)},
			{http.MethodGet, reader(protocol.RunFiles) + blob},
			{http.MethodPut, reader(protocol.RunFiles) + blob, "x"},
		} {
			Expect(status(ctx, token, request[0], request[1], request[2])).To(Equal(http.StatusUnauthorized), request[1])
		}
		Expect(run.State().Step("next").Attempts).To(ConsistOf(HaveField("End", BeNil())))

		asPod := rest.AnonymousClientConfig(plane.Config)
		asPod.BearerToken = token
		_, err := discovery.NewDiscoveryClientForConfigOrDie(asPod).ServerGroups()
		Expect(err).To(MatchError(apierrors.IsUnauthorized, "IsUnauthorized"))
	})

	It("refuses the token of a pod that only has a run's label", func(ctx context.Context) {
		run := start(`steps: [{name: a, run: reprise note begun; sleep 600}]`)
		run.Running("a")
		stranger := types.NamespacedName{Namespace: space.Namespace, Name: "stranger"}
		space.Sh(`kubectl run stranger --image any --labels ` + v1alpha1.RunLabel + `=run --overrides '{"spec":{"nodeSelector":{"no":"node"}}}'`)
		token := tokenOf(ctx, stranger, protocol.Audience)
		Expect(status(ctx, token, http.MethodPut, "/v1/blobs/"+string(content.Sum([]byte("x"))), "x")).To(Equal(http.StatusForbidden))
		Expect(status(ctx, token, http.MethodPost, "/v1/sync", "{}")).To(Equal(http.StatusForbidden))
	})
})
