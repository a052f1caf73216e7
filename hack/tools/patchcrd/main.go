// Command patchcrd makes the changes to generated CRDs for which controller-gen has no marker.
//
//	patchcrd API_FOLDER CRD_FILE...
package main

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// applyLimit bounds the annotation in which client-side apply keeps a copy of an object.
const applyLimit = 256 << 10

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: patchcrd API_FOLDER CRD_FILE...")
	}
	ours, err := readComments(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range os.Args[2:] {
		if err := patchFile(path, ours); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

// comments is a set of comments, each reduced to its prose.
type comments map[string]bool

func readComments(dir string) (comments, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	found := comments{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, group := range file.Comments {
			found[prose(group.Text())] = true
		}
	}
	return found, nil
}

// prose returns the words of a comment without its markers and line breaks.
func prose(comment string) string {
	var words []string
	for line := range strings.Lines(comment) {
		if !strings.HasPrefix(line, "+") {
			words = append(words, strings.Fields(line)...)
		}
	}
	return strings.Join(words, " ")
}

func patchFile(path string, ours comments) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var crd any
	if err := yaml.Unmarshal(data, &crd); err != nil {
		return err
	}
	walk(crd, func(schema map[string]any) {
		dropForeignDescription(schema, ours)
		allowNullValues(schema)
		patchQuantity(schema)
	})
	if data, err = json.Marshal(crd); err != nil {
		return err
	}
	if len(data) >= applyLimit {
		return fmt.Errorf("%d bytes are too many for client-side apply", len(data))
	}
	if data, err = yaml.JSONToYAML(data); err != nil {
		return err
	}
	return os.WriteFile(path, append([]byte("---\n"), data...), 0o644)
}

// dropForeignDescription keeps only what the API package wrote. With the descriptions of the
// embedded Kubernetes types, a CRD is too large for client-side apply.
func dropForeignDescription(schema map[string]any, ours comments) {
	if text, ok := schema["description"].(string); ok && !ours[prose(text)] {
		delete(schema, "description")
	}
}

// allowNullValues lets a map of arbitrary JSON hold null, which the API server would prune.
func allowNullValues(schema map[string]any) {
	if values, ok := schema["additionalProperties"].(map[string]any); ok && values["x-kubernetes-preserve-unknown-fields"] == true {
		values["nullable"] = true
	}
}

// patchQuantity makes a quantity accept what it does in a pod, but for an exponent such as in
// 1e-999999999. To parse that takes hours, in the watch that serves every run.
func patchQuantity(schema map[string]any) {
	const exponent = `[eE](\+|-)?(([0-9]+`
	pattern, ok := schema["pattern"].(string)
	if !ok || !strings.Contains(pattern, exponent) {
		return
	}
	schema["pattern"] = strings.Replace(pattern, exponent, strings.TrimSuffix(exponent, "+")+"{1,2}", 1)

	// The generated int-or-string refuses cpu: 0.5, and a CRD has no type for a number or a string.
	// So the field has no type, and bounds that no object, list or boolean can meet.
	delete(schema, "anyOf")
	delete(schema, "x-kubernetes-int-or-string")
	maps.Copy(schema, map[string]any{
		"x-kubernetes-preserve-unknown-fields": true,
		"minProperties":                        1, "maxProperties": 0, "minItems": 1, "maxItems": 0,
		"not": map[string]any{"enum": []bool{true, false}},
	})
}

func walk(node any, visit func(map[string]any)) {
	switch node := node.(type) {
	case map[string]any:
		visit(node)
		for _, child := range node {
			walk(child, visit)
		}
	case []any:
		for _, child := range node {
			walk(child, visit)
		}
	}
}
