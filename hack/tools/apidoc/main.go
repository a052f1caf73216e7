// Command apidoc prints the API reference, in Markdown, from generated CRDs.
//
//	apidoc CRD_FILE...
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

const preface = `# API reference

<!-- Written by "make generate" from the comments in api/v1alpha1. Do not edit. -->

Every field of the API, as ` + "`kubectl explain`" + ` gives it. [Writing a WorkflowRun](spec.md) shows how they work together.
The type "Kubernetes object" is the one that a pod or an object's metadata has in that place.
`

type definition struct {
	Spec struct {
		Group    string
		Names    struct{ Kind string }
		Versions []struct {
			Name   string
			Schema struct{ OpenAPIV3Schema *schema }
		}
	}
}

type schema struct {
	Type, Description, Pattern                                     string
	Properties                                                     map[string]*schema
	Items, AdditionalProperties                                    *schema
	Required                                                       []string
	Enum                                                           []json.RawMessage
	Minimum, Maximum, MinItems, MaxItems, MaxLength, MaxProperties *int64
	IntOrString                                                    bool `json:"x-kubernetes-int-or-string"`
}

// isQuantity recognises what patchcrd makes of a quantity, whose bounds only stand in for a type.
func (s *schema) isQuantity() bool { return s.Type == "" && s.Pattern != "" }

// ours reports whether this is an object of the API package: patchcrd leaves no others described.
func (s *schema) ours() bool {
	for _, field := range s.Properties {
		if field.Description != "" {
			return true
		}
	}
	return false
}

func (s *schema) bounds() []string {
	if s.isQuantity() {
		return nil
	}
	var found []string
	for _, bound := range []struct {
		format string
		value  *int64
	}{
		{"from %d", s.Minimum}, {"up to %d", s.Maximum}, {"%d or more", s.MinItems}, {"up to %d items", s.MaxItems},
		{"up to %d characters", s.MaxLength}, {"up to %d keys", s.MaxProperties},
	} {
		if bound.value != nil {
			found = append(found, fmt.Sprintf(bound.format, *bound.value))
		}
	}
	for _, value := range s.Enum {
		found = append(found, "`"+strings.Trim(string(value), `"`)+"`")
	}
	if s.Items != nil && len(s.Items.bounds()) > 0 {
		found = append(found, "each "+strings.Join(s.Items.bounds(), ", "))
	}
	return found
}

// section is the table of one object's fields.
type section struct {
	title  string
	object *schema
}

// kind is the reference of one kind. Describing a field adds the section of its type, unless there is one.
type kind struct{ sections []section }

func (k *kind) typeOf(s *schema, path string) string {
	switch {
	case s.Items != nil:
		return "list of " + k.typeOf(s.Items, path)
	case s.AdditionalProperties != nil:
		return "map of " + k.typeOf(s.AdditionalProperties, path)
	case s.ours():
		return fmt.Sprintf("[object](#%s)", strings.ToLower(strings.ReplaceAll(k.sectionOf(s, path), ".", "")))
	case s.IntOrString, s.isQuantity():
		return "number or string"
	case s.Type == "object":
		return "Kubernetes object"
	case s.Type == "":
		return "any JSON"
	}
	return s.Type
}

func (k *kind) sectionOf(object *schema, path string) (title string) {
	for _, known := range k.sections {
		if reflect.DeepEqual(known.object.Properties, object.Properties) {
			return known.title
		}
	}
	k.sections = append(k.sections, section{path, object})
	return path
}

// print prints a section, and after it those that it was the first to need.
func (k *kind) print(s section) {
	known := len(k.sections)
	fmt.Print("\n| Field | Type | Rules | Meaning |\n|---|---|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(s.object.Properties)) {
		field := s.object.Properties[name]
		if field.Description == "" && known == 0 {
			continue // apiVersion, kind and metadata
		}
		rules := field.bounds()
		if slices.Contains(s.object.Required, name) {
			rules = slices.Insert(rules, 0, "required")
		}
		fmt.Printf("| `%s` | %s | %s | %s |\n", name, k.typeOf(field, s.title+"."+name), strings.Join(rules, ", "), prose(field.Description))
	}
	for _, added := range slices.Clone(k.sections[known:]) {
		fmt.Printf("\n### %s\n", added.title)
		k.print(added)
	}
}

var escaper = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "[", `\[`, "$", `\$`)

func prose(description string) string {
	return escaper.Replace(strings.Join(strings.Fields(description), " "))
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: apidoc CRD_FILE...")
	}
	fmt.Print(preface)
	for _, path := range os.Args[1:] {
		data, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		var crd definition
		if err := yaml.Unmarshal(data, &crd); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
		for _, version := range crd.Spec.Versions {
			root := section{crd.Spec.Names.Kind, version.Schema.OpenAPIV3Schema}
			fmt.Printf("\n## %s\n\n`%s/%s`. %s\n", root.title, crd.Spec.Group, version.Name, prose(root.object.Description))
			new(kind).print(root)
		}
	}
}
