package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
)

var printed = []protocol.Output{{Name: "out", FromStdout: true}}

// withEntrypoint gives the pod's image an entrypoint that is this script.
func withEntrypoint(script string) func(*pod) {
	return func(p *pod) {
		encoded, err := json.Marshal(protocol.Entrypoint{Command: []string{"sh", "-c", script, "entrypoint"}, DefaultArgs: []string{"default"}})
		must(p.t, err)
		p.write("entrypoint.json", string(encoded))
		p.config.Entrypoint = filepath.Join(p.outside, "entrypoint.json")
	}
}

func TestArgsReplaceTheImagesDefaultArguments(t *testing.T) {
	p := startPod(t, withEntrypoint(`printf '<%s>' "$@"`))
	for want, args := range map[string][]string{"<default>": nil, "<><$HOME *>": {"", "$HOME *"}} {
		report := p.succeed(protocol.Assignment{ImageEntrypoint: true, Command: args, Outputs: printed})
		equal(t, "output", p.text(report.Outputs["out"]), want)
	}
}

func TestAWrappedStepHasTheEntrypointsVariablesButNotItsOutput(t *testing.T) {
	p := startPod(t, withEntrypoint(`echo banner; export SET=yes; cd /; exec "$@"`))
	wrap := protocol.Launch{Wrap: true, WorkingDir: "a/b"}
	report := p.succeed(protocol.Assignment{Script: `echo "$SET ${PWD#$REPRISE_WORKSPACE}"`, Launch: wrap, Outputs: printed})
	equal(t, "output", p.text(report.Outputs["out"]), "yes /a/b")
	contains(t, report.LogTail, "banner")

	p.succeed(protocol.Assignment{Requires: []string{"sh"}, Launch: wrap})
	report = p.run(protocol.Assignment{Requires: []string{"sh", "no-such-tool"}, Launch: wrap})
	equal(t, "outcome", report.Outcome, protocol.MissingProgram)
	equal(t, "message", report.Message, "the program no-such-tool is missing or not executable")
}

func TestAnEntrypointThatIgnoresTheStepIsNoSuccess(t *testing.T) {
	p := startPod(t, withEntrypoint("true"))
	report := p.run(protocol.Assignment{Script: "true", Launch: protocol.Launch{Wrap: true}})
	equal(t, "outcome", report.Outcome, protocol.Failed)
	contains(t, report.Message, "exited with 0 and did not run the step")
}

func TestAnOutputFromStdoutIsLikeAnyOther(t *testing.T) {
	p := startPod(t, withEnv(protocol.SecretPrefix+"0=hunter2"))
	report := p.succeed(protocol.Assignment{Script: "echo noise >&2; echo key hunter2", Outputs: printed})
	equal(t, "output", p.text(report.Outputs["out"]), "key hunter2")
	equal(t, "secret", report.Outputs["out"].Secret, true)
	contains(t, report.LogTail, "key ***")

	report = p.run(protocol.Assignment{Script: "head -c 34000000 /dev/zero", Outputs: printed})
	equal(t, "outcome", report.Outcome, protocol.BadOutputs)
	contains(t, report.Message, `output "out" is too large`)
}

func TestEnvIsExpandedOnRequest(t *testing.T) {
	p := startPod(t, withEnv("IP=10.0.0.7"))
	for expand, want := range map[bool]string{true: "tcp://10.0.0.7 $(IP) $(NONE) $(IP)", false: "$(HOST) $$(IP) $(NONE) $(GIVEN)"} {
		report := p.succeed(protocol.Assignment{
			Script: `echo "$ALL"`, Outputs: printed, Launch: protocol.Launch{ExpandEnv: expand},
			Env: []string{"HOST=tcp://$(IP)", "ALL=$(HOST) $$(IP) $(NONE) $(GIVEN)"}, Inputs: map[string][]byte{"GIVEN": []byte("$(IP)")},
		})
		equal(t, "output", p.text(report.Outputs["out"]), want)
	}
}

func TestABrokenPipeIsExplainedWithAWayRoundThatWorks(t *testing.T) {
	const wayRound = "{ seq 1000000 || [ $? = 141 ]; } | head"
	p := startPod(t)
	report := p.run(script("seq 1000000 | head"))
	contains(t, report.Message, "exit code 141; a program wrote to a pipe whose reader had ended")
	contains(t, report.Message, wayRound)
	p.succeed(script(wayRound))
}
