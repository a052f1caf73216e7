package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func newPlugin() *plugin {
	return &plugin{out: io.Discard, errOut: io.Discard, kube: genericclioptions.NewConfigFlags(true)}
}

func TestExamplesAreUnderstood(t *testing.T) {
	commands := newPlugin().command("test").Commands()
	for _, parent := range commands {
		commands = append(commands, parent.Commands()...)
	}
	for _, described := range commands {
		if described.Example == "" {
			t.Errorf("%s has no example", described.Name())
		}
		for line := range strings.Lines(described.Example) {
			line, _, _ = strings.Cut(line, `"`)
			if strings.HasSuffix(line, " ") {
				line += "quoted"
			}
			command, args, err := newPlugin().command("test").Find(strings.Fields(line)[2:])
			if err == nil {
				err = command.ParseFlags(args)
			}
			if err == nil {
				err = command.ValidateArgs(command.Flags().Args())
			}
			if err != nil || !strings.HasPrefix(command.CommandPath()+" ", described.CommandPath()+" ") {
				t.Errorf("%q, an example of %s: %v", line, described.Name(), err)
			}
		}
	}
}

func TestEveryResumeOptionHasAFlag(t *testing.T) {
	flags := newPlugin().resumeCommand().Flags()
	for field := range reflect.TypeFor[v1alpha1.Resume]().Fields() {
		var name strings.Builder
		for _, r := range field.Name {
			if unicode.IsUpper(r) && name.Len() > 0 {
				name.WriteByte('-')
			}
			name.WriteRune(unicode.ToLower(r))
		}
		if flags.Lookup(name.String()) == nil {
			t.Errorf("resume has no --%s", &name)
		}
	}
}

func TestEscapeKeepsTheMeaningOfJSON(t *testing.T) {
	const text = "a\x1b[2J\r\u009b\x7f\u202eé\n"
	encoded, err := json.Marshal(text)
	if err != nil {
		t.Fatal(err)
	}
	escaped := escape(string(encoded))
	var decoded string
	if err := json.Unmarshal([]byte(escaped), &decoded); err != nil || decoded != text {
		t.Errorf("%s decodes to %q, %v", escaped, decoded, err)
	}
	if want := `a\u001b[2J\u000d\u009b\u007f\u202eé` + "\n"; escape(text) != want {
		t.Errorf("got %q, want %q", escape(text), want)
	}
}

func TestBoardRedrawsWhatFits(t *testing.T) {
	status := &view.Status{Summary: view.Summary{Phase: v1alpha1.PhaseRunning, Progress: "50/100"}, Message: "Running\n\x1b[2Js50."}
	for i := range 100 {
		step := v1alpha1.StepStatus{Name: fmt.Sprint("s", i), Phase: v1alpha1.StepPending}
		if i < 50 {
			step.Phase, step.Attempts, step.Result = v1alpha1.StepSucceeded, 1, v1alpha1.OriginRan
		}
		status.Steps = append(status.Steps, step)
	}
	var screen strings.Builder
	b := &liveTable{to: &screen, height: func() int { return 8 }}
	b.update(status)
	b.update(status)
	drawing := eraseBelow + wrapOff + `STEP   PHASE       ATTEMPTS   RESULT
s49    Succeeded   1          Ran
s50    Pending     0          -
s51    Pending     0          -
s52    Pending     0          -
50/100 Running \u001b[2Js50.
` + wrapOn
	if want := drawing + fmt.Sprintf(cursorUp, 6) + drawing; screen.String() != want {
		t.Errorf("got\n%q, want\n%q", &screen, want)
	}
}
