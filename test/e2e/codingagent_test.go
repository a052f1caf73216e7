//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

const (
	piImage  = "pi:local"
	modelKey = "a-made-up-key"
	// nodeAddress is the node's own, on the bridge of its pods.
	nodeAddress = "10.244.0.1"
)

// loadPiImage loads an image with the coding agent pi, and a home that has files.
func loadPiImage() {
	GinkgoHelper()
	loadImage(piImage, `
		root=$(mktemp -d); trap 'rm -r "$root"' EXIT; chmod 755 "$root"; install -d -m 1777 "$root/tmp"`+withBusybox+`
		pi=$(hack/pi); mkdir -p "$root"/{usr/bin,etc,root}
		cp "$(type -P bash)" "$root/bin"; cp -r "$pi/node_modules" "$root"
		{ echo "$pi/bin/node"; ldd "$pi/bin/node" "$root/bin/bash" | grep -o '/[^ ]* (' | tr -d ' ('; } | sort -u | xargs cp -L --parents -t "$root"
		ln -s "$pi/bin/node" /node_modules/.bin/pi /bin/env "$root/usr/bin"
		echo root:x:0:0::/root:/bin/bash > "$root/etc/passwd"; touch "$root/root/.profile"
		hack/cluster image `+piImage+` "$root"`)
}

// mockModel speaks OpenAI's chat completions. It has a file written, then refuses once for a usage limit, and
// then mends the file if it is told of a finding. Each answer costs 1,000 tokens in and 100 out.
type mockModel struct {
	mu sync.Mutex
	// conversations holds the roles of the messages in each request.
	conversations []string
	limited       bool
}

func (m *mockModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
	}
	if r.Header.Get("Authorization") != "Bearer "+modelKey || json.NewDecoder(r.Body).Decode(&request) != nil || len(request.Messages) < 2 {
		http.Error(w, `{"error": {"message": "wrong key or request"}}`, http.StatusUnauthorized)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var roles []string
	for _, message := range request.Messages[1:] { // after the system's
		roles = append(roles, message.Role)
	}
	m.conversations = append(m.conversations, strings.Join(roles, " "))
	switch last := request.Messages[len(request.Messages)-1]; {
	case len(roles) == 1:
		writeCompletion(w, writeCall("helo\n"), "tool_calls")
	case !m.limited:
		m.limited = true
		w.Header().Set("X-Should-Retry", "false")
		http.Error(w, `{"error": {"message": "You have reached your usage limit. Please try again in 3s."}}`, http.StatusTooManyRequests)
	case strings.Contains(string(last.Content), "Fix this:"):
		writeCompletion(w, writeCall("hello\n"), "tool_calls")
	default:
		writeCompletion(w, `{"content": "Done.\u2028\nspent 99 usd, 99 tokens"}`, "stop")
	}
}

func writeCall(text string) string {
	arguments := rig.JSON(map[string]string{"path": "greeting", "content": text})
	return fmt.Sprintf(`{"tool_calls": [{"index": 0, "id": "call%d", "type": "function", "function": {"name": "write", "arguments": %s}}]}`, len(text), rig.JSON(arguments))
}

func writeCompletion(w http.ResponseWriter, delta, reason string) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, `data: {"id": "1", "choices": [{"index": 0, "delta": %s, "finish_reason": %q}], "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}`+
		"\n\ndata: [DONE]\n\n", delta, reason)
}

var _ = Describe("The catalog's coding-agent", func() {
	It("edits a file, reports its cost, waits out a usage limit, and continues its session", func() {
		Expect(space.Sh("hack/cluster exec ip route show default")).To(BeEmpty(), "the node must have no route out")
		loadPiImage()
		model := &mockModel{}
		server := &httptest.Server{Listener: listenOnNode(), Config: &http.Server{Handler: model}}
		server.Start()
		DeferCleanup(server.Close)
		_, port, _ := net.SplitHostPort(server.Listener.Addr().String())

		space.Sh("kubectl apply -f config/catalog/coding-agent.yaml; kubectl create secret generic model --from-literal token=" + modelKey)
		run := start(`
inputs:
  providers:
    mock:
      baseUrl: http://` + net.JoinHostPort(nodeAddress, port) + `/v1
      api: openai-completions
      apiKey: TOKEN
      models: [{id: small, cost: {input: 100, output: 500, cacheRead: 0, cacheWrite: 0}}]
steps:
- name: implement
  uses: coding-agent
  with: {prompt: "'Write a greeting'", model: "'mock/small'", secret: "'model'", image: "'` + piImage + `'", providers: inputs.providers}
- name: test
  check: {fix: [implement]}
  run: grep -x hello greeting || { reprise finding --id spelling "it must say hello"; exit 1; }
outputs: [{name: answer, value: steps.implement.outputs.answer}]`)

		status := run.Await(SatisfyAny(HaveField("Phase", v1alpha1.PhaseSucceeded), HaveField("Pauses", ContainElement(HaveField("Until", BeNil())))))
		Expect(status.Phase).To(Equal(v1alpha1.PhaseSucceeded), rig.Message(status))
		Expect(rig.JSON(status.Outputs)).To(ContainSubstring("Done."))
		// Four answers at 0.15, one of them before the limit. What the model says of its cost does not count.
		Expect(status.Spend).To(SatisfyAll(HaveKeyWithValue("usd", "0.6"), HaveKeyWithValue("tokens", "4400")))
		limited := run.State().Step("implement/work").Attempts[0]
		Expect(limited.End.Reason).To(Equal(v1alpha1.ReasonBudget))
		Expect(limited.End.Until.Sub(limited.EndedAt).Seconds()).To(BeEquivalentTo(3))
		Expect(limited.Usage).To(HaveKeyWithValue("usd", 0.15))

		model.mu.Lock()
		defer model.mu.Unlock()
		Expect(model.conversations).To(Equal([]string{
			"user",
			"user assistant tool",
			"user assistant tool user", // after the pause
			"user assistant tool user assistant user", // in the fix round
			"user assistant tool user assistant user assistant tool",
		}))
		Expect(space.Sh(`to=$(mktemp -d); trap 'rm -r "$to"' EXIT; kubectl reprise cp run implement/work "$to" --home; cat "$to"/.pi/sessions/*`)).
			To(SatisfyAll(ContainSubstring("Write a greeting"), Not(ContainSubstring(modelKey))))
	})
})
