package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func check(text string) protocol.Assignment {
	return protocol.Assignment{Script: text, Check: &protocol.Check{}, DiscardFiles: true}
}

// edited returns an assignment whose baseline is what one script leaves, and whose files are what another makes of that.
func (p *pod) edited(first, second string, assignment protocol.Assignment) protocol.Assignment {
	p.t.Helper()
	assignment.Baseline = *p.succeed(script(first)).Files
	assignment.Files = *p.succeed(protocol.Assignment{Files: assignment.Baseline, Script: second}).Files
	return assignment
}

func TestFindings(t *testing.T) {
	p := startPod(t, withEnv(protocol.SecretPrefix+"0=hunter2"))
	const reports = `
		reprise finding --id a --deferrable first try
		printf 'two\nlines\n' | reprise finding
		reprise finding hunter2 leaks --id hunter2 --location hunter2.go:1 --deferrable --fix hunter2
		reprise finding -- --no-id
		reprise finding --id a second try
	`
	for ending, outcome := range map[string]protocol.Outcome{"exit 0": protocol.Succeeded, "exit 1": protocol.Failed, "kill -9 $$": protocol.Failed} {
		report := p.run(check(reports + ending))
		equal(t, ending, report.Outcome, outcome)
		equal(t, ending, report.Findings, []protocol.Finding{
			{ID: "a", Message: "second try"},
			{Message: "two\nlines"},
			{ID: "***", Location: "***.go:1", Message: "*** leaks", Deferrable: true, Fix: "***"},
			{Message: "--no-id"},
		})
	}
	equal(t, "findings of the next attempt", p.succeed(check("true")).Findings, nil)

	report := p.run(script("reprise finding no"))
	equal(t, "exit code outside a check", report.ExitCode, 1)
	equal(t, "findings outside a check", report.Findings, nil)
	contains(t, report.LogTail, "only a check can report findings")
}

func TestFindingThatIsTurnedDownStillRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		script, cause string
		findings      int
	}{
		"space":     {"reprise finding --id 'a b' text", "without spaces or commas", 1},
		"comma":     {"reprise finding --id a,b text", "without spaces or commas", 1},
		"long id":   {"reprise finding --id $(printf %0129d 0) text", "1 to 128", 1},
		"stdin":     {"yes | reprise finding", "at most 64 KiB", 1},
		"arguments": {`x=$(printf %0100000d 0 | tr 0 '<'); reprise finding --location $x --fix $x $x $x $x`, "at most 64 KiB", 1},
		"many":      {"for i in $(seq 501); do reprise finding --deferrable $i; done", "at most 500 findings", 500},
		"together":  {"for i in 1 2 3 4 5; do printf %065536d 0 | reprise finding --deferrable; done", "256 KiB together", 4},
	} {
		t.Run(name, func(t *testing.T) {
			report := startPod(t).succeed(check("{ " + c.script + "; } || echo exit $?"))
			contains(t, report.LogTail, c.cause)
			contains(t, report.LogTail, "exit 1\n")
			if len(report.Findings) != c.findings {
				t.Fatalf("got %d findings, want %d", len(report.Findings), c.findings)
			}
			last := report.Findings[c.findings-1]
			equal(t, "id", last.ID, "reprise/unrecorded")
			equal(t, "deferrable", last.Deferrable, false)
			contains(t, last.Message, c.cause)
		})
	}
}

func TestContextOfAFixRound(t *testing.T) {
	p := startPod(t)
	assignment := p.edited("echo '*.o' > .gitignore; touch gone same", `rm gone; mkdir src; touch same x.o 'src/"new"'`, script(`cat "$REPRISE_CONTEXT"`))
	assignment.Context = protocol.Context{Round: 2, Findings: []protocol.OpenFinding{
		{Finding: protocol.Finding{ID: "a", Message: "wrong"}, Check: "review", Reports: 2, Latest: true},
	}}
	var got struct {
		protocol.Context
		Changed []string
	}
	must(t, json.Unmarshal([]byte(p.succeed(assignment).LogTail), &got))
	equal(t, "context", got.Context, assignment.Context)
	equal(t, "changed", got.Changed, []string{"gone", `src/"new"`})

	assignment.Check = &protocol.Check{Paths: []string{"*.o"}}
	must(t, json.Unmarshal([]byte(p.succeed(assignment).LogTail), &got))
	equal(t, "changed within paths", got.Changed, []string{"x.o"})

	assignment.Baseline = content.RefOf([]byte("never stored"))
	equal(t, "outcome without the baseline", p.run(assignment).Outcome, protocol.Unprepared)
}

func TestBaseline(t *testing.T) {
	p := startPod(t)
	look := script("ls -A ..")
	fresh := p.succeed(look).LogTail
	assignment := p.edited("echo old > file", "echo new > file", script(`
		reprise baseline > "$TMPDIR/other" & dir=$(reprise baseline); wait $!
		test "$dir" = "$(cat "$TMPDIR/other")"
		diff -ru "$dir" . | tail -n 2 || true
		echo scribble > "$dir/file"; chmod 500 "$dir"; cat "$(reprise baseline)/file"`))
	for range 2 {
		report := p.succeed(assignment)
		equal(t, "log", report.LogTail, "-old\n+new\nscribble\n")
		equal(t, "files", report.Files, &assignment.Files)
	}
	equal(t, "the view after it", p.succeed(look).LogTail, fresh)
	equal(t, "an empty baseline", p.succeed(script(`ls -A "$(reprise baseline)"`)).LogTail, "")
}

func TestPodIsGivenUpWithABaselineUnderWay(t *testing.T) {
	p := startPod(t)
	p.assign(p.edited("echo old > file", "echo new > file", check("echo began"+gate("away")+"reprise baseline &"+gate("asked"))))
	p.awaitConsole("began")
	p.answerWith(protocol.RouteGetBlob, http.StatusServiceUnavailable)
	p.write("away", "")
	receive(t, p.refusals)
	p.write("asked", "")
	equal(t, "outcome", p.report().Outcome, protocol.Succeeded)
	equal(t, "leaving", p.held.Leaving, true)
}

func TestCoverage(t *testing.T) {
	p := startPod(t)
	assignment := p.edited("touch same 1", "rm 1; touch $(seq 2 7) other", check(""))
	assignment.Check = &protocol.Check{Paths: []string{"[0-9]", "same"}, Coverage: true}
	const leavesOut = `output "coverage" leaves out `
	for text, want := range map[string]struct {
		outcome protocol.Outcome
		message string
	}{
		"seq 9":                      {protocol.Succeeded, ""},
		`printf './%s\r\n' $(seq 7)`: {protocol.Succeeded, ""},
		"seq 2 7":                    {protocol.BadOutputs, leavesOut + `1 of the changed paths: "1"`},
		"exit 0; :":                  {protocol.BadOutputs, leavesOut + `7 of the changed paths: "1", "2", "3", "4", "5" and 2 more`},
		"reprise finding wrong":      {protocol.Succeeded, ""},
		"exit 3":                     {protocol.Failed, "exit code 3"},
	} {
		assignment.Script = text + ` > "$REPRISE_OUTPUTS/coverage"`
		report := p.run(assignment)
		equal(t, text, report.Outcome, want.outcome)
		equal(t, text, report.Message, want.message)
	}

	assignment = p.edited("true", `touch "$(printf 'a\nb')"`, check(`find . > "$REPRISE_OUTPUTS/coverage"`))
	assignment.Check.Coverage = true
	p.succeed(assignment)
}

func TestMustChange(t *testing.T) {
	p := startPod(t)
	assignment := p.edited("mkdir src; touch README src/a", "echo earlier > src/a", protocol.Assignment{MustChange: []string{"src/", "README", "*.md"}})

	assignment.Script = "touch README; echo kept > other"
	report := p.run(assignment)
	equal(t, "outcome", report.Outcome, protocol.BadOutputs)
	equal(t, "untouched", report.Untouched, []string{"README", "*.md"})
	equal(t, "message", report.Message, `mustChange is not met: no changed path matches "README", "*.md"`)
	equal(t, "a saved file", p.files(report.Files)["other"], "kept\n")

	assignment.Script = "exit 1"
	equal(t, "untouched after a failure", p.run(assignment).Untouched, nil)
	assignment.Script = "rm README; touch new.md"
	equal(t, "untouched after a success", p.succeed(assignment).Untouched, nil)
}

func TestCheckLeavesOnlyItsOutputs(t *testing.T) {
	p := startPod(t)
	files := *p.succeed(script("echo one > file")).Files
	for _, code := range []int{0, 1, 139} {
		assignment := check(fmt.Sprintf(`cp -p file was; echo two > file; touch -r was file; reprise save
			echo seen > "$REPRISE_OUTPUTS/report"; exit %d`, code))
		assignment.Files, assignment.Baseline = files, files
		report := p.run(assignment)
		equal(t, "output", p.text(report.Outputs["report"]), "seen")
		equal(t, "trees", []*content.Ref{report.Files, report.SavePoint}, []*content.Ref{nil, nil})

		next := p.succeed(protocol.Assignment{Files: files, Script: "ls; cat file"})
		equal(t, "the view after it", strings.Fields(next.LogTail), []string{"file", "one"})
	}
}
