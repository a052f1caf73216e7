package v1alpha1

import (
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

func TestKubectl(t *testing.T) {
	run := &WorkflowRun{}
	run.Name, run.Namespace, run.Spec.Stop = "run", "ns", []string{"a", "b"}
	for want, command := range map[string]Command{
		`merge -p '{"spec":{"suspend":false}}'`:                                 {Unsuspend: true},
		`merge -p '{"spec":{"resume":[{"pause":"p","choice":"it'\''s <b>"}]}}'`: {Resume: &Resume{Pause: "p", Choice: "it's <b>"}},
		`merge -p '{"spec":{"budget":{"time":"2h"},"resume":[{"pause":"p"}]}}'`: {
			Resume: &Resume{Pause: "p"}, Budget: map[string]apiextensionsv1.JSON{"time": {Raw: []byte(`"2h"`)}},
		},
		`json -p '[{"op":"test","path":"/spec/stop/1","value":"b"},{"op":"remove","path":"/spec/stop/1"}]'`: {Unstop: "b"},
	} {
		if got := command.Kubectl(run); got != "kubectl patch wfr run -n ns --type "+want {
			t.Errorf("got %s, want it to end in %s", got, want)
		}
	}
}
