package manifest

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Overrides change each run before it is checked.
type Overrides struct {
	Name string
	// Labels are added to the run's own.
	Labels map[string]string
	// Inputs holds text, or JSON for an input that is not text. The parameter of the run's template says
	// which it is, or else the value in the file.
	Inputs map[string]string
	// DryRun, if set, replaces spec.dryRun.
	DryRun *bool
}

// apply changes a run. parameters are those of its template.
func (o Overrides) apply(object *unstructured.Unstructured, parameters []v1alpha1.Parameter) Problems {
	if o.Name != "" {
		object.SetName(o.Name)
	}
	var problems Problems
	if spec, ok := object.Object["spec"].(map[string]any); ok && o.DryRun != nil {
		spec["dryRun"] = *o.DryRun
	}
	for name, value := range o.Labels {
		if unstructured.SetNestedField(object.Object, value, "metadata", "labels", name) != nil {
			problems = append(problems, Problem{Field: "metadata.labels", Detail: "must be a map, for a label to be set"})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Inputs)) {
		written, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "inputs", name) // setting it meets the same error
		if value, err := inputValue(o.Inputs[name], inputType(name, written, parameters)); err != nil {
			problems = append(problems, Problem{Field: "spec.inputs." + name, Detail: err.Error()})
		} else if err := unstructured.SetNestedField(object.Object, value, "spec", "inputs", name); err != nil {
			problems = append(problems, Problem{Field: "spec.inputs", Detail: "must be a map, for an input to be set"})
		}
	}
	return problems
}

func inputType(name string, written any, parameters []v1alpha1.Parameter) string {
	if i := slices.IndexFunc(parameters, func(parameter v1alpha1.Parameter) bool { return parameter.Name == name }); i >= 0 {
		return graph.ParameterOf(parameters[i]).Type
	}
	if _, isText := written.(string); written == nil || isText {
		return protocol.TypeString
	}
	return protocol.TypeJSON
}

// inputValue converts what the command line gives for an input. It rejects a number that the API server would change.
func inputValue(text, ofType string) (value any, _ error) {
	switch {
	case ofType == protocol.TypeString:
		return text, nil
	case utiljson.Unmarshal([]byte(text), &value) == nil:
	case ofType == protocol.TypeJSON:
		return nil, fmt.Errorf("this input is not text, so its new value must be JSON, and %.200q is not", text)
	default:
		return nil, fmt.Errorf("this parameter takes a %s, and %.200q is not one", ofType, text)
	}
	var node yamlv3.Node
	if yamlv3.Unmarshal(jsonAsYAML([]byte(text)), &node) == nil {
		if problems := changedScalars("spec.inputs.new", &node); problems != nil {
			return nil, errors.New(problems[0].Detail)
		}
	}
	return value, nil
}
