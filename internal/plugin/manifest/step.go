package manifest

import (
	"cmp"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
)

// ParseStep reads the YAML of one step, and refuses what YAML would change as Parse does. The rest is for Check.
func ParseStep(origin, text string) (map[string]any, error) {
	documents, problems := parse([]byte(text))
	var node yamlv3.Node
	if len(documents) == 1 && yamlv3.Unmarshal([]byte(text), &node) == nil {
		const field = "spec.steps[0]"
		for _, problem := range changedScalars(field, &node) {
			problem.Field = strings.TrimPrefix(problem.Field, field+".")
			problems = append(problems, problem)
		}
	}
	if len(documents) != 1 && !slices.ContainsFunc(problems, func(problem Problem) bool { return strings.HasPrefix(problem.Detail, invalidYAML) }) {
		problems = Problems{{Detail: "write the fields of one step, such as name and run"}}
	}
	for i := range problems {
		problems[i].File = cmp.Or(problems[i].File, origin)
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return documents[0].object.Object, nil
}
