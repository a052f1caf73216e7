package v1alpha1

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

func TestEveryReasonHasOneDocumentedRow(t *testing.T) {
	source, err := os.ReadFile("reasons.go")
	if err != nil {
		t.Fatal(err)
	}
	var declared []Reason
	for _, match := range regexp.MustCompile(`Reason = "(\w+)"`).FindAllSubmatch(source, -1) {
		declared = append(declared, Reason(match[1]))
	}
	rows := Reasons(func(ReasonInfo) bool { return true })
	if !slices.Equal(slices.Sorted(slices.Values(declared)), slices.Sorted(slices.Values(rows))) {
		t.Errorf("the constants are %v, and the table has rows for %v", declared, rows)
	}
	undocumented := Reasons(func(info ReasonInfo) bool { return len(info.Pauses) == 0 && info.Rejects == "" && info.WaitsFor == "" })
	if want := []Reason{ReasonAccepted, ReasonProgressing, ReasonSucceeded, ReasonAbandoned, ReasonCancelled, ReasonDryRun}; !slices.Equal(undocumented, want) {
		t.Errorf("%v have no Pauses, Rejects or WaitsFor; only %v need none", undocumented, want)
	}
}
