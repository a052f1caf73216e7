//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/test/rig"
)

// ported is what a sample must produce, as worked out from the example of Argo Workflows or Tekton that it follows.
type ported struct {
	// abandoned is set if the original fails.
	abandoned bool
	// logs holds every task that runs, with what its attempts print. For a sample that tosses a coin,
	// logsAfter works them out from the tosses.
	logs      logs
	logsAfter func(seen logs) logs
	// order holds lists of tasks, each of which must end before the next begins.
	order [][]string
	// outputs is the run's outputs as JSON.
	outputs string
	// also checks what is special to the sample.
	also func(*rig.Run)
}

type logs map[string]string

var portedSamples = map[string]ported{
	"dag-nested": {
		logs: logs{
			"a/a": "AA", "a/b": "AB", "a/c": "AC", "a/d": "AD", "b/a": "BA", "b/b": "BB", "b/c": "BC", "b/d": "BD",
			"c/a": "CA", "c/b": "CB", "c/c": "CC", "c/d": "CD", "d/a": "DA", "d/b": "DB", "d/c": "DC", "d/d": "DD",
		},
		order: [][]string{
			{"a/a", "a/b", "a/d", "b/a", "b/b", "b/d", "d/a", "d/b", "d/d"},
			{"a/a", "a/c", "a/d", "c/a", "c/c", "c/d", "d/a", "d/c", "d/d"},
		},
	},
	"workflow-template": {
		logs: logs{
			"first/echo": "hello1", "right/echo": "hello2b",
			"left/first/echo": "inner-hello1", "left/left/echo": "inner-hello2a", "left/right/echo": "inner-hello2b",
		},
		order: [][]string{{"first/echo", "left/first/echo", "left/left/echo"}, {"first/echo", "right/echo"}},
	},
	"loops-param-result": {logs: logs{"list": "[20,21,22,23,24,25,26,27,28,29,30]"}.items("each", "%d", 20, 30)},
	"loops-sequence": {
		logs:  logs{}.items("count", "%d", 0, 4).items("from", "%d", 200, 202).items("down", "%d", 0, 5).items("format", "testuser%02X", 0, 4),
		order: [][]string{{"down[5]", "down[4]", "down[0]"}},
	},
	"coinflip-recursive": {logsAfter: func(seen logs) logs {
		tosses := len(seen) - 1
		want := logs{"heads": "it was heads", fmt.Sprintf("toss[%d]/coin", tosses): "heads"}
		for pass := 1; pass < tosses; pass++ {
			want[fmt.Sprintf("toss[%d]/coin", pass)] = "tails"
		}
		return want
	}},
	"parameter-aggregation": {
		logs:    logs{"classify[1]": "", "classify[2]": "", "classify[3]": "", "classify[4]": "", "halve[2]": "1", "halve[4]": "2"},
		outputs: `{"numbers": [1, 2, 3, 4], "parities": ["odd", "even", "odd", "even"], "halves": [1, 2]}`,
	},
	"conditionals-complex": {logsAfter: func(seen logs) logs {
		first, second := seen["first"], seen["second"]
		want := logs{"first": first, first: "it was " + first, "second": second, "like-" + second: "it was " + second}
		if second == "tails" {
			want["either"] = "it ended on tails"
		}
		return want
	}},
	"exit-handlers": {
		abandoned: true,
		logs:      logs{"work": "failing", "exit/notify": "exit-handlers abandoned, work Failed with 1", "exit/cry": "boohoo"},
	},
	"dag-continue-on-fail": {
		abandoned: true,
		logs:      logs{"a": "hello", "b": "failing", "c": "hello", "d": "hello", "e": "failing", "f": "hello"},
		order:     [][]string{{"a", "b", "d"}, {"a", "c", "d"}},
	},
	"exit-code-output-variable": {logs: logs{"fail": "", "report": "it exited with 123"}},
	"retry-backoff": {logs: logs{"flaky": "attempt 1\nattempt 2\nattempt 3"}, also: func(run *rig.Run) {
		attempts := run.State().Step("flaky").Attempts
		Expect(attempts[1].StartedAt).To(BeTemporally(">=", attempts[0].EndedAt.Add(time.Second)))
		Expect(attempts[2].StartedAt).To(BeTemporally(">=", attempts[1].EndedAt.Add(2*time.Second)))
	}},
	"timeouts-step": {abandoned: true, logs: logs{"sleep": "123"}, also: func(run *rig.Run) {
		Expect(rig.Message(run.Get().Status)).To(ContainSubstring("10s"))
	}},
	"timeouts-workflow": {abandoned: true, also: func(run *rig.Run) {
		object := run.Get()
		Expect(object.Status.Reason).To(Equal(v1alpha1.ReasonCancelled))
		Expect(rig.Message(object.Status)).To(ContainSubstring("deadline"))
		Expect(object.Status.FinishedAt.Time).To(BeTemporally(">=", object.CreationTimestamp.Add(30*time.Second)))
		Expect(run.Starts()).NotTo(ContainElement("nowhere"))
	}},
	"suspend-template": {logs: logs{"build": "built", "release": "released"}, also: func(run *rig.Run) {
		Expect(run.Get().Status.Steps[1:3]).To(HaveExactElements(HaveField("Result", v1alpha1.OriginAnswered), HaveField("Result", v1alpha1.OriginExpired)))
	}},
	"sidecar-nginx":  {logs: logs{"fetch": "welcome"}},
	"init-container": {logs: logs{"main": "hello\nbye"}},
	"pod-spec-patch": {logs: logs{"limited": "100"}},

	"pipelinerun-results": {logs: logs{"two/sum": "12", "three/sum": "22"}, outputs: `{"sum": 22, "partial": 12, "both": "22-12"}`},
	"pipelinerun-with-matrix": {logs: logs{
		"browse[browser=chrome,platform=linux]":  "linux and chrome",
		"browse[browser=firefox,platform=linux]": "linux and firefox",
		"retried[version=1]":                     "attempt 1\nattempt 2",
	}},
	"pipeline-object-param-and-result":  {logs: logs{"describe": "", "show": "example.com sha123"}},
	"array-default":                     {logs: logs{"echo": "foo bar foo-default bar-default baz"}},
	"pipelinerun-task-execution-status": {logs: logs{"greet": "hello", "finally/each": "Succeeded Skipped", "finally/all": "succeeded"}},
	"ignore-step-error":                 {logs: logs{"write": "", "read": "123"}},
	"steptemplate-env-merge":            {logs: logs{"add": "original foo", "override": "override", "keep": "original"}},
	"workingdir":                        {logs: logs{"inside": "src", "outside": "/a/path/too/far"}},
	"sidecar-ready":                     {logs: logs{"read": "ready"}},
	"configmap":                         {logs: logs{"read": "green green"}},
	"entrypoint-resolution":             {logs: logs{"default": "", "args": "hello", "script": "hello", "command": "hello"}},
}

var _ = Describe("The samples ported from Argo Workflows and Tekton", func() {
	It("give the results of their originals", func() {
		names := applyPortedSamples()
		Expect(portedSamples).To(HaveLen(len(names)))
		suspended := space.Run("suspend-template")
		approval := suspended.Pauses(v1alpha1.ReasonDecisionRequired)
		Expect(suspended.Starts()).To(Equal([]string{"build"}))
		suspended.Resume(approval)

		var failures []string
		for _, name := range names {
			Expect(portedSamples).To(HaveKey(name), "every sample needs a test")
			if err := InterceptGomegaFailure(func() { portedSamples[name].check(space.Run(name)) }); err != nil {
				failures = append(failures, name+": "+err.Error())
			}
		}
		if len(failures) > 0 {
			Fail(strings.Join(failures, "\n\n"))
		}
	})
})

// applyPortedSamples starts all the samples, and returns their names. No image can be pulled, so
// bash:5 becomes one in a local registry whose entrypoint is also a shell.
func applyPortedSamples() (names []string) {
	shell := startRegistry().push("shell:1", v1.Config{Entrypoint: []string{"/bin/sh"}, Env: []string{"PATH=/bin"}}, withBusybox)
	local := fmt.Sprintf(`image: %q, pod: {imagePullSecrets: [{name: %s}], %s}`, shell, pullSecret, reachRegistry)
	files, err := filepath.Glob(filepath.Join(rig.Root(), "config", "samples", "from-*", "*.yaml"))
	Expect(err).NotTo(HaveOccurred())
	var manifests []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		Expect(err).NotTo(HaveOccurred())
		manifests = append(manifests, strings.ReplaceAll(string(text), `image: "bash:5"`, local))
		names = append(names, strings.TrimSuffix(filepath.Base(file), ".yaml"))
	}
	space.Apply(strings.Join(manifests, "---\n"))
	return names
}

func (p ported) check(run *rig.Run) {
	phase := v1alpha1.PhaseSucceeded
	if p.abandoned {
		phase = v1alpha1.PhaseAbandoned
	}
	ended := SatisfyAll(HaveField("Phase", BeElementOf(v1alpha1.PhaseSucceeded, v1alpha1.PhaseAbandoned)),
		HaveField("Hooks", Not(ContainElement(HaveField("Delivered", BeZero())))))
	stuck := Satisfy(func(status v1alpha1.WorkflowRunStatus) bool {
		return !p.abandoned && status.Phase == v1alpha1.PhasePaused && status.Reason != v1alpha1.ReasonDecisionRequired
	})
	status := run.Await(SatisfyAny(ended, stuck))
	Expect(status.Phase).To(Equal(phase), rig.Message(status))

	attempts := attemptsByTask(run)
	if p.logsAfter != nil {
		p.logs = p.logsAfter(printed(run, attempts))
	}
	if p.logs != nil {
		Expect(printed(run, attempts)).To(Equal(p.logs))
	}
	for _, tasks := range p.order {
		for i, task := range tasks[1:] {
			Expect(attempts[task][0].StartedAt).To(BeTemporally(">=", attempts[tasks[i]][0].EndedAt), "%s follows %s", task, tasks[i])
		}
	}
	if p.outputs != "" {
		Expect(rig.JSON(status.Outputs)).To(MatchJSON(p.outputs))
	}
	if p.also != nil {
		p.also(run)
	}
}

// hookEvent is the part of a hook step's path that differs from run to run.
var hookEvent = regexp.MustCompile(`^(exit|finally)\[\d+\]`)

func attemptsByTask(run *rig.Run) map[string][]*record.Attempt {
	tasks := map[string][]*record.Attempt{}
	for _, attempt := range run.State().Attempts {
		task := hookEvent.ReplaceAllString(attempt.Task.String(), "$1")
		tasks[task] = append(tasks[task], attempt)
	}
	for _, attempts := range tasks {
		slices.SortFunc(attempts, func(a, b *record.Attempt) int { return a.Number - b.Number })
	}
	return tasks
}

func printed(run *rig.Run, tasks map[string][]*record.Attempt) logs {
	seen := logs{}
	for task, attempts := range tasks {
		var text strings.Builder
		for _, attempt := range attempts {
			Expect(attempt.End).NotTo(BeNil(), attempt.Title())
			text.WriteString(run.Text(attempt.End.Log))
		}
		seen[task] = strings.TrimSpace(text.String())
	}
	return seen
}

// items adds the items first to last of a fan-out, each of which prints its number in this format.
func (l logs) items(step, format string, first, last int) logs {
	for i := first; i <= last; i++ {
		l[fmt.Sprintf("%s[%d]", step, i)] = fmt.Sprintf(format, i)
	}
	return l
}
