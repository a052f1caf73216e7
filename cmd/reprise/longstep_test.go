package main

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func longStep(text string, settings protocol.LongStep) protocol.Assignment {
	return protocol.Assignment{Script: text, LongStep: settings}
}

func TestKeepHome(t *testing.T) {
	p := startPod(t)
	settings := protocol.LongStep{KeepHome: []string{".agent", ".agent.json", ".config/deep/tool", "absent"}}
	first := p.succeed(longStep(`cd; mkdir -p -m 700 .agent .config/deep/tool
		echo turn > .agent/session; echo old > .agent/old; echo settings > .agent.json; echo deep > .config/deep/tool/f; echo no > .config/deep/other; echo no > other`, settings))
	equal(t, "workspace", p.files(first.Files), map[string]string{})
	equal(t, "a kept file", p.files(new(first.Home[".agent.json"])), map[string]string{".agent.json": "settings\n"})
	equal(t, "a step that lists nothing", p.text(p.succeed(script("ls -A ~")).Log), "")

	settings.Home = first.Home
	const show = `cd; find . -type f | sort | xargs grep .; ls -ld .agent | cut -c1-10; ls -A | xargs`
	second := p.succeed(longStep(show+"; rm .agent/old .agent.json", settings))
	equal(t, "home", p.text(second.Log),
		"./.agent.json:settings\n./.agent/old:old\n./.agent/session:turn\n./.config/deep/tool/f:deep\ndrwx------\n.agent .agent.json .config\n")
	equal(t, "an untouched path", second.Home[".config/deep/tool"], first.Home[".config/deep/tool"])

	settings.Home = second.Home
	equal(t, "after deletions", p.text(p.succeed(longStep(show, settings)).Log), "./.agent/session:turn\n./.config/deep/tool/f:deep\ndrwx------\n.agent .config\n")
}

func TestKeepHomeLeavesTheHostsHomeAlone(t *testing.T) {
	p := startPod(t)
	assignment := longStep("true", protocol.LongStep{KeepHome: []string{"token"}})
	assignment.Env = []string{"HOME=" + p.outside}
	report := p.run(assignment)
	equal(t, "outcome", report.Outcome, protocol.Unprepared)
	contains(t, report.Message, "take HOME out of env")
}

func TestHomeOverItsLimitFailsTheStep(t *testing.T) {
	p := startPod(t)
	assignment := longStep("echo kept > file; seq 1000 > ~/big", protocol.LongStep{KeepHome: []string{"big"}})
	assignment.SizeLimit = 100
	report := p.run(assignment)
	equal(t, "outcome", report.Outcome, protocol.Unsaved)
	contains(t, report.Message, "~/big of keepHome")
	equal(t, "files", p.files(report.Files), map[string]string{"file": "kept\n"})
}

func TestPeriodicSave(t *testing.T) {
	p := startPod(t)
	p.assign(longStep("mkdir .git; touch .git/index.lock yarn.lock; echo edit > file; echo turn > ~/s"+gate("saved")+"rm -r .git yarn.lock; echo last > file; echo last > ~/s; echo waiting; "+idle,
		protocol.LongStep{KeepHome: []string{"s"}, SaveEvery: 10 * time.Millisecond}))
	eventually(t, func() bool {
		progress := receive(t, p.progress)
		equal(t, "save point", progress.SavePoint, nil)
		files, err := treetest.Files(t.Context(), &p.blobs, *progress.Periodic.Files)
		must(t, err)
		return p.files(new(progress.Periodic.Home["s"]))["s"] == "turn\n" && maps.Equal(files, map[string]string{"file": "edit\n", "yarn.lock": ""})
	})
	p.write("saved", "")
	p.awaitConsole("waiting")
	p.terminate()
	report := p.report()
	equal(t, "outcome", report.Outcome, protocol.Interrupted)
	equal(t, "files", p.files(report.Files), map[string]string{"file": "last\n"})
	equal(t, "home", p.files(new(report.Home["s"])), map[string]string{"s": "last\n"})
}

func TestFailedPeriodicSaveIsToldAndStopsNothing(t *testing.T) {
	p := startPod(t)
	assignment := longStep("seq 1000 > big"+gate("told")+"rm big", protocol.LongStep{SaveEvery: 10 * time.Millisecond})
	assignment.SizeLimit = 100
	p.assign(assignment)
	contains(t, receive(t, p.logParts), "[reprise: saveEvery: the files could not be saved")
	p.write("told", "")
	report := p.report()
	equal(t, "outcome", report.Outcome, protocol.Succeeded)
	equal(t, "remarks", strings.Count(p.text(report.Log), "saveEvery"), 1)
}

func TestUsageFromTheLog(t *testing.T) {
	p := startPod(t)
	report := p.run(longStep(`
		echo 'cost $0.10 and cost $0.20.'; printf 'cost $0'; sleep 0.05; echo .4 >&2
		printf 'total 1,000\rtotal 1,500\ntotal 20\n'; echo 'cost $1.2.3 cost $4.5.6'; reprise usage usd=1
		head -c 3000000 /dev/zero | tr '\0' x; printf ' cost $2'; exit 1`,
		protocol.LongStep{Usage: []protocol.UsageRule{
			{Meter: "usd", Match: `cost \$([0-9.]+)`}, {Meter: "tokens", Match: `^(total) (?P<amount>\S+)`, Cumulative: true}, {Meter: "calls", Match: "cost"},
		}}))
	equal(t, "usage", report.Usage, map[string]float64{"usd": 3.7, "tokens": 1520, "calls": 6})
	equal(t, "remarks", strings.Count(p.text(report.Log), `[reprise: usage of usd was not counted: "1.2.3" is not a number]`), 1)
}

func TestStepBudget(t *testing.T) {
	p := startPod(t)
	settings := protocol.LongStep{Allowance: map[string]float64{"usd": 1}, Usage: []protocol.UsageRule{{Meter: "usd", Match: `cost (\S+)`}}}
	for text, spent := range map[string]float64{
		"while :; do reprise usage usd=0.1; done":                                                 1,
		"trap 'reprise usage usd=1; exit' TERM; echo cost 1.5; while :; do sleep 0.01 || :; done": 2.5,
		"printf 'cost 40'": 40,
	} {
		report := p.run(longStep("echo kept > file; "+text, settings))
		equal(t, text, []any{report.Outcome, report.Usage["usd"], p.files(report.Files)["file"]}, []any{protocol.OverBudget, spent, "kept\n"})
	}
	p.succeed(longStep("echo cost 0.99", settings))

	report := p.run(longStep(idle, protocol.LongStep{Allowance: map[string]float64{protocol.TimeMeter: 0.05}}))
	equal(t, "ending", []any{report.Outcome, report.Message}, []any{protocol.OverBudget, "it reached its budget of time"})
}
