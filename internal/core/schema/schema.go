// Package schema checks the parts of a spec that the API server cannot. A CRD cannot be recursive, so the
// steps of a group are stored as free-form JSON; and set changes a spec after it has been stored. Both are
// held to the same generated schema here.
package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	openapierrors "k8s.io/kube-openapi/pkg/validation/errors"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/config/crd"
)

// Schema describes one part of a spec.
type Schema struct{ spec *spec.Schema }

var template = sync.OnceValue(func() *spec.Schema {
	var definition struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema spec.Schema }
			}
		}
	}
	text, err := crd.Files.ReadFile("bases/reprise.dev_runtemplates.yaml")
	if err == nil {
		text, err = yaml.YAMLToJSON(text)
	}
	if err = cmp.Or(err, json.Unmarshal(text, &definition)); err != nil {
		panic(fmt.Sprintf("the embedded CRD cannot be used: %v", err))
	}
	return new(definition.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"])
})

// Template describes the spec of a template, and so a pipeline too.
func Template() Schema { return Schema{template()} }

// Step describes a step.
func Step() Schema { return Schema{template().Properties["steps"].Items.Schema} }

// Settings describes defaults.
func Settings() Schema { return Schema{new(template().Properties["defaults"])} }

// Fault is one thing wrong with a value. Field is its path inside the value, or "" for the whole.
type Fault struct {
	Field, Detail string
	// Text is the field's value, if that is text which the schema does not allow.
	Text string
}

// restated is the field's path, with which the validator's messages begin.
var restated = regexp.MustCompile(`^.*? in body `)

// Decode checks JSON and decodes it, or says what is wrong with it. A field that is null counts as unset.
func (s Schema) Decode(text []byte, into any) (faults []Fault) {
	var value any
	if err := kjson.UnmarshalCaseSensitivePreserveInts(text, &value); err != nil || value == nil {
		return []Fault{{Detail: "must be an object"}}
	}
	// The values are checked first, because a quantity such as 1e-999999999 takes hours to decode.
	for _, err := range validate.NewSchemaValidator(s.spec, nil, "", strfmt.Default).Validate(value).Errors {
		if invalid, ok := errors.AsType[*openapierrors.Validation](err); !ok {
			faults = append(faults, Fault{Detail: err.Error()})
		} else if invalid.Code() != openapierrors.InvalidTypeCode || invalid.Value != "null" {
			text, _ := invalid.Value.(string)
			faults = append(faults, Fault{strings.TrimPrefix(invalid.Name, "."), describe(invalid), text})
		}
	}
	if faults != nil {
		return slices.SortedFunc(slices.Values(faults), func(a, b Fault) int { return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Detail, b.Detail)) })
	}
	unknown, err := kjson.UnmarshalStrict(text, into, kjson.DisallowUnknownFields)
	if err != nil {
		return []Fault{{Detail: err.Error()}}
	}
	for _, err := range unknown {
		if field, ok := errors.AsType[kjson.FieldError](err); ok {
			faults = append(faults, Fault{Field: field.FieldPath(), Detail: "unknown field"})
		}
	}
	return faults
}

func describe(invalid *openapierrors.Validation) string {
	detail := restated.ReplaceAllString(invalid.Error(), "")
	switch {
	case invalid.Code() != openapierrors.PatternFailCode:
		return detail
	case strings.Contains(detail, "[KMGTPE]i"):
		return fmt.Sprintf("%.100q is not a quantity such as 2, 500m or 4Gi", invalid.Value)
	default:
		return fmt.Sprintf("%.100q %s", invalid.Value, detail)
	}
}
