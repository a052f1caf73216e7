package junit

import (
	"strings"
	"testing"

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
