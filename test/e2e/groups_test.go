//go:build e2e

package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// labImage has busybox, and this machine's bash, git, jq, kubectl and programs for DNA sequences.
const labImage = "lab:local"

func loadLabImage() {
	GinkgoHelper()
	loadImage(labImage, `
		root=$(mktemp -d); trap 'rm -r "$root"' EXIT; chmod 755 "$root"; install -d -m 1777 "$root/tmp"`+withBusybox+`
		core=$(git --exec-path)
		tar -C / -c "${core#/}" | tar -C "$root" -x
		programs=$(type -P bash git jq kubectl seqtk minimap2 samtools)
		install -D -t "$root/usr/bin" $programs
		{ ldd $programs "$core/git-remote-http" 2> /dev/null || :; } | grep -o '/[^ ]* (' | tr -d ' (' | sort -u | xargs cp -L --parents -t "$root"
		cp -L --parents -t "$root" /lib/*/libgcc_s.so.1 # minimap2 loads it as a thread ends
		hack/cluster image `+labImage+` "$root"`)
}

// mapReads is a template that trims, aligns and counts the reads of each sample, and reports on all.
const mapReads = `
parameters: [{name: samples, type: json}, {name: folder}]
set: {defaults.pod.volumes.data.hostPath.path: inputs.folder}
defaults:
  image: ` + labImage + `
  volumeMounts: [{name: data, mountPath: /data, readOnly: true}]
steps:
- name: sample
  forEach: {items: inputs.samples, parallelism: 4}
  steps:
  - {name: trim, with: {ID: item}, run: 'gzip -dc "/data/$ID.fq.gz" | seqtk trimfq -b 5 -e 5 - > "$ID.fq"'}
  - {name: align, with: {ID: item}, run: 'minimap2 -a -x sr -t 1 /data/genome.fa "$ID.fq" | samtools sort -m 16M -o "$ID.bam"; rm "$ID.fq"'}
  - {name: count, with: {ID: item}, run: 'samtools view -c -F 4 "$ID.bam"', outputs: [{name: mapped, from: stdout, type: number}]}
  outputs: [{name: mapped, value: steps.count.outputs.mapped}]
- name: report
  with: {COUNTS: "steps.sample.keys.map(id, steps.sample.items[id].outputs.mapped)"}
  run: jq -c --argjson merged "$(samtools merge -o - *.bam | samtools view -c -F 4 -)" '[add, $merged]' "$REPRISE_INPUTS/COUNTS"
  outputs: [{name: mapped, from: stdout, type: json}]
outputs: [{name: mapped, value: steps.report.outputs.mapped}]`

// agentSteps has a scripted agent write a library for jq, a function for each line of the repository's TODO. The
// review refuses a pipeline without a comment, and the third task is one.
const agentSteps = `
steps:
- name: plan
  run: |
    jq -Rn '[inputs | split(" = ") | {name: .[0], body: .[1], want: .[2]}]' TODO
  outputs: [{name: tasks, from: stdout, type: json}]
- name: task
  forEach: {items: steps.plan.outputs.tasks, key: item.name, sequential: true}
  steps:
  - name: implement
    with: {NAME: item.name, BODY: item.body, COMMENT: "%s"}
    run: echo "def $NAME:$BODY;$COMMENT" >> lib.jq; git add lib.jq; git commit -qm "Add $NAME"
  - name: test
    with: {NAME: item.name, WANT: item.want}
    check: {fix: [implement]}
    run: test "$(jq -n -L . "include \"lib\"; 3 | $NAME")" = "$WANT"
  - name: review
    check: {}
    run: |
      added=$(git diff HEAD^ -- lib.jq | grep ^+def)
      if [[ $added == *'|'* && $added != *'#'* ]]; then reprise finding "a pipeline needs a comment: $added"; fi
- {name: push, effect: true, run: git push origin HEAD}`

var _ = Describe("Groups", func() {
	BeforeEach(loadLabImage)

	It("take 29 samples through three stages while one is paused, and a fork with 5 more runs only those and the report", func() {
		data := GinkgoT().TempDir()
		space.Sh(`cd ` + data + `; chmod 755 .
			awk 'BEGIN { print ">genome"; for (i = 0; i < 20000; i++) printf "%s", substr("ACGT", int(rand() * 4) + 1, 1); print "" }' > genome.fa
			for i in $(seq 35); do wgsim -S $i -N 200 -e 0 -r 0 -1 100 -2 100 genome.fa s$i.fq /dev/null; gzip s$i.fq; done > /dev/null 2>&1
			cp s7.fq.gz whole; truncate -s 1000 s7.fq.gz`)
		inputs := func(count int) string {
			samples := make([]string, count)
			for i := range samples {
				samples[i] = fmt.Sprint("s", i+1)
			}
			return fmt.Sprintf("template: map-reads\ninputs: {folder: %s, samples: %s}", data, rig.JSON(samples))
		}
		space.Apply(rig.Template(v1alpha1.TemplateKind, "map-reads", mapReads))
		run := space.Start(inputs(30))
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(pause.Step).To(Equal("sample[s7]/trim"), pause.Message)
		Expect(run.Get().Status.Steps[0].Items).To(Equal(&v1alpha1.ItemCounts{Total: 30, Done: 29, Failed: 1}))
		Expect(run.Starts()).To(HaveLen(29*3 + 1))

		space.Sh("cd " + data + "; mv whole s7.fq.gz")
		run.Resume(pause)
		Expect(run.Succeeds().Outputs["mapped"].Raw).To(MatchJSON("[6000, 6000]"))
		Expect(run.Starts()[29*3+1:]).To(Equal([]string{"sample[s7]/trim", "sample[s7]/align", "sample[s7]/count", "report"}))

		space.Apply(rig.Manifest("more", "parent: {name: run}\n"+inputs(35)))
		fork, expected := space.Run("more"), []string{"report"}
		for i := 31; i <= 35; i++ {
			for _, stage := range []string{"trim", "align", "count"} {
				expected = append(expected, fmt.Sprintf("sample[s%d]/%s", i, stage))
			}
		}
		Expect(fork.Succeeds().Outputs["mapped"].Raw).To(MatchJSON("[7000, 7000]"))
		var ran []string
		for _, attempt := range fork.State().Attempts {
			if attempt.Ancestor == "" {
				ran = append(ran, attempt.Task.String())
			}
		}
		Expect(ran).To(ConsistOf(expected))
	})

	It("let an agent work through its plan, and an edit in the middle of task 3 repeats nothing of tasks 1 and 2", func() {
		server := startForge()
		server.Sh(`printf '%s\n' 'twice = . * 2 = 6' 'square = . * . = 9' 'both = twice | square = 36' 'next = both + 1 = 37' > TODO
			git add TODO; git commit -qm plan; git push -q origin HEAD:main`)
		spec := func(comment string) string {
			return fmt.Sprintf("defaults: {image: %q}\ngit: {url: %q, branch: work, image: %q, secretRef: {name: %s}}"+agentSteps,
				labImage, server.URL, gitImage, forgeSecret, comment)
		}
		run := space.Start(spec("item.?comment.orValue('')"))
		pause := run.Await(HaveField("Phase", v1alpha1.PhasePaused)).Pauses[0]
		Expect(pause.Step).To(Equal("task[both]/review"), pause.Message)
		Expect(pause.Message).To(ContainSubstring("a pipeline needs a comment"))
		before := len(run.Starts())

		space.Start(spec("item.body.contains('|') ? ' # one after the other' : ''"))
		status := run.Await(HaveField("Plan.Requires", "adopt"))
		Expect(status.Plan.Run).NotTo(ContainElement(HaveField("Step", MatchRegexp(`twice|square`))))
		run.Patch(fmt.Sprintf("{resume: [{pause: %s, adopt: true}]}", status.Pauses[0].ID))
		run.Succeeds()
		Expect(run.Starts()[before:]).To(Equal([]string{
			"read of git", "task[both]/implement", "task[both]/test", "task[both]/review",
			"task[next]/implement", "task[next]/test", "task[next]/review", "push", "read of git",
		}))
		Expect(server.Sh("git log --format=%s -4 origin/work")).To(Equal("Add next\nAdd both\nAdd square\nAdd twice"))
	})
})

var _ = Describe("The catalog's create-object", func() {
	It("creates a Job with its service account, and awaits it", func() {
		loadLabImage()
		space.Sh(`kubectl apply -f config/catalog/create-object.yaml; kubectl create serviceaccount maker
			kubectl create role maker --verb create,get,list,watch --resource jobs
			kubectl create rolebinding maker --role maker --serviceaccount ` + space.Namespace + `:maker`)
		status := space.Start(`
template: create-object
inputs:
  image: ` + labImage + `
  serviceAccount: maker
  until: condition=Complete
  manifest: |
    apiVersion: batch/v1
    kind: Job
    metadata: {generateName: work-}
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: work, image: "busybox:1.35", command: ["true"]}]}}}`).Succeeds()
		Expect(string(status.Outputs["object"].Raw)).To(ContainSubstring(`"succeeded":1`))
	})
})
