package manifest_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/reprise-dev/reprise/internal/plugin/manifest"
)

const plain = `apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: run
spec:
  steps:
    - name: a
      image: any
      run: |
        echo é😀
`

func TestFormsOfOneRun(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":            plain,
		"CRLF and a BOM":   "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16":           utf16,
		"empty documents":  "---\n# nothing\n---\n" + plain + "---\n",
		"a merge key":      strings.Replace(plain, "image: any", "<<: {image: any, run: overridden}", 1),
		"an exported run":  strings.Replace(plain, "name: run", "name: run\n  uid: x\n  resourceVersion: '7'", 1) + "status: {phase: Paused}\n",
		"a generated name": strings.Replace(plain, "name: run", "generateName: run-", 1),
		"JSON with a surrogate pair": `{"apiVersion":"reprise.dev/v1alpha1","kind":"WorkflowRun","metadata":{"name":"run"},
			"spec":{"steps":[{"name":"a","image":"any","run":"echo \u00e9\ud83d\ude00\n"}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			file, err := manifest.Read("f", strings.NewReader(text), manifest.Overrides{})
			if err != nil {
				t.Fatal(err)
			}
			run := file.Runs[0].Run
			if len(file.Runs) != 1 || !strings.HasPrefix(run.Name, "run") || run.ResourceVersion != "" || run.Spec.Steps[0].Run != "echo é😀\n" {
				t.Errorf("got %d runs, the first %+v", len(file.Runs), run)
			}
		})
	}
}

func TestProblems(t *testing.T) {
	for _, test := range []struct{ old, changed, want string }{
		{"name: run", "title: run", "f:4: metadata.title: unknown field"},
		{"name: run", "name: 7", "f:4: metadata.name: must be text, and YAML reads this as 7; put it in quotes"},
		{"name: run", "name: " + strings.Repeat("n", 64), "f:1: metadata.name may have at most 63 characters"},
		{"      image: any\n", "", "f:5: spec: a step has no image"},
		{"image: any", "image: any\n      needs: a", "f:9: spec.steps[0].needs: must be of type array"},
		{"  steps:", "  steps:\n    - {name: a, image: any, run: x}", "f:8: spec.steps[1]: Duplicate value"},
		{"  steps:", "\tsteps:", "f:6: invalid YAML: a tab cannot indent"},
		{"apiVersion", "```yaml\napiVersion", "f:1: invalid YAML"},
		{plain, "- a list", "f:1: this is not an object"},
	} {
		_, err := manifest.Read("f", strings.NewReader(strings.Replace(plain, test.old, test.changed, 1)), manifest.Overrides{})
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %q: got %v, want %q", test.changed, err, test.want)
		}
	}
}

func TestAReferenceThatStaysAsItIsGetsAWarning(t *testing.T) {
	const run = `apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: r}
spec:
  steps:
  - name: a
    image: i
    args: [$(date), $$(IP), --host=$(IP)]
    env: [{name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}, {name: HOST, value: "tcp://$(IP):2375"}]
`
	const (
		ofEnv  = "f:9: spec.steps[0].env: $(IP) in HOST is not replaced; set expandEnv: true to have it replaced, or false to keep it\n"
		ofArgs = `f:8: spec.steps[0].args[2]: $(IP) is not replaced in an argument; write "$IP" in a run script`
	)
	for added, want := range map[string]string{"": ofEnv + ofArgs, "    expandEnv: true": ofArgs, "  defaults: {expandEnv: false}": ofArgs} {
		file, err := manifest.Read("f", strings.NewReader(run+added), manifest.Overrides{})
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Runs[0].Warnings.Error(); got != want {
			t.Errorf("with %q the warnings are:\n%s", added, got)
		}
	}
}
