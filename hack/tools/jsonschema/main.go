// Command jsonschema prints a JSON Schema for editors, from generated CRDs.
//
//	jsonschema CRD_FILE...
//
// It is stricter than the CRDs in two ways: it refuses unknown fields, and it looks inside the steps of groups.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// schema has the keywords of JSON Schema that help an editor. Rules in CEL are left to the API server.
type schema struct {
	Dialect     string                 `json:"$schema,omitempty"`
	Ref         string                 `json:"$ref,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        []string               `json:"type,omitempty"`
	Const       string                 `json:"const,omitempty"`
	Enum        []apiextensionsv1.JSON `json:"enum,omitempty"`
	Pattern     string                 `json:"pattern,omitempty"`
	Minimum     *float64               `json:"minimum,omitempty"`
	Maximum     *float64               `json:"maximum,omitempty"`
	Items       *schema                `json:"items,omitempty"`
	Required    []string               `json:"required,omitempty"`
	Properties  map[string]*schema     `json:"properties,omitempty"`
	// Others is the schema of the properties that are not listed, or false.
	Others      any                `json:"additionalProperties,omitempty"`
	AllOf       []*schema          `json:"allOf,omitempty"`
	If          *schema            `json:"if,omitempty"`
	Then        *schema            `json:"then,omitempty"`
	Definitions map[string]*schema `json:"definitions,omitempty"`
}

// stepName is the definition that the free-form steps of a group refer to.
const stepName = "step"

func main() {
	log.SetFlags(0)
	root := &schema{Dialect: "http://json-schema.org/draft-07/schema#", Definitions: map[string]*schema{}}
	for _, path := range os.Args[1:] {
		data, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		var crd apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal(data, &crd); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
		root.addKind(&crd.Spec)
	}
	text, err := json.MarshalIndent(root, "", " ")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(text))
}

// addKind applies a CRD's schema to the documents of its kind. A file may also hold other kinds.
func (s *schema) addKind(crd *apiextensionsv1.CustomResourceDefinitionSpec) {
	version := crd.Versions[0]
	object := version.Schema.OpenAPIV3Schema
	object.Properties["status"] = apiextensionsv1.JSONSchemaProps{Type: "object"}
	s.AllOf = append(s.AllOf, &schema{
		If: &schema{
			Required:   []string{"apiVersion", "kind"},
			Properties: map[string]*schema{"apiVersion": {Const: crd.Group + "/" + version.Name}, "kind": {Const: crd.Names.Kind}},
		},
		Then: s.convert(crd.Names.Kind, object),
	})
}

// convert returns the schema of a field. That of an object refers to one of the root's definitions.
func (s *schema) convert(name string, field *apiextensionsv1.JSONSchemaProps) *schema {
	converted := &schema{Type: typesOf(field), Enum: field.Enum, Pattern: field.Pattern, Minimum: field.Minimum, Maximum: field.Maximum}
	switch {
	case name == "steps" && field.Items != nil:
		converted.Items = &schema{Ref: "#/definitions/" + stepName}
		if step := field.Items.Schema; len(step.Properties) > 0 {
			converted.Items = s.convert(stepName, step)
		}
	case field.Items != nil:
		converted.Items = s.convert(name, field.Items.Schema)
	case field.AdditionalProperties != nil:
		converted.Others = s.convert(name, field.AdditionalProperties.Schema)
	case len(field.Properties) > 0:
		converted.Required, converted.Properties, converted.Others = field.Required, map[string]*schema{}, false
		for _, name := range slices.Sorted(maps.Keys(field.Properties)) {
			converted.Properties[name] = s.convert(name, new(field.Properties[name]))
		}
		converted = s.define(name, converted)
	}
	converted.Description = field.Description
	return converted
}

// define returns a reference to an object's schema. Objects that have the same name and schema share one.
func (s *schema) define(name string, object *schema) *schema {
	for n, key := 1, name; ; n, key = n+1, name+strconv.Itoa(n+1) {
		if known := s.Definitions[key]; known == nil || reflect.DeepEqual(known, object) {
			s.Definitions[key] = object
			return &schema{Ref: "#/definitions/" + key}
		}
	}
}

func typesOf(field *apiextensionsv1.JSONSchemaProps) []string {
	switch {
	case field.Type != "":
		return []string{field.Type}
	case field.XIntOrString, field.Pattern != "": // patchcrd leaves a quantity with a pattern and no type
		return []string{"string", "number"}
	default:
		return nil
	}
}
