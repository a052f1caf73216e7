package trigger

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

const (
	anyRun = "run: {template: ci}"
	hourly = "schedule: {cron: '@hourly'}\n"
)

func webhook(sender, more string) string {
	return "webhook: {sender: " + sender + ", secretRef: {name: a}, " + more + "}\n"
}

func objectOf(t testing.TB, spec string) *v1alpha1.RunTrigger {
	t.Helper()
	object := &v1alpha1.RunTrigger{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "ci"}}
	if err := yaml.Unmarshal([]byte(spec), &object.Spec); err != nil {
		t.Fatal(err)
	}
	return object
}

func mustCompile(t testing.TB, spec string) *Trigger {
	t.Helper()
	compiled, problems := Compile(objectOf(t, spec))
	if problems != nil {
		t.Fatal(problems)
	}
	return compiled
}

func TestProblems(t *testing.T) {
	for spec, want := range map[string]string{
		"schedule: {cron: '* * * *'}\n" + anyRun:                  "spec.schedule.cron: \"* * * *\": expected exactly 5 fields",
		"schedule: {cron: '0 0 30 2 *'}\n" + anyRun:               "a date that does not exist",
		"schedule: {cron: '@every 5m'}\n" + anyRun:                "write five fields",
		"schedule: {cron: 'CRON_TZ=UTC @daily'}\n" + anyRun:       "write the time zone in timeZone",
		"schedule: {cron: '@daily', timeZone: Berlin}\n" + anyRun: `"Berlin" is not a time zone`,
		"schedule: {cron: '@daily', timeZone: Local}\n" + anyRun:  `"Local" is not a time zone`,
		"schedule: {cron: '@daily', deadline: 0s}\n" + anyRun:     "at least 10s",
		hourly + "when: event.branch == 'main'\n" + anyRun:        `event has no "branch", only id, time, type`,
		hourly + "when: '1 + 1'\n" + anyRun:                       "does not give true or false",
		hourly + "with: {a: inputs.b}\n" + anyRun:                 "can read only event",
		hourly + "with: {a: main}\n" + anyRun:                     "spec.with.a: \"main\": undeclared reference",
		hourly + "with: {a: event.id}\nrun: {inputs: {a: 1}}":     "run.inputs has this name too",
		hourly + "run: {}": "spec.run: it must be the spec of a WorkflowRun",
		hourly + "run: {template: a, resume: [{pause: a, by: kim}]}":  "spec.run.resume: this field is for a run that exists",
		hourly + "run: {template: a, clean: true}":                    "use keep or ttlAfterFinished",
		hourly + "overlap: Replace\nrun: {template: a, supersede: a}": "overlap: Replace sets this field",
		webhook("HMAC", "allowForks: true") + anyRun:                  "are for GitHub and GitLab",
		webhook("GitHub", "signatureHeader: A") + anyRun:              "are for the sender HMAC",
	} {
		if _, problems := Compile(objectOf(t, spec)); !strings.Contains(problems.String(), want) {
			t.Errorf("%s\ngot %q, want %q", spec, problems, want)
		}
	}
}

func TestDecide(t *testing.T) {
	push, fork := Event{Type: TypePush, Branch: "main", Body: strings.Repeat("x", MaxValuesSize)}, Event{Type: TypePullRequest, Fork: true}
	for _, c := range []struct {
		spec  string
		event Event
		want  string
	}{
		{webhook("GitHub", ""), push, "Created"},
		{webhook("GitHub", ""), Event{Type: TypeDelete}, "Ignored: its type, delete, is not in webhook.events"},
		{webhook("GitHub", "events: [delete]"), Event{Type: TypeDelete}, "Created"},
		{webhook("GitHub", "events: [delete]"), push, "Ignored: its type, push,"},
		{webhook("GitHub", "events: [other]"), Event{Type: TypePing}, "Ignored: only tests the webhook"},
		{webhook("GitHub", "") + "when: 'true'\n", fork, "Ignored: webhook.allowForks is not set"},
		{webhook("GitHub", "events: [other]"), Event{Type: TypeOther, Fork: true}, "Ignored: webhook.allowForks is not set"},
		{webhook("GitHub", "allowForks: true"), fork, "Created"},
		{webhook("GitHub", "") + "suspend: true\n", push, "Ignored: suspended"},
		{webhook("GitHub", "") + "when: event.branch == 'dev'\n", push, "Ignored: spec.when is false"},
		{webhook("GitHub", "") + "when: event.branch\n", push, `Failed: spec.when gives "main"`},
		{webhook("GitHub", "") + "with: {all: event.body}\n", push, "Failed: more than 256 KiB"},
		{hourly + "when: event.type == 'tick'\n", Tick(time.Now()), "Created"},
	} {
		run, got := mustCompile(t, c.spec+anyRun).Decide(c.event)
		outcome, message, _ := strings.Cut(c.want, ": ")
		if string(got.Outcome) != outcome || !strings.Contains(got.Message, message) || (run != nil) != (outcome == "Created") {
			t.Errorf("%sgot %+v, want %s", c.spec, got, c.want)
		}
	}
}

func TestATickHasItsLocalTimeAndIsNamedInUTC(t *testing.T) {
	run, _ := mustCompile(t, "schedule: {cron: '@daily', timeZone: Europe/Berlin}\nwith: {at: event.time}\n"+anyRun).Decide(Tick(at("2027-01-03T23:00Z")))
	if got := run.GetName() + " " + string(expr.Encode(run.Object["spec"])); got != `ci-20270103-2300 {"inputs":{"at":"2027-01-04T00:00:00+01:00"},"template":"ci"}` {
		t.Error(got)
	}
}

func TestAManualRunLacksTheValuesOfADelivery(t *testing.T) {
	compiled := mustCompile(t, webhook("GitHub", "")+"suspend: true\nwhen: 'false'\nwith: {why: event.type, commit: event.commit, all: event}\n"+anyRun)
	run, leftOut, err := compiled.Manual("abc", time.Now())
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(run.Object["spec"], leftOut); got != "map[inputs:map[why:manual] template:ci] [all commit]" {
		t.Error(got)
	}
}

func TestABranchThatLooksLikeAnExpressionIsAName(t *testing.T) {
	for _, branch := range []string{"item", "steps.fix", "{{x}}", "$(params.x)"} {
		var spec v1alpha1.WorkflowRunSpec
		text := fmt.Sprintf("{inputs: {branch: %q}, git: {url: 'https://git.example/a'}, set: {git.branch: inputs.branch}, steps: [{name: a, image: a, run: a}]}", branch)
		if err := yaml.Unmarshal([]byte(text), &spec); err != nil {
			t.Fatal(err)
		}
		if _, problems := graph.Admit(&spec, nil, graph.Environment{}); problems != nil {
			t.Errorf("%s: %s", branch, problems)
		}
	}
}

func TestSurplus(t *testing.T) {
	var runs Runs
	add := func(name string, phase v1alpha1.Phase) *v1alpha1.WorkflowRun {
		runs = append(runs, v1alpha1.WorkflowRun{
			ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: metav1.Unix(int64(len(runs)), 0)}, Status: v1alpha1.WorkflowRunStatus{Phase: phase},
		})
		return &runs[len(runs)-1]
	}
	add("paused", v1alpha1.PhasePaused)
	add("edited", v1alpha1.PhaseSucceeded).Generation++
	add("telling", v1alpha1.PhaseAbandoned).Status.Hooks = []v1alpha1.HookStatus{{Pending: 1}}
	add("old", v1alpha1.PhaseSucceeded)
	add("cancelled", v1alpha1.PhaseAbandoned)
	add("new", v1alpha1.PhaseSucceeded)
	add("running", v1alpha1.PhaseRunning)
	var names []string
	for _, run := range runs.Surplus(&v1alpha1.Keep{Succeeded: new(int32(1)), Abandoned: new(int32(0))}) {
		names = append(names, run.Name)
	}
	if !slices.Equal(names, []string{"old", "cancelled"}) || len(runs.Surplus(nil)) > 0 {
		t.Errorf("got %q, and by default %d", names, len(runs.Surplus(nil)))
	}
}
