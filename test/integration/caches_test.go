package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	_ "gocloud.dev/blob/s3blob"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/rig"
	"github.com/reprise-dev/reprise/test/seaweed"
)

func lastAttemptOf(run *rig.Run, step string) *record.Attempt {
	GinkgoHelper()
	return run.State().Task(record.TaskID{Step: step}).Last
}

var _ = Describe("Caches", func() {
	// visit runs a step that adds a file of its run's name to a cache, and returns what it found there and how.
	visit := func(name, spec, step string) string {
		GinkgoHelper()
		run := startNamed(name, spec+fmt.Sprintf(`
steps:
  - {name: lock, run: 'printf %%s "${LOCK:-}" > lock', %s}
  - name: use
    caches: [{name: c, path: ~/.cache/c, keyFiles: [lock]}]
    run: ls ~/.cache/c | xargs > $REPRISE_OUTPUTS/found; echo some text > ~/.cache/c/$REPRISE_RUN`, step))
		run.Succeeds()
		use := lastAttemptOf(run, "use").End.Caches[0]
		return strings.Join(strings.Fields(fmt.Sprint(use.Outcome, " ", run.Output("use", "found"), " ", use.Message)), " ")
	}
	lock := func(text string) string { return "env: [{name: LOCK, value: " + text + "}]" }

	It("restores the entry with the same key files, else the newest, also after a cleaning and a restart", func() {
		Expect(visit("a", "", lock("one"))).To(Equal("miss"))
		space.Run("a").Patch("{clean: true}")
		cleaned := filepath.Join(options.Store, space.Namespace, "a")
		Eventually(cleaned).ShouldNot(BeADirectory())
		restartManager()
		Expect(visit("b", "", lock("two"))).To(Equal("partial a"))
		Expect(visit("c", "", lock("one"))).To(Equal("hit a"))
		Expect(visit("d", "", lock("three"))).To(Equal("partial a c"))
	})

	It("keeps scopes, Secrets and namespaces apart", func(ctx SpecContext) {
		space.Sh("kubectl create secret generic npm --from-literal token=hunter22")
		const secret = "envFrom: [{secretRef: {name: npm}}]"
		Expect(visit("main", "", "")).To(Equal("miss"))
		Expect(visit("pull", "cacheScope: pull/7", "")).To(Equal("hit main"))
		Expect(visit("private", "", secret)).To(Equal("hit main"))
		Expect(visit("pull-again", "cacheScope: pull/7", "")).To(Equal("hit main pull"))
		Expect(visit("private-again", "", secret)).To(Equal("hit main private"))
		Expect(visit("other", "cacheScope: pull/8", "")).To(Equal("hit main"))
		namespace, err := plane.NewNamespace(ctx)
		Expect(err).NotTo(HaveOccurred())
		space = cluster.Enter(namespace)
		Expect(visit("main", "", "")).To(Equal("miss"))
	})

	It("takes a damaged entry for a miss, and saves a new one", func() {
		Expect(visit("a", "", "")).To(Equal("miss"))
		space.Sh("sed -i 's/some text/evil text/' " + filepath.Join(options.Store, space.Namespace, "_cache/blobs/*"))
		Expect(visit("b", "", "")).To(Equal("miss the entry was damaged"))
		Expect(visit("c", "", "")).To(Equal("hit b"))
	})

	It("is in no result, is hidden from other steps of its pod, and reaches a step from all its ancestors", func(ctx SpecContext) {
		const modules = "caches: [{name: modules, path: web/node_modules}]"
		run := start(`steps:
  - {name: install, run: 'mkdir web/node_modules/p; echo p > web/node_modules/p/index; echo web > web/app; reprise save', ` + modules + `}
  - {name: without, run: 'test ! -e web/node_modules'}
  - {name: each, forEach: {items: [a, b, c]}, run: 'cat web/node_modules/p/index; echo $REPRISE_ITEM | tee web/node_modules/{$REPRISE_ITEM,same}', ` + modules + `}
  - {name: anew, run: 'ls web/node_modules | xargs >> $SCRATCH/ran; rm -r web/node_modules; mkdir web/node_modules; touch web/node_modules/new', ` + modules + `}
  - {name: last, run: 'ls web/node_modules >> $SCRATCH/ran', ` + modules + `}`)
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"a", "b", "c", "p", "same", "new"}))
		install := lastAttemptOf(run, "install")
		Expect(treetest.Files(ctx, run.Store(), run.State().Result("last").Files)).To(Equal(map[string]string{"web/app": "web\n"}))
		Expect(treetest.Files(ctx, run.Store(), install.SavePoints[0])).To(Equal(map[string]string{"web/app": "web\n"}))
		Expect(*lastAttemptOf(run, "last").End.Files).To(Equal(lastAttemptOf(run, "last").Files))
		Expect(lastAttemptOf(run, "last").CacheSaves).To(ConsistOf(HaveField("Bytes", BeZero())))
		Expect(install.End.PodSpent).To(BeFalse(), install.End.Trace)
	})

	It("saves nothing of a failure, and leaves a folder alone that has files", func() {
		run := start(`steps:
  - {name: try, retry: {attempts: 2, backoff: 0s}, caches: [{name: c, path: c}], run: 'ls c >> $SCRATCH/ran; touch c/x; [ $REPRISE_ATTEMPT = 2 ]'}
  - {name: vendor, run: 'mkdir c; touch c/mine'}
  - {name: use, caches: [{name: c, path: c}], run: 'ls c >> $SCRATCH/ran'}`)
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"mine"}))
		Expect(lastAttemptOf(run, "use").End.Caches).To(ConsistOf(And(HaveField("Outcome", protocol.CacheUnused), HaveField("Message", ContainSubstring("has files already")))))
	})

	It("saves although the manager has restarted since the restore, and though the entry was removed meanwhile", func() {
		Expect(visit("a", "", "")).To(Equal("miss"))
		run := start(`steps: [{name: lock, run: 'touch lock'}, {name: long, caches: [{name: c, path: c, keyFiles: [lock]}], run: 'reprise note begun; ` + untilLet + `; touch c/long'}]`)
		run.Running("long")
		stopManager()
		Expect(os.RemoveAll(filepath.Join(options.Store, space.Namespace, "_cache"))).To(Succeed())
		startManager(plane.Config, options)
		let()
		run.Succeeds()
		Expect(visit("b", "", "")).To(Equal("hit a long"))
	})

	It("works on S3, and counts what it does", func(ctx SpecContext) {
		if os.Getenv("WEED") == "" {
			Skip("WEED names no SeaweedFS; make test sets it")
		}
		server, err := seaweed.Start(ctx, "127.0.0.1", GinkgoT().TempDir())
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(server.Stop)
		for name, value := range seaweed.Env {
			GinkgoT().Setenv(name, value)
		}
		own := withOwnStore()
		own.Store, own.MetricsBindAddress = server.URL("tests/caches"), freeAddress()
		useManager(plane.Config, own)
		Expect(visit("a", "", "")).To(Equal("miss"))
		Expect(visit("b", "", "")).To(Equal("hit a"))
		Expect(visit("c", "", "")).To(Equal("hit a b"))
		Expect(get(own.MetricsBindAddress, "/metrics")).To(SatisfyAll(
			ContainSubstring(`reprise_cache_lookups_total{kind="cache",outcome="hit"} 2`), ContainSubstring(`reprise_cache_lookups_total{kind="cache",outcome="miss"} 1`),
			ContainSubstring(`reprise_cache_saves_total{outcome="saved"} 3`), ContainSubstring("reprise_cache_entries 3"),
			MatchRegexp(`reprise_cache_bytes [1-9]`), MatchRegexp(`reprise_cache_transferred_bytes_total\{direction="restored"\} [1-9]`)))

		const memoized = `steps:
  - {name: make, memoize: {}, run: 'head -c 300000 /dev/urandom > data; cksum data > sum'}
  - {name: read, run: 'cksum data | cmp - sum'}`
		startNamed("made", memoized).Succeeds()
		space.Run("made").Patch("{clean: true}")
		Eventually(func() error { return space.Client.Get(ctx, space.Run("made").Key(), &v1alpha1.WorkflowRun{}) }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
		Expect(startNamed("taken", memoized).Succeeds().Steps[0].Source).To(Equal("made"))
	})

	It("runs the sample of the docs", func() {
		for name, log := range []string{"computing\n", ""} {
			run := space.Run(fmt.Sprint("cached-", name))
			space.Apply(strings.Replace(blocks("docs/reference/caches.md", "yaml")[0], "name: cached", "name: "+run.Name, 1))
			run.Succeeds()
			Expect(run.Text(lastAttemptOf(run, "compute").End.Log) + run.Text(lastAttemptOf(run, "show").End.Log)).To(Equal(log + "144\n"))
		}
	})

	It("keeps a memoized result from a run that lacks a Secret of its cache", func() {
		space.Sh("kubectl create secret generic npm --from-literal token=hunter22")
		const steps = `steps:
  - {name: login, run: 'true', memoize: {}, %s}
  - {name: build, files: [none], memoize: {}, caches: [{name: c, path: c}], run: 'touch c/x; echo build >> $SCRATCH/ran'}`
		for i, secret := range []string{"envFrom: [{secretRef: {name: npm}}]", "envFrom: [{secretRef: {name: npm}}]", ""} {
			startNamed(fmt.Sprint("run-", i), fmt.Sprintf(steps, secret)).Succeeds()
			Expect(witnessed()).To(HaveLen(max(1, i)))
		}
		const cause = "its entry may hold credentials that this run has not used so far: npm"
		Expect(memoStory(space.Run("run-2"))).To(HaveSuffix(cause))
		Expect(lastAttemptOf(space.Run("run-2"), "build").End.Caches).To(ConsistOf(HaveField("Message", cause)))
	})

	It("stays within the namespace's limit, and says when a folder is too large for it", func() {
		limited := options
		limited.CacheSizeLimit = 250_000
		useManager(plane.Config, limited)
		fill := func(name string, size int) string {
			return fmt.Sprintf("  - {name: %s, caches: [{name: %.1s, path: c}], run: '[ -e c/x ] || head -c %d /dev/urandom > c/x'}\n", name, name, size)
		}
		startNamed("first", "steps:\n"+fill("a", 100_000)+fill("b", 100_000)).Succeeds()
		startNamed("second", "steps:\n"+fill("a", 0)).Succeeds()
		third := startNamed("third", "steps:\n"+fill("c", 100_000)+fill("huge", 600_000))
		Expect(third.Succeeds().Phase).To(Equal(v1alpha1.PhaseSucceeded))
		Expect(lastAttemptOf(third, "huge").CacheSaves).To(ConsistOf(HaveField("Message", ContainSubstring("cache.sizeLimit"))))
		last := startNamed("last", "steps:\n"+fill("a", 1)+fill("b", 1)+fill("c", 1))
		last.Succeeds()
		for name, outcome := range map[string]protocol.CacheOutcome{"a": protocol.CacheHit, "b": protocol.CacheMiss, "c": protocol.CacheHit} {
			Expect(lastAttemptOf(last, name).End.Caches[0].Outcome).To(Equal(outcome), name)
		}
	})
})
