package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"
)

const config = "../../../config/"

func validate(t *testing.T, published *jsonschema.Schema, manifest string) error {
	t.Helper()
	var document any
	if err := yaml.Unmarshal([]byte(manifest), &document); err != nil {
		t.Fatal(err)
	}
	return published.Validate(document)
}

func TestTheSamplesAndTheCatalogAreValid(t *testing.T) {
	published, checked := jsonschema.NewCompiler().MustCompile(config+"schema.json"), 0
	for _, folder := range []string{"samples", "catalog"} {
		err := filepath.WalkDir(config+folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".yaml" {
				return err
			}
			text, err := os.ReadFile(path)
			for manifest := range strings.SplitSeq(string(text), "\n---\n") {
				if err := validate(t, published, manifest); err != nil {
					t.Errorf("%s: %v", path, err)
				}
				checked++
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if checked < 40 {
		t.Errorf("only %d manifests were found", checked)
	}
}

func TestMistakesAreFoundAtAnyDepth(t *testing.T) {
	published := jsonschema.NewCompiler().MustCompile(config + "schema.json")
	for want, manifest := range map[string]string{
		"'retries' not allowed":   "kind: WorkflowRun, spec: {steps: [{name: a, steps: [{name: b, steps: [{name: c, retries: 3}]}]}]}",
		"missing property 'name'": "kind: RunTemplate, spec: {steps: [{name: a, steps: [{run: b}]}]}",
		"value must be one of":    "kind: RunTrigger, spec: {overlap: Forbid, run: {template: a}}",
		"want integer":            "kind: RunnerPool, spec: {size: many, defaults: {image: a}}",
	} {
		if err := validate(t, published, "{apiVersion: reprise.dev/v1alpha1, "+manifest+"}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", manifest, err, want)
		}
	}
}
