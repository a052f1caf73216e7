// Package ui tests the web page in Chromium, as the built plugin serves it against the embedded control plane.
package ui

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/hack/embedded"
	"github.com/reprise-dev/reprise/internal/manager"
	"github.com/reprise-dev/reprise/test/rig"
)

func TestUI(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	RunSpecs(t, "Web page")
}

var (
	plane   *embedded.Cluster
	cluster *rig.Cluster
	plugin  string
	browser context.Context

	options     manager.Options
	stopManager func()

	space *rig.Space
	// scratch is a folder that steps know as $SCRATCH.
	scratch string
)

var _ = BeforeSuite(func() {
	chromium, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		Skip("Chromium is neither on PATH nor named by CHROMIUM")
	}
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	ctx, stop := context.WithCancel(context.Background())
	plane, err = embedded.Start(ctx, embedded.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(plane.Stop)
	DeferCleanup(stop)
	gateway, err := plane.ExposeGateway(ctx, "default")
	Expect(err).NotTo(HaveOccurred())
	cluster = &rig.Cluster{Client: rig.NewClient(plane.Config), Kubeconfig: plane.Kubeconfig, Programs: filepath.Dir(plane.Kubectl)}
	plugin = filepath.Join(GinkgoT().TempDir(), "kubectl-reprise")
	(&rig.Space{Cluster: cluster, Namespace: "default"}).Sh("go build -ldflags=-s -o " + plugin + " ./cmd/kubectl-reprise; kubectl apply -f config/rbac/user_roles.yaml")

	options = manager.Options{Store: GinkgoT().TempDir(), RunnerImage: "reprise", Namespace: "default", GatewayBindAddress: gateway}
	startManager()
	DeferCleanup(func() { stopManager() })

	flags := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, release := chromedp.NewExecAllocator(ctx, flags...)
	DeferCleanup(release)
	browser, release = chromedp.NewContext(allocator)
	DeferCleanup(release)
	Expect(chromedp.Do(browser, chromedp.Navigate("about:blank"))).To(Succeed())
})

func startManager() {
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- manager.Run(ctx, plane.Config, options) }()
	stopManager = sync.OnceFunc(func() {
		stop()
		Expect(<-stopped).To(Succeed())
	})
}

var _ = BeforeEach(func(ctx context.Context) {
	namespace, err := plane.NewNamespace(ctx)
	Expect(err).NotTo(HaveOccurred())
	space, scratch = cluster.Enter(namespace), GinkgoT().TempDir()
})

func start(name, spec string) *rig.Run {
	GinkgoHelper()
	space.Apply(rig.Manifest(name, "defaults: {image: any, env: [{name: SCRATCH, value: "+scratch+"}]}\n"+spec))
	return space.Run(name)
}

// serve runs kubectl reprise ui for the rest of the spec, and returns the address that it prints.
func serve(args ...string) (address string, stop func()) {
	GinkgoHelper()
	command := exec.Command(plugin, append([]string{"ui", "--kubeconfig", plane.Kubeconfig}, args...)...)
	command.Stderr = GinkgoWriter
	printed, err := command.StdoutPipe()
	Expect(cmp.Or(err, command.Start())).To(Succeed())
	stop = sync.OnceFunc(func() {
		Expect(command.Process.Signal(os.Interrupt)).To(Succeed())
		Expect(command.Wait()).To(Succeed())
	})
	DeferCleanup(stop)
	address, err = bufio.NewReader(printed).ReadString('\n')
	Expect(err).NotTo(HaveOccurred())
	return strings.TrimSpace(address), stop
}

// open loads the page of the spec's namespace at a fragment. The spec fails if the page's script does.
func open(fragment string) (stop func()) {
	GinkgoHelper()
	address, stop := serve("-n", space.Namespace)
	visit(address)
	task(fragment)
	return stop
}

// visit loads an address. The spec fails if the page's script does, or the page is loaded again but by visit.
func visit(address string) {
	GinkgoHelper()
	Expect(evaluate[[]string]("window.faults ?? []")).To(BeEmpty())
	Expect(chromedp.Do(browser, chromedp.Navigate("about:blank"), chromedp.Navigate(address))).To(Succeed())
	evaluate[bool](`window.faults = []; onerror = message => faults.push(message); onunhandledrejection = event => faults.push(String(event.reason));
		navigator.clipboard.writeText = async text => { window.copied = text }; true`)
	DeferCleanup(func() {
		if CurrentSpecReport().Failed() {
			GinkgoWriter.Println("The page showed:\n" + text("body"))
		}
		Expect(evaluate[[]string]("faults.splice(0)")).To(BeEmpty(), "the page was never reloaded, and threw nothing")
	})
}

func task(fragment string) {
	GinkgoHelper()
	evaluate[string]("location.hash = " + rig.JSON(fragment))
}

func page(run string) string { return "/" + space.Namespace + "/" + run }

func evaluate[T any](script string) T {
	GinkgoHelper()
	value, err := chromedp.Run(browser, chromedp.Evaluate[T](script))
	Expect(err).NotTo(HaveOccurred(), script)
	return value
}

// text returns what the elements that match a selector show, one to a line.
func text(selector string) string {
	GinkgoHelper()
	return evaluate[string](fmt.Sprintf(`[...document.querySelectorAll(%q)].map(element => element.innerText).join('\n')`, selector))
}

func sees(selector, words string) {
	GinkgoHelper()
	Eventually(text).WithArguments(selector).Should(ContainSubstring(words))
}

// focus moves to the enabled element that matches a selector and shows some words.
func focus(selector, words string) {
	GinkgoHelper()
	Eventually(evaluate[bool]).WithArguments(fmt.Sprintf(`(found => (found?.focus(), found === document.activeElement))(
		[...document.querySelectorAll(%q)].find(element => !element.disabled && element.innerText.includes(%q)))`, selector, words)).Should(BeTrue(), "%s with %q", selector, words)
}

func keys(typed string) {
	GinkgoHelper()
	Expect(chromedp.Do(browser, chromedp.KeyEvent(typed))).To(Succeed())
}

// press uses an element by keyboard, so every spec also shows that it can be.
func press(selector, words string) {
	GinkgoHelper()
	focus(selector, words)
	keys("\r")
}

// fill replaces what a field holds.
func fill(selector, typed string) {
	GinkgoHelper()
	focus(selector, "")
	evaluate[bool]("document.execCommand('selectAll'); document.execCommand('insertText', false, " + rig.JSON(typed) + ")")
}

func count(selector string) int {
	GinkgoHelper()
	return evaluate[int](fmt.Sprintf("document.querySelectorAll(%q).length", selector))
}

// inView reports whether the top of an element is on the screen, and nothing hides it.
func inView(selector string) bool {
	GinkgoHelper()
	return evaluate[bool](fmt.Sprintf(`(element => (box => Boolean(box) && element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 5)))(
		element?.getBoundingClientRect()))(document.querySelector(%q))`, selector))
}

// download returns the name and the content of what a link downloads.
func download(selector, words string) (name string, content []byte) {
	GinkgoHelper()
	focus(selector, words)
	got := evaluate[string]("document.activeElement.href")
	response, err := http.Get(got)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	kind, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
	content, err = io.ReadAll(response.Body)
	Expect(kind, err).To(Equal("attachment"))
	return parameters["filename"], content
}

// review checks that the page is no wider than a phone or a laptop, and cuts no name short. It shoots both.
func review(name string) {
	GinkgoHelper()
	for _, width := range []int64{390, 1280} {
		Expect(chromedp.Do(browser, chromedp.EmulateViewport(width, 800))).To(Succeed())
		shoot(fmt.Sprint(name, "-", width))
		Expect(evaluate[[]string](`[document.documentElement, ...document.querySelectorAll('dialog, h1, h3, th, .node > *, aside a > *, .timeline > a')]
			.filter(element => element.scrollWidth > element.clientWidth + 1).map(element => element.tagName + ' ' + element.innerText.slice(0, 60))`)).To(BeEmpty(), "%s at %d px", name, width)
	}
}

// shoot saves the page in both themes, if SCREENSHOTS names a folder.
func shoot(name string) {
	GinkgoHelper()
	folder := os.Getenv("SCREENSHOTS")
	for _, theme := range []string{"dark", "light"} {
		if folder != "" {
			evaluate[string](fmt.Sprintf("document.documentElement.style.colorScheme = %q", theme))
			picture, err := chromedp.Run(browser, chromedp.FullScreenshot(100))
			Expect(cmp.Or(err, os.WriteFile(filepath.Join(folder, name+"-"+theme+".png"), picture, 0o644))).To(Succeed())
		}
	}
}
