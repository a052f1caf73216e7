// Command reasons writes the table in api/v1alpha1/reasons.go into the files that cannot read it: the
// alerts, the GitOps recipes and the docs. It runs in the repository's root, as part of make generate.
//
//	reasons          rewrites the passages
//	reasons -list    prints the files that have one
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// passage is a generated part of a file that is otherwise written by hand.
type passage struct {
	file string
	// place matches once in the file, and its first group is what text replaces.
	place string
	text  string
}

func passages() []passage {
	byDesign := v1alpha1.Reasons(func(info v1alpha1.ReasonInfo) bool { return info.ByDesign })
	holdingSpec := v1alpha1.Reasons(func(info v1alpha1.ReasonInfo) bool { return info.HoldsSpec })
	return []passage{
		{"charts/reprise/files/alerts.yaml", `reason!~"(.*?)"`, join(byDesign, "", "|")},
		{"config/gitops/flux-accepted.yaml", `p\.reason in \[(.*?)\]`, join(holdingSpec, "'", ", ")},
		{"docs/operating/gitops.md", `\| waits by design: (.*?) \|`, join(byDesign, "`", ", ")},
		{"docs/operating/gitops.md", `\| cannot run what is in git: (.*?) \|`, join(holdingSpec, "`", ", ")},
		{"docs/reference/spec.md", `\| waiting by design: (.*?) \|`, join(byDesign, "`", ", ")},
		{"docs/reference/plugin.md", `\| the run is paused, other than as (.*?);`, exitCodes()},
		{"docs/reference/pauses.md", rowsUnder("| Reason | Symptom |"), pauseRows()},
		{"docs/reference/pauses.md", rowsUnder("| Reason | The run waits for |"), rows(func(info v1alpha1.ReasonInfo) string { return info.WaitsFor })},
		{"docs/reference/pauses.md", rowsUnder("| Reason | Why the resume is rejected |"), rows(func(info v1alpha1.ReasonInfo) string { return info.Rejects })},
	}
}

func main() {
	log.SetFlags(0)
	list := flag.Bool("list", false, "print the files that have generated passages, and change nothing")
	flag.Parse()
	var files []string
	for _, p := range passages() {
		files = append(files, p.file)
		if *list {
			continue
		}
		if err := p.write(); err != nil {
			log.Fatalf("%s: %v", p.file, err)
		}
	}
	if *list {
		fmt.Println(strings.Join(slices.Compact(files), "\n"))
	}
}

func (p passage) write() error {
	old, err := os.ReadFile(p.file)
	if err != nil {
		return err
	}
	found := regexp.MustCompile(p.place).FindAllSubmatchIndex(old, -1)
	if len(found) != 1 {
		return fmt.Errorf("%d passages match %s, and one should; restore its wording, or change it in hack/reasons", len(found), p.place)
	}
	start, end := found[0][2], found[0][3]
	return os.WriteFile(p.file, slices.Concat(old[:start], []byte(p.text), old[end:]), 0o644)
}

// rowsUnder returns the place of the rows of the Markdown table whose header begins so.
func rowsUnder(header string) string { return regexp.QuoteMeta(header) + `.*\n\|-.*\n((?:\|.*\n)*)` }

func join(reasons []v1alpha1.Reason, quote, separator string) string {
	var quoted []string
	for _, reason := range reasons {
		quoted = append(quoted, quote+string(reason)+quote)
	}
	return strings.Join(quoted, separator)
}

func exitCodes() string {
	var codes []string
	for _, reason := range v1alpha1.Reasons(func(info v1alpha1.ReasonInfo) bool { return info.ExitCode != v1alpha1.ExitPaused }) {
		codes = append(codes, fmt.Sprintf("`%s` (%d)", reason, reason.Info().ExitCode))
	}
	return strings.Join(codes, " or ")
}

func pauseRows() string {
	var table strings.Builder
	for _, reason := range v1alpha1.Reasons(func(info v1alpha1.ReasonInfo) bool { return len(info.Pauses) > 0 }) {
		name := "`" + string(reason) + "` "
		for _, c := range reason.Info().Pauses {
			fmt.Fprintf(&table, "| %s| %s | %s | %s | %s |\n", name, c.Symptom, c.Cause, c.Cost, c.WayOn)
			name = ""
		}
	}
	return table.String()
}

// rows returns a row for each reason that has a text.
func rows(textOf func(v1alpha1.ReasonInfo) string) string {
	var table strings.Builder
	for _, reason := range v1alpha1.Reasons(func(info v1alpha1.ReasonInfo) bool { return textOf(info) != "" }) {
		fmt.Fprintf(&table, "| `%s` | %s |\n", reason, textOf(reason.Info()))
	}
	return table.String()
}
