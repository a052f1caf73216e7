package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestEnvironment(t *testing.T) {
	p := startPod(t, withEnv("HOME=/", "KEPT=image", "SET=image", protocol.SecretPrefix+"0=hunter2"))
	report := p.succeed(protocol.Assignment{
		Command:        []string{"env"},
		Env:            []string{"SET=$(step) $$", "REPRISE_STEP=forged"},
		IdempotencyKey: "key",
		Context:        protocol.Context{Run: "run", Step: "step", Item: "item", Attempt: 2},
	})
	root := p.config.Root
	equal(t, "variables", strings.Split(strings.TrimSpace(p.text(report.Log)), "\n"), []string{
		"HOME=" + root + "/home",
		"KEPT=image",
		"OUTSIDE=" + p.outside,
		"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH"),
		"PWD=" + root + "/workspace",
		"REPRISE_ATTEMPT=2",
		"REPRISE_CONTEXT=" + root + "/context.json",
		"REPRISE_IDEMPOTENCY_KEY=key",
		"REPRISE_INPUTS=" + root + "/inputs",
		"REPRISE_ITEM=item",
		"REPRISE_OUTPUTS=" + root + "/outputs",
		"REPRISE_RUN=run",
		"REPRISE_SOCKET=" + root + "/socket",
		"REPRISE_STEP=step",
		"REPRISE_SUMMARY=" + root + "/summary.md",
		"REPRISE_WORKSPACE=" + root + "/workspace",
		"SET=$(step) $$",
		"TMPDIR=" + root + "/tmp",
	})
}

func TestValuesPassByteForByte(t *testing.T) {
	p := startPod(t, withEnv("BIG=inherited"))
	inputs := map[string][]byte{
		"TRICKY": []byte("'\"$(touch x)` \\n\r\n\xff\n\n"),
		"EMPTY":  {},
		"BINARY": []byte("a\x00b"),
		"BIG":    bytes.Repeat([]byte("0123456789"), 500_000),
	}
	for i := range 30 { // each fits a variable, but together they exceed the kernel's limit
		inputs[fmt.Sprint("MANY", i)] = bytes.Repeat([]byte("x"), 100_000)
	}
	report := p.succeed(protocol.Assignment{Inputs: inputs, Script: `
		test "${BIG-unset} ${BINARY-unset} ${EMPTY-unset} ${#MANY0}" = "unset unset  100000"
		printf '%s\n' "$TRICKY" > "$REPRISE_OUTPUTS/variable"
		for input in "$REPRISE_INPUTS"/*; do { cat "$input"; echo; } > "$REPRISE_OUTPUTS/${input##*/}"; done`})

	inputs["variable"] = inputs["TRICKY"]
	equal(t, "outputs", len(report.Outputs), len(inputs))
	for name, want := range inputs {
		if p.text(report.Outputs[name]) != string(want) {
			t.Errorf("%s did not come back as it was", name)
		}
	}
}

func TestContextFile(t *testing.T) {
	p := startPod(t)
	stored, err := p.blobs.Put(t.Context(), []byte("from a blob"))
	must(t, err)
	report := p.succeed(protocol.Assignment{Script: `cat "$REPRISE_CONTEXT" -`, Context: protocol.Context{
		Run: "r", Step: "s", Attempt: 2, Notes: []protocol.Note{{By: "ann", Text: "<b>"}},
		Last: &protocol.LastAttempt{Error: "e", Outputs: map[string]content.Value{"a": {Text: "inline"}, "b": {Blob: stored}}},
	}})
	var compact bytes.Buffer
	must(t, json.Compact(&compact, []byte(report.LogTail)))
	equal(t, "context", compact.String(), `{"run":"r","step":"s","attempt":2,"notes":[{"by":"ann","text":"<b>"}],`+
		`"last":{"error":"e","outputs":{"a":"inline","b":"from a blob"}},"changed":[]}`)
}

func TestSecretsAreMaskedEverywhere(t *testing.T) {
	p := startPod(t, withEnv("KEY=hunter2", protocol.SecretPrefix+"0=hunter2"), func(p *pod) {
		p.write("mounted", "first-line\nsecond-line\n")
		p.config.SecretPaths = []string{filepath.Join(p.outside, "mounted")}
	})
	p.assign(protocol.Assignment{CaptureLastLine: true, Script: `
		printf hun; printf 'ter2\n'; cat "$OUTSIDE/mounted" "$OUTSIDE/token"
		echo "key $KEY" > "$REPRISE_OUTPUTS/leak"; echo plain > "$REPRISE_OUTPUTS/named-$KEY"
		reprise note "note $KEY"; echo waiting` + gate("rotated") + `
		cat "$OUTSIDE/mounted"; reprise pause "pause $KEY"`})
	p.awaitConsole("waiting")
	p.write("mounted", "third-line\n")
	p.write("rotated", "")
	report := p.report()

	equal(t, "log", p.text(report.Log), "***\n***\n***\n***\nwaiting\n***\n")
	p.awaitConsole(p.text(report.Log))
	equal(t, "the output is marked", report.Outputs["leak"].Secret, true)
	equal(t, "the output", p.text(report.Outputs["leak"]), "key hunter2")
	equal(t, "texts", []string{report.Notes[0], report.Pause.Message, report.Stdout, report.Outputs["named-***"].Text},
		[]string{"note ***", "pause ***", "***", "plain"})

	equal(t, "message", p.run(protocol.Assignment{Command: []string{"hunter2"}}).Message,
		"the program *** is missing or not executable; if the image sets up PATH in its entrypoint, set entrypoint: Wrap")
}

func TestLogStreamsWhileTheCommandRuns(t *testing.T) {
	p := startPod(t)
	p.assign(script("echo one" + gate("seen") + "printf two" + gate("done")))
	equal(t, "first part", receive(t, p.logParts), "1/0: one\n")
	p.write("seen", "")
	equal(t, "grown part", receive(t, p.logParts), "1/0: one\ntwo")
	p.write("done", "")
	equal(t, "log", p.text(p.report().Log), "one\ntwo")
}

func TestLongLogIsCapped(t *testing.T) {
	p := startPod(t)
	report := p.succeed(script(`echo start; head -c 20000000 < <(yes €€€); printf '\377 end'`))
	log := p.text(report.Log)
	marker := fmt.Sprintf("\n[reprise: %d bytes of the log are left out here, in 322280 lines]\n",
		20_000_011-protocol.LogHeadSize-protocol.LogTailSize)
	equal(t, "place of the marker", strings.Index(log, marker), protocol.LogHeadSize)
	equal(t, "size", len(log), protocol.LogHeadSize+len(marker)+protocol.LogTailSize)
	equal(t, "ends", log[:5]+log[len(log)-4:], "start end")
	if tail := report.LogTail; len(tail) > protocol.MaxTailSize || !utf8.ValidString(tail) || !strings.HasSuffix(tail, " end") {
		t.Errorf("the tail is %q", tail)
	}
}
