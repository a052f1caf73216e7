package integration

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
	"github.com/reprise-dev/reprise/test/seaweed"
)

// awkward is text that a shell, JSON or a URL would each misread.
const awkward = `it's "$(HOME)" & 100% \ <b>`

// standIn is a server on loopback that keeps what is written to it. It takes forgeToken.
type standIn struct {
	*httptest.Server
	mu     sync.Mutex
	writes []string
	// losesAnswers makes it keep a write and report a failure, which only a confirm script can see through.
	losesAnswers bool
}

// newStandIn takes writes at one pattern, and serves at another what read makes of them, or a 404 for "".
func newStandIn(losesAnswers bool, writeAt, readAt string, read func(r *http.Request, writes []string) string) *standIn {
	s, mux := &standIn{losesAnswers: losesAnswers}, http.NewServeMux()
	mux.HandleFunc(writeAt, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if s.writes = append(s.writes, string(body)); s.losesAnswers {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, pull)
	})
	mux.HandleFunc(readAt, func(w http.ResponseWriter, r *http.Request) {
		if text := read(r, s.writes); text == "" {
			http.NotFound(w, r)
		} else {
			fmt.Fprint(w, text)
		}
	})
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.Header.Get("Authorization") != "Bearer "+forgeToken {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	DeferCleanup(s.Close)
	return s
}

func (s *standIn) written() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.writes)
}

const pull = `{"number": 7, "html_url": "https://git.example/pull/7"}`

var _ = Describe("The catalog", func() {
	BeforeEach(func() { space.Sh("kubectl apply -f config/catalog") })
	withToken := func() { space.Sh("kubectl create secret generic forge --from-literal=token=" + forgeToken) }
	bothWays := []TableEntry{Entry("at once", false), Entry("once, although the answer is lost", true)}

	roundTrip := func(url, secret string) *rig.Run {
		return start(fmt.Sprintf(`
inputs: {url: %q, secret: %s, path: %s}
steps:
- {name: make, with: {FILE: inputs.path}, run: printf results > "./$FILE"}
- {name: upload, uses: upload, with: {url: inputs.url, secret: inputs.secret, path: inputs.path}}
- {name: fetch, uses: fetch, with: {url: inputs.url, secret: inputs.secret, path: "'copy/' + inputs.path", sha256: "'%x'"}}
- {name: compare, with: {FILE: inputs.path}, run: cmp "./$FILE" "copy/$FILE"}`, url, secret, rig.JSON("-[1] "+awkward), sha256.Sum256([]byte("results"))))
	}
	newFileServer := func(losesAnswers bool) *standIn {
		return newStandIn(losesAnswers, "PUT /file", "GET /file", func(_ *http.Request, writes []string) string { return strings.Join(writes, "") })
	}

	DescribeTable("uploads to a URL and fetches from it", func(losesAnswers bool) {
		withToken()
		server := newFileServer(losesAnswers)
		roundTrip(server.URL+"/file", "forge").Succeeds()
		Expect(server.written()).To(Equal([]string{"results"}))
	}, bothWays)

	It("uploads to a bucket and fetches from it", func(ctx SpecContext) {
		if os.Getenv("WEED") == "" {
			Skip("WEED names no SeaweedFS; make test sets it")
		}
		server, err := seaweed.Start(ctx, "127.0.0.1", GinkgoT().TempDir())
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(server.Stop)
		space.Sh(fmt.Sprintf("kubectl create secret generic bucket --from-literal=AWS_ACCESS_KEY_ID=%s --from-literal=AWS_SECRET_ACCESS_KEY=%s",
			seaweed.Env["AWS_ACCESS_KEY_ID"], seaweed.Env["AWS_SECRET_ACCESS_KEY"]))
		roundTrip(server.ObjectURL("tests/week-1/results"), "bucket").Succeeds()
	})

	DescribeTable("fetches nothing", func(with, complaint string) {
		withToken()
		server := newStandIn(false, "PUT /file", "GET /file", func(*http.Request, []string) string { return "altered" })
		run := start(`steps: [{name: get, uses: fetch, with: {url: "'` + server.URL + `/file'", path: "'file'", ` + with + `}}]`)
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).Message).To(ContainSubstring(complaint))
	},
		Entry("that the server refuses", `secret: "''"`, "The server answered 401"),
		Entry("with another digest", `secret: "'forge'", sha256: "'00'"`, "and not 00"),
	)

	DescribeTable("creates an object and awaits it", func(losesAnswers bool) {
		space.Sh("kubectl create serviceaccount maker")
		fault := map[bool]string{true: `[ "$1" != create ]`}[losesAnswers]
		kubectl := fmt.Sprintf("#!/bin/sh -e\n%s --kubeconfig %s \"$@\"\n%s\n", plane.Kubectl, plane.Kubeconfig, fault)
		Expect(os.WriteFile(filepath.Join(scratch, "kubectl"), []byte(kubectl), 0o700)).To(Succeed())
		run := space.Start(fmt.Sprintf(`
defaults: {env: [{name: PATH, value: "%s:/usr/bin:/bin"}]}
inputs:
  manifest: {apiVersion: v1, kind: ConfigMap, metadata: {generateName: order-, namespace: %s}, data: {text: %s}}
steps:
- {name: order, uses: create-object, with: {manifest: inputs.manifest, until: "'jsonpath={.data.state}=done'", serviceAccount: "'maker'"}}
outputs: [{name: data, value: steps.order.outputs.object.data}]`, scratch, space.Namespace, rig.JSON(awkward)))
		run.Await(Or(HaveField("Phase", v1alpha1.PhasePaused), HaveField("Steps", ContainElement(SatisfyAll(HaveField("Name", "order/await"), HaveField("Attempts", BeEquivalentTo(1)))))))
		made := strings.Fields(space.Sh("kubectl get configmaps -l reprise.dev/effect -o name"))
		Expect(made).To(HaveLen(1))
		space.Sh("kubectl patch " + made[0] + ` -p '{"data": {"state": "done"}}'`)
		Expect(run.Succeeds().Outputs["data"].Raw).To(MatchJSON(rig.JSON(map[string]string{"text": awkward, "state": "done"})))
	}, bothWays)

	DescribeTable("pushes a branch and opens a pull request", func(losesAnswers bool) {
		git := newForge()
		api := newStandIn(losesAnswers, "POST /repos/lab/app/pulls", "GET /repos/lab/app/pulls", func(r *http.Request, writes []string) string {
			if query := r.URL.Query(); len(writes) == 0 || query.Get("head") != "lab:fix&more" || query.Get("base") != "main" {
				return "[]"
			}
			return "[" + pull + "]"
		})
		run := git.start(fmt.Sprintf(`
inputs: {api: %s, title: %s}
steps:
- {name: change, run: echo three >> code; git commit -qam three}
- name: propose
  uses: pull-request
  with: {api: inputs.api, repository: "'lab/app'", branch: "'fix&more'", title: inputs.title, secret: "'forge'", image: "'tools'"}
outputs: [{name: pull, value: steps.propose.outputs}]`, api.URL, rig.JSON(awkward)))
		Expect(run.Succeeds().Outputs["pull"].Raw).To(MatchJSON(`{"number": 7, "url": "https://git.example/pull/7"}`))
		Expect(git.outsider("git log --format=%s 'origin/fix&more'")).To(Equal("three\nfirst"))
		Expect(api.written()).To(ConsistOf(MatchJSON(rig.JSON(map[string]string{"title": awkward, "body": "", "head": "fix&more", "base": "main"}))))
	}, bothWays)

	DescribeTable("sets a commit's status", func(losesAnswers bool) {
		withToken()
		api := newStandIn(losesAnswers, "POST /repos/lab/app/statuses/abc", "GET /repos/lab/app/commits/abc/statuses", func(_ *http.Request, writes []string) string {
			statuses := []json.RawMessage{[]byte(`{"context": "other", "state": "failure"}`)}
			for _, write := range slices.Backward(writes) {
				statuses = append(statuses, []byte(write))
			}
			return rig.JSON(statuses)
		})
		start(fmt.Sprintf("template: commit-status\ninputs: {api: %s, repository: lab/app, commit: abc, state: success, description: %s, secret: forge, image: tools}",
			api.URL, rig.JSON(awkward))).Succeeds()
		Expect(api.written()).To(ConsistOf(MatchJSON(rig.JSON(map[string]string{"state": "success", "context": "reprise", "description": awkward}))))
	}, bothWays)
})
