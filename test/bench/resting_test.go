//go:build e2e

package bench

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/controllers"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

var (
	restingRuns  = flag.Int("resting.runs", 200, "How many paused fan-outs BenchmarkHeavyResting makes.")
	restingItems = flag.Int("resting.items", 50_000, "How many items each of them has.")
)

// BenchmarkHeavyResting gives a manager 200 paused fan-outs of 50,000 items, restarts it, waits for a
// resync, and then resumes one and forks one. The first is run, by simulated runners. The others get
// copies of its journal, in spills that share their files, since etcd would not hold that many checkpoints.
func BenchmarkHeavyResting(b *testing.B) {
	for b.Loop() {
		f := newFleet(b)
		fanOut := func(name string) *v1alpha1.WorkflowRun {
			run := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: name}}
			check(b, yaml.UnmarshalStrict(fmt.Appendf(nil, `{defaults: {image: any}, steps: [
  {name: fan, run: "true", forEach: {items: "lists.range(%d)", parallelism: 16}},
  {name: gate, ask: {question: Go on, choices: [go]}}]}`, *restingItems), &run.Spec))
			return run
		}
		report := func(value float64, unit string) {
			b.ReportMetric(value, unit)
			fmt.Printf("%10.2f %s\n", value, unit) // the whole takes long
		}
		stopRunners := f.simulateRunners()
		f.complete(1, func(int) *v1alpha1.WorkflowRun { return fanOut("original") })
		f.awaitNoPods(f.namespace)
		stopRunners()
		report(f.peak(), "MiB-running")

		f.stop()
		events := f.eventsOf("original")
		for i := 1; i < *restingRuns; i++ {
			f.createWithJournal(fanOut(fmt.Sprint("copy-", i)), events)
		}
		f.start()
		var all v1alpha1.WorkflowRunList
		for len(all.Items) == 0 || slices.ContainsFunc(all.Items, func(run v1alpha1.WorkflowRun) bool { return run.Status.Phase == "" }) {
			f.awaitIdle() // a manager on a busy machine can seem idle too soon
			check(b, f.List(b.Context(), &all))
		}
		for _, run := range all.Items {
			if run.Status.Reason != v1alpha1.ReasonDecisionRequired || int(run.Status.Steps[0].Items.Done) != *restingItems {
				b.Fatalf("%s is not at its question: %+v", run.Name, run.Status)
			}
		}
		report(f.peak(), "MiB-arriving")

		f.stop()
		f.start()
		restarted := time.Now()
		small := row(f.namespace, "small", 0, "")
		small.Spec.Steps = fanOut("").Spec.Steps[1:]
		report(timed(func() { f.mustRun(small, v1alpha1.PhasePaused) }), "s-small-run")
		report(timed(func() { f.resume("copy-1") }), "s-resume-at-restart")
		loading := f.awaitIdle()
		report(time.Since(restarted).Seconds(), "s-to-load-all")
		report(f.peak(), "MiB-restarted")

		time.Sleep(controllers.ResyncPeriod * 11 / 10) // the cache adds up to a tenth
		report(f.awaitIdle()-loading, "s-cpu-resync")
		report(f.peak(), "MiB-resynced")
		report(f.number(fmt.Sprintf(`awk '/^VmRSS/ {print $2 / 1024}' /proc/%d/status`, f.manager.Process.Pid)), "MiB-at-rest")

		report(timed(func() { f.resume("original") }), "s-resume")
		fork := fanOut("fork")
		fork.Spec.Parent = &v1alpha1.Parent{Name: "original", From: "gate"}
		report(timed(func() { f.mustRun(fork, v1alpha1.PhasePaused) }), "s-fork")
		f.resume("fork")
		report(f.peak(), "MiB-forked")
	}
	b.ReportMetric(0, "ns/op")
}

// resume answers a run's question, and waits for its success.
func (f *fleet) resume(name string) {
	key, run := client.ObjectKey{Namespace: f.namespace, Name: name}, &v1alpha1.WorkflowRun{}
	check(f.b, f.Get(f.b.Context(), key, run))
	patch := fmt.Appendf(nil, `{"spec":{"resume":[{"pause":%q,"choice":"go"}]}}`, run.Status.Pauses[0].ID)
	check(f.b, f.Patch(f.b.Context(), run, client.RawPatch(types.MergePatchType, patch)))
	f.until(func() bool {
		return f.Get(f.b.Context(), key, run) == nil && run.Status.Phase == v1alpha1.PhaseSucceeded
	})
}

// eventsOf returns the events of a run's journal that follow its claim.
func (f *fleet) eventsOf(name string) (events []record.Event) {
	blobs, err := store.Open(f.b.Context(), f.dir)
	check(f.b, err)
	defer blobs.Close()
	_, _, err = journal.Source{
		API: f, Blobs: func(id string) content.Reader { return blobs.Run(f.namespace, name).Area(id) },
		Observe: func(_ int64, commit record.Commit, _ *record.State) { events = append(events, commit.Events...) },
	}.Load(f.b.Context(), client.ObjectKey{Namespace: f.namespace, Name: name})
	check(f.b, err)
	return events[1:]
}

// createWithJournal creates a run that has claimed a journal of these events.
func (f *fleet) createWithJournal(run *v1alpha1.WorkflowRun, events []record.Event) {
	const perCommit = 5000
	check(f.b, f.Create(f.b.Context(), run))
	chain := &journal.Journal{Run: client.ObjectKeyFromObject(run), ID: "copy"}
	blobs := linkedBlobs{shared: filepath.Join(f.dir, ".shared"), own: filepath.Join(f.dir, run.Namespace, run.Name, chain.ID, "blobs")}
	check(f.b, errors.Join(os.MkdirAll(blobs.shared, 0o700), os.MkdirAll(blobs.own, 0o700)))
	commits := [][]record.Event{{(&record.Claimed{Owner: run.UID}).Event()}}
	for _, commit := range slices.AppendSeq(commits, slices.Chunk(events, perCommit)) {
		_, err := chain.Append(f.b.Context(), f, blobs, record.Commit{Time: time.Unix(1e9, 0), Events: commit}, "copied")
		check(f.b, err)
	}
}

// linkedBlobs writes a journal's blobs as hard links into a folder that all copies share.
type linkedBlobs struct {
	content.Reader
	shared, own string
}

func (l linkedBlobs) Put(_ context.Context, data []byte) (content.Ref, error) {
	ref := content.RefOf(data)
	shared := filepath.Join(l.shared, string(ref.Digest))
	_, err := os.Stat(shared)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.WriteFile(shared, data, 0o600)
	}
	return ref, errors.Join(err, os.Link(shared, filepath.Join(l.own, string(ref.Digest))))
}
