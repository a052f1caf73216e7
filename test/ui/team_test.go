package ui

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/link"
	"github.com/reprise-dev/reprise/internal/plugin/ui"
	"github.com/reprise-dev/reprise/test/rig"
)

// serveTeam serves a team's page for the rest of the spec. It is given an administrator's credentials, which it must not use.
func serveTeam() *url.URL {
	GinkgoHelper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- ui.ServeTeam(ctx, listener, plane.Config, "default") }()
	DeferCleanup(func() error {
		stop()
		return <-stopped
	})
	return &url.URL{Scheme: "http", Host: listener.Addr().String()}
}

// tokenOf returns the token of a new service account with a role in the spec's namespace.
func tokenOf(name, role string) string {
	GinkgoHelper()
	space.Sh("kubectl create serviceaccount " + name + "; kubectl create rolebinding " + name + " --clusterrole " + role + " --serviceaccount " + space.Namespace + ":" + name)
	Eventually(space.Try).WithArguments("kubectl auth can-i list wfr --as system:serviceaccount:"+space.Namespace+":"+name, "").Should(Equal("yes\n"))
	return strings.TrimSpace(space.Sh("kubectl create token " + name))
}

// signInProxy returns the address of a proxy that adds a token to each request, as one does after a sign-in.
func signInProxy(to *url.URL, token string) string {
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(to)
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}})
	DeferCleanup(proxy.Close)
	return proxy.URL
}

var _ = Describe("For a team, the page", func() {
	It("gives a reader and an editor each their own rights, and keeps an answer through the manager's outage", func() {
		team, reader, editor := serveTeam(), tokenOf("reader", "reprise-view"), tokenOf("editor", "reprise-edit")
		space.Apply(rig.Template(v1alpha1.TemplateKind, "greet", "steps: [{name: ask, ask: {question: Well}}]"))
		run := start("run", `
steps:
- {name: build, run: 'seq 1000 | tee file; echo "# Built" > $REPRISE_SUMMARY'}
- {name: approve, ask: {question: Ship it, choices: [ship, drop]}}`)
		pause := run.Pauses(v1alpha1.ReasonDecisionRequired)
		question := link.Target{Namespace: space.Namespace, Run: "run", Path: "approve", Pause: pause.ID}
		status := func(method, path, token string, header ...string) int {
			request, err := http.NewRequest(method, team.String()+"/api/"+path, strings.NewReader(`{"pause":"`+pause.ID+`","purpose":"choose ship"}`))
			Expect(err).NotTo(HaveOccurred())
			request.Header.Set("Authorization", "Bearer "+token)
			if header != nil {
				request.Header.Set(header[0], header[1])
			}
			response, err := http.DefaultClient.Do(request)
			Expect(err).NotTo(HaveOccurred())
			Expect(response.Body.Close()).To(Succeed())
			return response.StatusCode
		}

		By("serving nothing without a token, and nothing that another viewer has read")
		file := "runs" + page("run") + "/download?step=build&path=file"
		Expect(status(http.MethodGet, file, editor)).To(Equal(http.StatusOK))
		Expect(status(http.MethodGet, file, reader)).To(Equal(http.StatusForbidden))
		Expect(status(http.MethodGet, file, "")).To(Equal(http.StatusUnauthorized))
		Expect(status(http.MethodGet, file, "nonsense")).To(Equal(http.StatusUnauthorized))
		Expect(status(http.MethodPost, "runs"+page("run")+"/act", reader)).To(Equal(http.StatusForbidden))
		Expect(status(http.MethodPost, "runs"+page("run")+"/act", editor, "Sec-Fetch-Site", "cross-site")).To(Equal(http.StatusForbidden))

		By("taking a reader's token, and offering them nothing to press")
		visit(question.URL(team.String()))
		fill("input[name=token]", "nonsense")
		press("button", "Sign in")
		sees(".problem", "The cluster does not accept that token")
		review("sign-in")
		fill("input[name=token]", reader)
		press("button", "Sign in")
		sees("#viewer", ":reader")
		sees(".pause", "You may read this run, but not act on it")
		sees(".results", "Built")
		Expect(strings.Fields(strings.ReplaceAll(text("main button:enabled"), "Copy link", ""))).To(HaveEach("Copy"))
		Expect(evaluate[string]("document.cookie + JSON.stringify(localStorage)")).NotTo(ContainSubstring(reader))
		review("reader")
		press(".node", "build")
		sees(".log", "1000")
		press(".tabs a", "Files")
		sees(".files .problem", "you need the ClusterRole edit or reprise-files")
		press("button", "Copy link")
		Expect(evaluate[string]("copied")).To(Equal(team.String() + "/#" + page("run") + "?step=build&tab=files"))
		press("#sections a", "Templates")
		sees("tbody", "greet")
		Expect(count("main button")).To(BeZero())
		task("/?namespace=default")
		sees(".problem", "You may not list the runs of namespace default")
		review("no-namespace")
		fill("input[name=namespace]", space.Namespace)
		keys("\r")
		sees("tbody", "Ship it")

		By("taking an editor's token from a sign-in proxy, over the cookie of that host")
		visit(question.URL(signInProxy(team, editor)))
		sees("#viewer", ":editor")
		Eventually(evaluate[string]).WithArguments("document.activeElement.ariaLabel ?? ''").Should(Equal("Pause " + pause.ID))

		By("answering while the manager is down")
		stopManager()
		restart := sync.OnceFunc(startManager)
		DeferCleanup(restart)
		press(".node", "build")
		sees(".step .problem", "manager does not answer")
		press("button", "Choose ship")
		sees(".denial", "An answer is saved, and waits for the manager")
		sees(".outlook", "the manager has not acted on it yet")
		Eventually(count).WithArguments("[aria-busy]").Should(BeZero())
		Expect(count(".pause .problem, .actions > button:enabled")).To(BeZero())
		review("outage")
		restart()
		sees("h1", "Succeeded")
		sees(".ending", "Answered by system:serviceaccount:"+space.Namespace+":editor, who chose ship")
		sees(".log", "1000")

		By("signing out")
		visit(team.String())
		press("#viewer button", "Sign out")
		Eventually(func() (string, error) {
			return chromedp.Run(browser, chromedp.Evaluate[string]("window.faults ??= []; document.querySelector('h1')?.innerText ?? ''"))
		}).Should(Equal("Sign in"))
	})
})
