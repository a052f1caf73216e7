package integration

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/test/rig"
)

// keeping stops at a question, with each kind of stored thing behind it. The last step reads all but the log.
var keeping = `
inputs: {spills: ` + strings.Repeat("x", 130<<10) + `}
steps:
- {name: first, run: echo first >> $SCRATCH/ran; echo one > one}
- name: make
  run: echo make >> $SCRATCH/ran; head -c 300000 /dev/urandom > data; seq 2000; seq 3000 > $REPRISE_OUTPUTS/long
- {name: gate, ask: {question: Go on}}
- {name: last, with: {LONG: steps.make.outputs.long}, run: echo last >> $SCRATCH/ran; test -s data}`

func answer(run *rig.Run, pause v1alpha1.Pause, options string) {
	GinkgoHelper()
	run.Patch(fmt.Sprintf("{resume: [{pause: %s, %s}]}", pause.ID, options))
}

// blobOf returns the file of a kind of blob, and that of another blob of the run.
func blobOf(run *rig.Run, kind string) (path, other string) {
	GinkgoHelper()
	checkpoints, state := run.Checkpoints(), run.State()
	folder := filepath.Join(options.Store, run.Namespace, run.Name, checkpoints[0].Spec.Journal, "blobs")
	made := state.Task(record.TaskID{Step: "make"})
	digest := map[string]content.Digest{
		"snapshot": made.Result.Files.Digest, "output": made.Result.Outputs["long"].Blob.Digest, "log": made.Last.End.Log.Blob.Digest,
		"commit": content.Digest(checkpoints[0].Spec.Spill.Digest),
	}[kind]
	sizes, err := run.Store().(content.Inventory).Sizes(context.Background())
	Expect(err).NotTo(HaveOccurred())
	for blob, size := range sizes {
		if kind == "pack" && size >= 300000 {
			digest = blob
		}
	}
	return filepath.Join(folder, string(digest)), filepath.Join(folder, string(state.Result("first").Files.Digest))
}

var harms = map[string]func(data, other []byte) []byte{
	"deleted":   func(_, _ []byte) []byte { return nil },
	"cut short": func(data, _ []byte) []byte { return data[:len(data)-1] },
	"changed in one byte": func(data, _ []byte) []byte {
		changed := bytes.Clone(data)
		changed[len(changed)/2] ^= 1
		return changed
	},
	"swapped with another": func(_, other []byte) []byte { return other },
}

func harmBlob(run *rig.Run, kind, how string) (name string, restore func()) {
	GinkgoHelper()
	path, otherPath := blobOf(run, kind)
	data, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	other, err := os.ReadFile(otherPath)
	Expect(err).NotTo(HaveOccurred())
	Expect(os.Remove(path)).To(Succeed())
	if harmed := harms[how](data, other); harmed != nil {
		Expect(os.WriteFile(path, harmed, 0o600)).To(Succeed())
	}
	return filepath.Base(path), func() {
		Expect(os.WriteFile(path+".whole", data, 0o600)).To(Succeed())
		Expect(os.Rename(path+".whole", path)).To(Succeed())
	}
}

func harmCheckpoint(run *rig.Run, place, how string) (name string, restore func()) {
	GinkgoHelper()
	all := run.Checkpoints()
	// The middle one is where make ends, so that first is intact and make is not.
	index := map[string]int{"start": 0, "middle": slices.IndexFunc(all, func(c v1alpha1.RunCheckpoint) bool {
		return strings.Contains(c.Spec.Summary, "make succeeded")
	}), "end": len(all) - 1}[place]
	whole := all[index]
	put := func(spec v1alpha1.RunCheckpointSpec) {
		Expect(client.IgnoreNotFound(cluster.Client.Delete(context.Background(), &v1alpha1.RunCheckpoint{ObjectMeta: metav1.ObjectMeta{Namespace: whole.Namespace, Name: whole.Name}}))).To(Succeed())
		if spec.Run != "" {
			meta := metav1.ObjectMeta{Namespace: whole.Namespace, Name: whole.Name, Labels: whole.Labels, Annotations: whole.Annotations}
			Expect(cluster.Client.Create(context.Background(), &v1alpha1.RunCheckpoint{ObjectMeta: meta, Spec: spec})).To(Succeed())
		}
	}
	harmed := whole.Spec
	switch {
	case how == "deleted":
		harmed = v1alpha1.RunCheckpointSpec{}
	case how == "swapped with another":
		harmed = all[(index+1)%len(all)].Spec
	case harmed.Spill != nil:
		harmed.Summary = string(harms[how]([]byte(harmed.Summary), nil))
	default:
		harmed.Events = string(harms[how]([]byte(harmed.Events), nil))
	}
	put(harmed)
	return whole.Name, func() { put(whole.Spec) }
}

// atGate starts keeping, and has a refused resume leave a last checkpoint that holds no result.
func atGate() (*rig.Run, v1alpha1.Pause) {
	GinkgoHelper()
	run := start(keeping)
	answer(run, run.Pauses(v1alpha1.ReasonDecisionRequired), "choice: none")
	return run, run.Pauses(v1alpha1.ReasonDecisionRequired)
}

// mended waits for a quarantine to clear itself, and takes the run to its end.
func mended(run *rig.Run) {
	GinkgoHelper()
	status := run.Await(Or(HaveField("Phase", v1alpha1.PhaseSucceeded), HaveField("Reason", v1alpha1.ReasonDecisionRequired)))
	if len(status.Pauses) > 0 {
		answer(run, status.Pauses[0], "answer: go")
	}
	run.Succeeds()
}

var _ = Describe("Damage", func() {
	holds := func(run *rig.Run, gate v1alpha1.Pause, name string, restore func()) {
		GinkgoHelper()
		answer(run, gate, "answer: go")
		Expect(run.Pauses(v1alpha1.ReasonQuarantined).Message).To(SatisfyAll(ContainSubstring(name), ContainSubstring("intact")))
		Expect(witnessed()).To(Equal([]string{"first", "make"}))
		restore()
		mended(run)
		Expect(witnessed()).To(Equal([]string{"first", "make", "last"}))
	}
	for _, how := range slices.Sorted(maps.Keys(harms)) {
		for _, kind := range []string{"snapshot", "pack", "output", "log", "commit"} {
			if kind == "log" && how == "changed in one byte" {
				continue // no step reads a log; the plugin's tests have verify and logs find this
			}
			It(fmt.Sprintf("holds a run whose %s is %s, until that is restored", kind, how), func() {
				run, gate := atGate()
				name, restore := harmBlob(run, kind, how)
				holds(run, gate, name, restore)
			})
		}
		for _, place := range []string{"start", "middle", "end"} {
			It(fmt.Sprintf("holds a run whose checkpoint at the %s is %s, until that is restored", place, how), func() {
				run, gate := atGate()
				name, restore := harmCheckpoint(run, place, how)
				holds(run, gate, name, restore)
			})
		}
	}

	for what, harm := range map[string]func(*rig.Run) (string, func()){
		"a pack":       func(run *rig.Run) (string, func()) { return harmBlob(run, "pack", "changed in one byte") },
		"a checkpoint": func(run *rig.Run) (string, func()) { return harmCheckpoint(run, "middle", "cut short") },
	} {
		DescribeTable("to "+what+" has a way out", func(option string, ran ...string) {
			run, gate := atGate()
			name, _ := harm(run)
			answer(run, gate, "answer: go")
			quarantine := run.Pauses(v1alpha1.ReasonQuarantined)
			Expect(quarantine.Message).To(ContainSubstring("The last intact step is first."))
			answer(run, quarantine, "from: last")
			Expect(run.Await(Not(BeZero())).Resumes).To(ContainElement(SatisfyAll(HaveField("Pause", quarantine.ID), HaveField("Reason", v1alpha1.ReasonQuarantined))))

			restartManager()
			if answer(run, run.Pauses(v1alpha1.ReasonQuarantined), option); option == "abandon: true" {
				run.Await(HaveField("Phase", v1alpha1.PhaseAbandoned))
			} else {
				gate := run.Pauses(v1alpha1.ReasonDecisionRequired)
				restartManager()
				answer(run, gate, "answer: go")
				run.Succeeds()
			}
			Expect(witnessed()).To(Equal(append([]string{"first", "make"}, ran...)))
			Expect(space.Sh("kubectl get rcp -o name; find "+options.Store+"/"+run.Namespace)).To(ContainSubstring(name), "the damage is kept")
		},
			Entry("from", "from: make", "make", "last"), Entry("fresh", "fresh: true", "first", "make", "last"), Entry("abandon", "abandon: true"))
	}

	It("never lets a run go on with an empty workspace when all its files are gone", func() {
		run := start(`steps: [{name: a, run: echo a >> $SCRATCH/ran; echo a > a}, {name: b, run: 'echo b >> $SCRATCH/ran; test -e $SCRATCH/go -a -e a'}]`)
		failed := run.Pauses(v1alpha1.ReasonStepFailed)
		Eventually(os.RemoveAll).WithArguments(filepath.Join(options.Store, run.Namespace)).Should(Succeed()) // the head may be being written
		let()
		run.Resume(failed)
		quarantine := run.Pauses(v1alpha1.ReasonQuarantined)
		Expect(quarantine.Message).To(ContainSubstring("snapshot of a cannot be used"))
		Expect(witnessed()).To(Equal([]string{"a", "b"}))
		run.Resume(quarantine)
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"a", "b", "a", "b"}))
	})

	It("that is done while the last step runs keeps a run from Ready", func() {
		run := start("steps: [{name: a, run: echo a}, {name: b, run: 'reprise note began; " + untilLet + "'}]")
		run.Running("b")
		_, restore := harmCheckpoint(run, "start", "deleted")
		let()
		run.Pauses(v1alpha1.ReasonQuarantined)
		restore()
		mended(run)
		Expect(run.Starts()).To(Equal([]string{"a", "b"}))
	})

	It("is not what an I/O error is", func() {
		run, gate := atGate()
		path, _ := blobOf(run, "snapshot")
		folder := filepath.Dir(path)
		Expect(os.Rename(folder, folder+".away")).To(Succeed())
		Expect(os.Symlink(folder, folder)).To(Succeed())
		answer(run, gate, "answer: go")
		run.Await(HaveField("Reason", v1alpha1.ReasonWaitingForStore))
		Expect(os.Symlink(folder+".away", folder+".link")).To(Succeed())
		Expect(os.Rename(folder+".link", folder)).To(Succeed())
		run.Await(HaveField("Phase", v1alpha1.PhaseSucceeded))
		Expect(space.Sh("kubectl get rcp")).NotTo(ContainSubstring("Quarantined"))
	})
})
