package integration

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("Steps in a row", func() {
	It("share one pod and take one checkpoint each, and none can tell", func() {
		steps := make([]string, 20)
		for i := range steps {
			steps[i] = fmt.Sprintf(`{name: s%d, run: 'test -z "$(ls -A $HOME)$(ls -A $TMPDIR)"; test ! -e cache; touch $HOME/x $TMPDIR/x cache; echo >> file; sleep 600 &'}`, i)
		}
		run := start("workspace: {exclude: [cache]}\nsteps: [" + strings.Join(steps, ",") + "]")
		run.Succeeds()
		Expect(run.PodsUsed()).To(Equal(1))
		Expect(len(run.Checkpoints())).To(BeNumerically("<=", 2*len(steps)+2), "a slow save is announced in a checkpoint of its own")
		Eventually(space.Pods).Should(BeEmpty())
	})

	It("pause clearly past the workspace's limit, and go on when it is raised", func() {
		run := start("workspace: {sizeLimit: 1Mi}\nsteps: [{name: big, run: head -c 2000000 /dev/zero > file}]")
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(pause.Message).To(ContainSubstring("sizeLimit"))
		run.Patch("{workspace: {sizeLimit: 10Mi}}")
		run.Resume(pause)
		run.Succeeds()
	})
})

var _ = Describe("Branches", func() {
	It("merge their files and their .git where they join", func() {
		run := start(`
steps:
- name: source
  run: |
    git init -q -b main .; git config user.name t; git config user.email t@example.com
    echo one > a; git add a; git commit -qm first
- {name: look, needs: [source], run: touch a; git status; git log; git hash-object -w --stdin <<< loose; echo seen > report}
- {name: commit, needs: [source], run: echo two > a; git commit -qam second}
- name: join
  run: git fsck; { git log --format=%s; git status --short; cat a; } > $REPRISE_OUTPUTS/state`)
		run.Succeeds()
		Expect(run.Output("join", "state")).To(Equal("second\nfirst\n?? report\ntwo"))
	})

	It("pause on a conflict, which names the path and both steps", func() {
		run := start(`
steps:
- {name: left, needs: [], run: echo left > config}
- {name: right, needs: [], run: echo right > config}
- {name: join, run: cp config $REPRISE_OUTPUTS/config}`)
		pause := run.Pauses(v1alpha1.ReasonWorkspaceConflict)
		Expect(pause.Message).To(ContainSubstring(`"config" (left and right)`))
		space.Sh("command " + pause.Commands[1].Run)
		run.Succeeds()
		Expect(run.Output("join", "config")).To(Equal("right"))
	})
})

var _ = Describe("A repair", func() {
	var run *rig.Run
	var pause v1alpha1.Pause
	BeforeEach(func() {
		space.Sh("kubectl create configmap settings --from-literal=RATE=1")
		run = start(`
steps:
- name: train
  envFrom: [{configMapRef: {name: settings}}]
  run: echo train-$RATE >> $SCRATCH/ran
- name: score
  forEach: {items: [a, b, c], parallelism: 1}
  with: {ITEM: item}
  run: echo $ITEM >> $SCRATCH/ran; touch $ITEM
- {name: report, run: 'ls a b c; [ -e $SCRATCH/go ]'}`)
		pause = run.Pauses(v1alpha1.ReasonStepFailed)
		let()
	})

	It("of a late step's image starts no finished item", func() {
		run.Set("steps/2/image", "mended")
		run.Resume(pause)
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"train-1", "a", "b", "c"}))
	})

	It("that raises resources and timeouts invalidates nothing", func() {
		run.Patch(`{defaults: {timeout: 9h, resources: {limits: {cpu: "4", memory: 8Gi}}}}`)
		Expect(run.Await(HaveField("Revision", BeEquivalentTo(2))).Plan.Reuse).To(Equal([]string{"train", "score"}))
		run.Resume(pause)
		run.Succeeds()
		Expect(witnessed()).To(HaveLen(4))
	})

	It("is previewed with the field that differs, and happens as previewed", func() {
		run.Set("steps/1/forEach/items/-", "d")
		changed := run.Pauses(v1alpha1.ReasonSpecChanged)
		Expect(run.Get().Status.Plan).To(Equal(&v1alpha1.Plan{
			Requires: "adopt", Reuse: []string{"train"}, ReuseCount: 1, RunCount: 2,
			Run: []v1alpha1.PlannedStep{
				{Step: "score", Cause: "forEach.items changed", Again: true, ReusedItems: 3},
				{Step: "report", Cause: "it comes after score, which runs again"},
			},
		}))
		run.Resume(changed)
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"train-1", "a", "b", "c", "d"}))
	})

	It("notices a ConfigMap that a finished step read", func() {
		space.Sh(`kubectl patch configmap settings -p '{"data":{"RATE":"2"}}'`)
		run.Resume(pause)
		status := run.Await(HaveField("Resumes", HaveLen(1)))
		Expect(status.Resumes[0].Reason).To(Equal(v1alpha1.ReasonSpecChanged))
		Expect(status.Resumes[0].Message).To(ContainSubstring("ConfigMap settings changed"))
		run.Resume(status.Pauses[0])
		run.Succeeds()
		Expect(witnessed()[4:]).To(Equal([]string{"train-2", "a", "b", "c"}))
	})
})

var _ = Describe("A fan-out", func() {
	It("over 2,000 items finishes in objects far below the limit of etcd", func() {
		run := start(`
steps:
- {name: list, run: seq 2000 > $REPRISE_OUTPUTS/items, outputs: [{name: items, type: lines}]}
- name: each
  forEach: {items: steps.list.outputs.items, parallelism: 8}
  with: {ITEM: item}
  run: echo $ITEM > $REPRISE_OUTPUTS/value
  outputs: [{name: value, type: number}]
- name: sum
  with: {VALUES: 'steps.each.keys.map(k, steps.each.items[k].outputs.value)'}
  run: echo $(( $(tr -d '[]' < $REPRISE_INPUTS/VALUES | tr , +) )) > $REPRISE_OUTPUTS/total`)
		run.Patience = 5 * time.Minute
		Expect(run.Succeeds().Steps[1].Attempts).To(BeEquivalentTo(2000))
		Expect(run.Output("sum", "total")).To(Equal("2001000"))
		Expect(run.LargestObject()).To(BeNumerically("<", 256<<10))
	})
})
