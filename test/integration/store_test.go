package integration

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/manager"
	"github.com/reprise-dev/reprise/internal/storage/store"
	"github.com/reprise-dev/reprise/test/rig"
)

// withOwnStore returns the options of a manager for the spec's namespace, with a new store.
func withOwnStore() manager.Options {
	own := options
	own.Store, own.WatchNamespace = GinkgoT().TempDir(), space.Namespace
	return own
}

// leaveBlob stores a blob for a run that the cluster does not have, and returns the run's folder.
func leaveBlob(ctx context.Context, folder, namespace, name string) string {
	GinkgoHelper()
	blobs, err := store.Open(ctx, folder)
	Expect(err).NotTo(HaveOccurred())
	defer blobs.Close()
	Expect(blobs.Run(namespace, name).Area(strings.Repeat("j", 26)).Put(ctx, []byte("x"))).Error().NotTo(HaveOccurred())
	return filepath.Join(folder, namespace, name)
}

func filesOf(folder string) string {
	GinkgoHelper()
	return space.Sh("cd " + folder + "; find . -printf '%p %s %T@\n' | sort")
}

var _ = Describe("The store", func() {
	const (
		failsOnce = `steps: [{name: a, run: echo kept > file}, {name: b, run: '[ $REPRISE_ATTEMPT = 2 ]; cat file >> $SCRATCH/ran'}]`
		refusal   = "the store belongs to another cluster"
	)
	var own manager.Options
	var record string
	BeforeEach(func() {
		own = withOwnStore()
		record = filepath.Join(own.Store, "reprise-owner.json")
	})

	It("keeps other data on its volume, also in the folder of a run that is cleaned", func(ctx context.Context) {
		space.Sh(fmt.Sprintf("cd %s; mkdir -p %s/{photos,run}; touch %[2]s/{photos,run}/a.jpg", own.Store, space.Namespace))
		own.Retention = time.Millisecond
		useManager(plane.Config, own)
		run := start(failsOnce)
		run.Pauses(v1alpha1.ReasonStepFailed)
		left := leaveBlob(ctx, own.Store, space.Namespace, "gone")
		run.Patch("{clean: true}")
		Eventually(space.Sh).WithArguments("kubectl get wfr -o name").Should(BeEmpty())
		Eventually(space.Try).WithArguments("cd "+filepath.Dir(left)+"; find . -mindepth 1 | sort", "").Should(Equal("./photos\n./photos/a.jpg\n./run\n./run/a.jpg\n"))
	})

	It("is left alone by another cluster until that takes it over, and then keeps runs that are yet to be applied", func(ctx context.Context) {
		Expect(os.WriteFile(record, []byte(`{"cluster":"another"}`), 0o600)).To(Succeed())
		awaited := leaveBlob(ctx, own.Store, space.Namespace, "awaited")
		space.Sh(fmt.Sprintf("mkdir %s/marks; printf 2020-01-01T00:00:00Z > %[1]s/marks/orphaned", awaited))
		before := filesOf(own.Store)
		useManager(plane.Config, own)
		run := start(failsOnce)
		Expect(run.Waits(v1alpha1.ReasonWaitingForStore)).To(And(ContainSubstring(refusal), ContainSubstring("--set storage.takeOver=")))
		Expect(run.Checkpoints()).To(BeEmpty())
		Expect(filesOf(own.Store)).To(Equal(before))

		unmarked := leaveBlob(ctx, own.Store, space.Namespace, "unmarked")
		own.TakeOver = "restore-1"
		useManager(plane.Config, own)
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		run.Succeeds()
		Eventually(filepath.Join).WithArguments(unmarked, "marks", "orphaned").Should(BeARegularFile(), "the sweep has run")
		Expect(awaited).To(BeADirectory())
	})

	It("takes no more from a running manager once another cluster has taken it over", func(ctx context.Context) {
		useManager(plane.Config, own)
		run := start("steps: [{name: a, run: 'echo a >> $SCRATCH/ran; " + untilLet + "'}, {name: b, run: echo b >> $SCRATCH/ran; echo made > file}]")
		Eventually(witnessed).ShouldNot(BeEmpty())
		other, err := store.Open(ctx, own.Store)
		Expect(err).NotTo(HaveOccurred())
		defer other.Close()
		other.Claim(ctx, store.Claim{Cluster: "another", TakeOver: "drill"})
		Expect(other.CheckOwner(ctx)).To(Succeed())

		before := filesOf(own.Store)
		space.Apply(rig.Manifest("new", withDefaults(failsOnce)))
		Expect(space.Run("new").Waits(v1alpha1.ReasonWaitingForStore)).To(ContainSubstring(refusal))
		let()
		Expect(run.Waits(v1alpha1.ReasonWaitingForStore)).To(ContainSubstring(refusal))
		Expect(witnessed()).To(Equal([]string{"a"}))
		Expect(filesOf(own.Store)).To(Equal(before))
	})

	It("is adopted without a record by the cluster that wrote it, and not by one that has only an export", func() {
		useManager(plane.Config, own)
		run := start(failsOnce)
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		stopManager()
		Expect(os.Remove(record)).To(Succeed())
		useManager(plane.Config, own)
		run.Resume(pause)
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"kept"}))

		stopManager()
		Expect(os.Remove(record)).To(Succeed())
		space.Sh("cd " + scratch + "; kubectl get wfr,rcp -o yaml > runs.yaml; kubectl delete wfr,rcp --all; kubectl apply -f runs.yaml")
		before := filesOf(own.Store)
		useManager(plane.Config, own)
		Expect(run.Waits(v1alpha1.ReasonWaitingForStore)).To(ContainSubstring(refusal))
		Expect(filesOf(own.Store)).To(Equal(before))
	})

	It("pauses the run that takes its namespace past the limit, and releases what that had uploaded", func() {
		own.StoreLimits.Default = 40 << 20
		useManager(plane.Config, own)
		held := func(run string) int {
			size, _ := strconv.Atoi(strings.TrimSpace(space.Sh(fmt.Sprintf("du -sm %s/%s/%s | cut -f1", own.Store, space.Namespace, run))))
			return size
		}
		space.Apply(rig.Manifest("old", withDefaults("steps: [{name: a, run: head -c 20M /dev/urandom > file}]")))
		space.Run("old").Succeeds()
		run := start("steps: [{name: a, run: head -c 2M /dev/urandom > kept}, {name: b, run: head -c 30M /dev/urandom > file}, {name: c, run: wc -c kept file}]")
		pause := run.Pauses(v1alpha1.ReasonStoreLimit)
		Expect(pause.Message).To(MatchRegexp(`^Step b has no room in the store: .* limit of 40.0 MiB in the store: its runs hold [\d.]+ MiB, and this one [\d.]+ MiB of that`))
		Eventually(held).WithArguments("run").Should(Equal(3))

		space.Apply(rig.Manifest("fork", withDefaults("parent: {name: old}\nsteps: [{name: a, run: head -c 20M /dev/urandom > file}]")))
		Expect(space.Run("fork").Pauses(v1alpha1.ReasonStoreLimit).Message).To(HavePrefix("The parent old cannot be copied"))
		for _, name := range []string{"fork", "old"} {
			space.Run(name).Patch("{clean: true}")
			Eventually(filepath.Join).WithArguments(own.Store, space.Namespace, name).ShouldNot(BeADirectory())
		}
		space.Sh("command " + pause.Commands[0].Run)
		run.Succeeds()
	})

	It("lets a long step wait for room, so that its work is not lost", func() {
		own.StoreLimits.Default = 3 << 20
		useManager(plane.Config, own)
		const twoMiB = "head -c 2M /dev/urandom > file"
		run := start("steps: [{name: a, run: 'echo a >> $SCRATCH/ran; sleep 5.5; " + untilLet + "; " + twoMiB + "'}]")
		space.Apply(rig.Manifest("old", withDefaults("steps: [{name: a, run: "+twoMiB+"}]")))
		space.Run("old").Succeeds()
		let()
		Expect(run.Waits(v1alpha1.ReasonWaitingForStore)).To(ContainSubstring("has reached its limit of 3.0 MiB"))
		space.Run("old").Patch("{clean: true}")
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"a"}))
	})

	It("holds no worker when it hangs, so a run that does not need it goes on", func() {
		useManager(plane.Config, own)
		run := start("steps: [{name: a, run: 'echo a >> $SCRATCH/ran; " + untilLet + "'}, {name: b, run: echo b >> $SCRATCH/ran}]")
		Eventually(witnessed).ShouldNot(BeEmpty())

		// Opening a pipe that has no writer hangs as a lost file server does.
		pipe := filepath.Join(scratch, "pipe")
		Expect(syscall.Mkfifo(pipe, 0o600)).To(Succeed())
		const moreThanWorkers = 40
		var manifests []string
		for i := range moreThanWorkers {
			name := fmt.Sprint("new-", i)
			Expect(os.MkdirAll(filepath.Join(own.Store, space.Namespace, name, "marks"), 0o700)).To(Succeed())
			Expect(os.Symlink(pipe, filepath.Join(own.Store, space.Namespace, name, "marks", "head"))).To(Succeed())
			manifests = append(manifests, rig.Manifest(name, withDefaults("suspend: true\nsteps: [{name: a, run: 'true'}]")))
		}
		space.Sh(fmt.Sprintf("mv %s %s; ln -s %s %[1]s", record, filepath.Join(scratch, "record"), pipe))
		space.Apply(strings.Join(manifests, "\n---\n"))
		for i := range moreThanWorkers {
			Expect(space.Run(fmt.Sprint("new-", i)).Waits(v1alpha1.ReasonWaitingForStore)).To(ContainSubstring("has not answered"))
		}
		let()
		Eventually(witnessed).Should(Equal([]string{"a", "b"}))

		space.Sh(fmt.Sprintf("exec 3<>%s; find %s -type l -delete; mv %s %s", pipe, own.Store, filepath.Join(scratch, "record"), record))
		run.Succeeds()
		space.Run("new-0").Pauses(v1alpha1.ReasonSuspended)
	})
})
