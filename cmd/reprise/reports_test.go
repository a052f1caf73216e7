package main

import (
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestReports(t *testing.T) {
	p := startPod(t, withEnv(protocol.SecretPrefix+"0=hunter2<&"))
	first := script(`echo '# Key hunter2<&' > "$REPRISE_SUMMARY"; mkdir out
echo '<testsuite><testcase name="a"/><testcase name="b"><failure message="got hunter2&lt;&amp;"/></testcase></testsuite>' > out/one.xml
echo '<testcase name="elsewhere"/>' > other.xml; ln -s ../other.xml out/link.xml; exit 1`)
	first.Reports = []string{"out/*.xml"}
	report := p.run(first)
	equal(t, "reports of a failure", *report.Reports, protocol.Reports{
		Summary: report.Reports.Summary, Failures: report.Reports.Failures, Tests: protocol.TestCounts{Passed: 1, Failed: 1},
	})
	equal(t, "summary", p.text(report.Reports.Summary), "# Key ***\n")
	equal(t, "failures", p.text(report.Reports.Failures), `[{"name":"b","message":"got ***"}]`)

	for command, problem := range map[string]string{
		"true":                        "the command wrote no file that matches the patterns in `reports`",
		"echo nonsense > out/two.xml": "out/two.xml cannot be read as JUnit XML: it has no testsuite or testcase",
		`head -c 300000 /dev/zero > "$REPRISE_SUMMARY"`: "the summary is left out, because it is larger than 256 KiB",
	} {
		next := script(command)
		next.Files, next.Reports = *report.Files, first.Reports
		equal(t, "reports after "+command, *p.succeed(next).Reports, protocol.Reports{Problem: problem})
	}
	equal(t, "reports of a plain step", p.succeed(script("true")).Reports, nil)
}
