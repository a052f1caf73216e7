package main

import (
	"os/exec"
	"strings"
	"testing"
)

// The linter sees only direct imports, and the runner is copied into every pod.
func TestRunnerLinksNoKubernetesOrCloudLibrary(t *testing.T) {
	linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.Lines(string(linked)) {
		if strings.Contains(name, "k8s.io/") || strings.HasPrefix(name, "gocloud.dev") {
			t.Fatalf("the runner links %s", name)
		}
	}
}
