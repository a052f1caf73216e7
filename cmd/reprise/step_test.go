package main

import (
	"strings"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestPause(t *testing.T) {
	p := startPod(t)
	report := p.run(script("echo kept > file\nreprise pause --until 2030-01-02T04:04:05+01:00 out of quota\ntouch never"))
	equal(t, "exit code", report.ExitCode, 75)
	equal(t, "request", report.Pause, &protocol.PauseRequest{
		Message: "out of quota", Until: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC),
	})
	equal(t, "files", p.files(report.Files), map[string]string{"file": "kept\n"})

	equal(t, "request after exit 0", p.succeed(script("reprise pause || true")).Pause, &protocol.PauseRequest{})
	equal(t, "termination log", p.read("termination-log"), "")
	equal(t, "request of the next attempt", p.succeed(script("true")).Pause, nil)
}

func TestParsePause(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for line, want := range map[string]protocol.PauseRequest{
		"--for 90s":            {Until: now.Add(90 * time.Second)},
		"--for=1w1.5d30m busy": {Until: now.Add(204*time.Hour + 30*time.Minute), Message: "busy"},
		"--until 1893459600":   {Until: now.Add(time.Hour)},
		"very busy --for 1h":   {Until: now.Add(time.Hour), Message: "very busy"},
		"-- -1 left --for 1h":  {Message: "-1 left --for 1h"},
	} {
		got, err := parsePause(strings.Fields(line), now)
		must(t, err)
		equal(t, line, got, want)
	}
}

func TestUsageAndNotes(t *testing.T) {
	p := startPod(t)
	p.assign(script("reprise usage usd=0.1 tokens=7" + gate("seen") + `
		reprise usage usd 0.2; reprise note two words; printf 'from\nstdin\n' | reprise note`))
	first := receive(t, p.progress)
	equal(t, "first totals", first.Usage, map[string]float64{"usd": 0.1, "tokens": 7})
	p.write("seen", "")

	report := p.report()
	equal(t, "totals", report.Usage, map[string]float64{"usd": 0.3, "tokens": 7})
	equal(t, "notes", report.Notes, []string{"two words", "from\nstdin"})
	equal(t, "the serial grew", report.Serial > first.Serial, true)
}

func TestLimitsOnWhatAStepDeclares(t *testing.T) {
	for text, want := range map[string]string{
		"reprise usage $(seq -f m%g=1 33)":             "at most 32 meters",
		"reprise usage a=1e308 a=1e308":                "too large",
		"seq 2000 | reprise note":                      "at most 4096 bytes",
		"for i in $(seq 51); do reprise note $i; done": "at most 50 notes",
	} {
		t.Run(want, func(t *testing.T) {
			report := startPod(t).run(script(text))
			equal(t, "exit code", report.ExitCode, 1)
			equal(t, "totals", len(report.Usage), 0)
			contains(t, report.LogTail, want)
		})
	}
}

func TestSaveReturnsOnceJournalled(t *testing.T) {
	p := startPod(t)
	p.answerWith(protocol.RouteProgress, 503)
	p.assign(script("echo early > file; reprise save; echo yes > $OUTSIDE/returned; echo late > file; exit 1"))
	receive(t, p.refusals)
	receive(t, p.refusals)
	equal(t, "the step went on", p.read("returned"), "")
	p.answerWith(protocol.RouteProgress, 0)

	journalled := receive(t, p.progress).SavePoint
	report := p.report()
	equal(t, "save point", report.SavePoint, journalled)
	equal(t, "its files", p.files(report.SavePoint), map[string]string{"file": "early\n"})
	equal(t, "last files", p.files(report.Files), map[string]string{"file": "late\n"})
}
