package junit

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestAdd(t *testing.T) {
	for name, c := range map[string]struct {
		file, problem string
		want          Results
	}{
		"nested suites with wrong totals": {
			file: `<testsuites tests="99"><testsuite><testsuite><testcase name="a"/><testcase name="b"><skipped/></testcase></testsuite>
<testcase classname="pkg" name="c"><failure message="1 &lt; 2"><![CDATA[at c.go:3]]></failure><system-out>noise</system-out></testcase>
<testcase name="d"><error message="boom">boom at d.go</error></testcase></testsuite></testsuites>`,
			want: Results{protocol.TestCounts{Passed: 1, Failed: 2, Skipped: 1}, []protocol.FailedTest{
				{Class: "pkg", Name: "c", Message: "1 < 2\nat c.go:3"}, {Name: "d", Message: "boom at d.go"},
			}},
		},
		"another encoding, and control characters": {
			file: "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><testsuite><testcase name=\"caf\xe9\"><failure>a\x00b</failure></testcase></testsuite>",
			want: Results{protocol.TestCounts{Failed: 1}, []protocol.FailedTest{{Name: "caf\ufffd", Message: "ab"}}},
		},
		"colours, and text that looks like them": {
			file: "<testcase name=\"a\"><failure>\x1b[31mrate(x[5m])\x1b[39m took #x1B[1m[250ms]#x1B[0m</failure></testcase>",
			want: Results{protocol.TestCounts{Failed: 1}, []protocol.FailedTest{{Name: "a", Message: "rate(x[5m]) took [250ms]"}}},
		},
		"no tests":        {file: `<testsuites/>`},
		"cut short":       {file: `<testsuite><testcase name="a"/><testcase na`, problem: "unexpected EOF", want: Results{Counts: protocol.TestCounts{Passed: 1}}},
		"other XML":       {file: `<project/>`, problem: "it has no testsuite"},
		"a custom entity": {file: `<!DOCTYPE x [<!ENTITY e SYSTEM "file.txt">]><testcase name="&e;"/>`, problem: "invalid character entity"},
	} {
		t.Run(name, func(t *testing.T) {
			var got Results
			if err := got.Add([]byte(c.file)); (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
				t.Errorf("got the error %v, want %q", err, c.problem)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAllFailuresAreCountedAndTheFirstKept(t *testing.T) {
	var got Results
	if err := got.Add([]byte(strings.Repeat(`<testcase name="a"><failure/></testcase>`, 500))); err != nil || got.Counts.Failed != 500 || len(got.Failures) != protocol.MaxFailedTests {
		t.Errorf("got %v, %d names and the error %v", got.Counts, len(got.Failures), err)
	}
}

// FuzzAdd checks that any file gives counts that it can account for, and failures that can be shown.
func FuzzAdd(f *testing.F) {
	f.Add([]byte(`<testsuite><testcase name="a"/><testcase classname="c"><failure message="m">text</failure></testcase></testsuite>`))
	f.Add([]byte("<?xml version=\"1.0\" encoding=\"latin1\"?><testcase name=\"\xe9\"><skipped/><error><![CDATA[\x1b[31m]]></error></testcase>"))
	f.Fuzz(func(t *testing.T, file []byte) {
		var got Results
		_ = got.Add(file) // what comes before a fault counts too
		if total := got.Counts.Passed + got.Counts.Failed + got.Counts.Skipped; total > len(file)/len("<testcase/>") {
			t.Errorf("%d tests in %d bytes", total, len(file))
		}
		if len(got.Failures) != min(got.Counts.Failed, protocol.MaxFailedTests) {
			t.Errorf("%d of %d failures are named", len(got.Failures), got.Counts.Failed)
		}
		for _, failure := range got.Failures {
			if failure.Name == "" || !utf8.ValidString(failure.Class+failure.Name+failure.Message) {
				t.Errorf("cannot show %q", failure)
			}
		}
	})
}
