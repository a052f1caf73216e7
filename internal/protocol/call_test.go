package protocol

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/test/bounded"
)

func listOf(element string, n int) string {
	return "[" + strings.Repeat(element+",", n-1) + element + "]"
}

func TestOversizedCallsAreRefused(t *testing.T) {
	blob := func(size int64) string {
		return fmt.Sprintf(`{"blob":{"digest":%q,"size":%d}}`, content.Sum(nil), size)
	}
	for want, fields := range map[string]string{
		"too large":          `"findings":` + listOf("{}", 2_700_000),
		"call is too large":  `"message":"` + strings.Repeat("x", maxCallSize) + `"`,
		"501 findings":       `"findings":` + listOf("{}", MaxFindings+1),
		"bytes of findings":  `"findings":` + listOf(`{"message":"`+strings.Repeat("x", MaxFindingSize)+`"}`, 5),
		"51 notes":           `"notes":` + listOf(`""`, MaxNotes+1),
		"bytes of a note":    `"notes":["` + strings.Repeat("x", MaxNoteSize+1) + `"]`,
		"bytes of a log":     `"logTail":"` + strings.Repeat("x", MaxTailSize+1) + `"`,
		"negative":           `"usage":{"usd":-1}`,
		"malformed digest":   `"files":{"digest":"../other","size":1}`,
		"or size":            `"outputs":{"a":` + blob(-1<<40) + `}`,
		"bytes of an output": `"outputs":{"a":` + blob(MaxOutputSize+1) + `}`,
		"bytes of outputs":   fmt.Sprintf(`"outputs":{"a":%s,"b":%[1]s,"c":%[1]s}`, blob(MaxOutputSize)),
	} {
		bounded.Run(t, func() {
			if err := ReadCall(strings.NewReader(`{"report":{`+fields+`}}`), &Sync{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func TestAReportAtEveryLimitIsRead(t *testing.T) {
	escaped := func(n int) string { return strings.Repeat("\x00", n) }
	report := &Report{Outputs: map[string]content.Value{}, LogTail: escaped(MaxTailSize), Progress: Progress{Usage: map[string]float64{}}}
	for i := range MaxOutputs {
		report.Outputs[fmt.Sprint(escaped(250), i)] = content.Value{Text: escaped(content.MaxInline)}
	}
	for i := range MaxMeters {
		report.Usage[fmt.Sprint(i)] = 1
	}
	for range MaxNotes {
		report.Notes = append(report.Notes, escaped(MaxNoteSize))
	}
	for range MaxFindings {
		report.Findings = append(report.Findings, Finding{ID: "i", Location: "l", Fix: "f", Deferrable: true, Message: escaped(MaxFindingsSize/MaxFindings - 3)})
	}
	text, _ := json.Marshal(Sync{Report: report})
	if err := ReadCall(bytes.NewReader(text), &Sync{}); err != nil {
		t.Error(err)
	}
}
