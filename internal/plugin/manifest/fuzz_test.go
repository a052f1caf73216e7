package manifest_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/test/bounded"
)

// FuzzRead checks that a file has problems that name it, or runs that are read the same from what would be sent.
func FuzzRead(f *testing.F) {
	f.Add(plain)
	f.Add(plain + "---\napiVersion: v1\nkind: Secret\n")
	f.Add(plain + "      <<: &x {timeout: 1h, with: {A: inputs.a}, resources: {limits: {cpu: 1e3}}}\n  inputs: {a: [no, 1.0, ~]}\n  budget: {usd: 2}\n")
	f.Add(`{"apiVersion":"reprise.dev/v1alpha1","kind":"WorkflowRun","metadata":{"name":"r"},"spec":{"steps":[{"name":"a","ask":{"question":"?"}}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := manifest.Read("f", strings.NewReader(text), manifest.Overrides{})
		if problems, ok := errors.AsType[manifest.Problems](err); ok && len(problems) > 0 && problems[0].File == "f" {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		for _, run := range file.Runs {
			sent, _ := json.Marshal(run.Object)
			again, err := manifest.Read("sent", bytes.NewReader(sent), manifest.Overrides{})
			if err != nil {
				t.Fatal(err)
			}
			if resent, _ := json.Marshal(again.Runs[0].Object); !bytes.Equal(sent, resent) {
				t.Fatalf("%s is read as %s", sent, resent)
			}
		}
	})
}

func TestFilesThatMultiplyAreRefused(t *testing.T) {
	var aliases strings.Builder
	aliases.WriteString("  inputs:\n    a0: &a0 x\n")
	for i := range 40 {
		fmt.Fprintf(&aliases, "    a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for want, text := range map[string]string{
		"excessive aliasing":  plain + aliases.String(),
		"max depth":           plain + "  inputs: {a: " + strings.Repeat("[", 100_000),
		"limits.cpu":          plain + "      resources: {limits: {cpu: '1e-999999999'}}\n",
		"workspace.sizeLimit": plain + "  workspace: {sizeLimit: '1e999999999'}\n",
	} {
		bounded.Run(t, func() {
			if _, err := manifest.Read("f", strings.NewReader(text), manifest.Overrides{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %.300v, want %q", err, want)
			}
		})
	}
}
