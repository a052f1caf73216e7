package manifest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

var (
	// mayChange matches the unquoted words that YAML 1.1 could take for something else than text.
	mayChange = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null|~|[-+.\d][-+.\w]*)$`)
	// freeForm matches the fields that take any JSON value and hand it to a step. The schema guards the others.
	freeForm = regexp.MustCompile(`^spec\.(inputs\.|resume\[\d+\]\.import\.outputs\.|` +
		`((steps|templates|hooks)\[\d+\]\.)*(forEach\.(items\[|matrix\.)|parameters\[\d+\]\.default\b))`)
	octal = regexp.MustCompile(`^[-+]?0[0-7]+$`)
)

// changedScalars returns a problem for each key and value below a node that would not arrive as it is written.
func changedScalars(field string, node *yamlv3.Node) (problems Problems) {
	switch node.Kind {
	case yamlv3.DocumentNode:
		for _, root := range node.Content {
			problems = append(problems, changedScalars(field, root)...)
		}
	case yamlv3.AliasNode:
		return changedScalars(field, node.Alias)
	case yamlv3.SequenceNode:
		for i, element := range node.Content {
			problems = append(problems, changedScalars(fmt.Sprintf("%s[%d]", field, i), element)...)
		}
	case yamlv3.MappingNode:
		for i := 0; i < len(node.Content); i += 2 {
			problems = append(problems, changedMember(field, node.Content[i], node.Content[i+1])...)
		}
	case yamlv3.ScalarNode:
		if detail := changeOfValue(field, node); detail != "" {
			return Problems{{Line: node.Line, Field: field, Detail: detail}}
		}
	}
	return problems
}

func changedMember(field string, key, value *yamlv3.Node) (problems Problems) {
	if key.Kind == yamlv3.AliasNode {
		key = key.Alias
	}
	if key.Tag == "!!merge" {
		merged := []*yamlv3.Node{value}
		if value.Kind == yamlv3.SequenceNode {
			merged = value.Content
		}
		for _, mapping := range merged {
			problems = append(problems, changedScalars(field, mapping)...)
		}
		return problems
	}
	field = strings.TrimPrefix(field+"."+key.Value, ".")
	if isBare(key) {
		var object map[string]any
		_ = yaml.Unmarshal([]byte(key.Value+": 0"), &object) // a key that cannot be read has failed the whole document
		for arrives := range object {
			if arrives != key.Value {
				problems = Problems{{Line: key.Line, Field: field, Detail: fmt.Sprintf("YAML reads the key %s as %s; quote it", key.Value, arrives)}}
			}
		}
	}
	return append(problems, changedScalars(field, value)...)
}

// isBare reports whether YAML guesses a scalar's type, and might not guess text.
func isBare(node *yamlv3.Node) bool {
	isPlain := node.Style == 0 || node.Style == yamlv3.TaggedStyle && node.Tag != "!!str"
	return isPlain && mayChange.MatchString(node.Value)
}

// changeOfValue says how a value would change, or nothing if it would not.
func changeOfValue(field string, node *yamlv3.Node) string {
	written, isFreeForm := node.Value, freeForm.MatchString(field)
	// Of the fields with a type, only a file's mode is meant to be octal.
	isDecimal := octal.MatchString(written) && !strings.HasSuffix(strings.ToLower(field), "mode")
	if !isBare(node) || written == "~" || !isFreeForm && !isDecimal {
		return ""
	}
	var value any
	if encoded, err := yaml.YAMLToJSON([]byte(written)); err != nil || utiljson.Unmarshal(encoded, &value) != nil {
		return ""
	}
	switch arrives, changed := asStepGetsIt(written, value); {
	case !changed:
		return ""
	case isFreeForm:
		return fmt.Sprintf("%s would arrive as %s; quote it", written, arrives)
	case arrives == strings.TrimLeft(written, "0"):
		return ""
	default:
		return fmt.Sprintf("YAML reads %s as the octal number for %s; quote it if it is text, or drop the leading zero", written, arrives)
	}
}

// asStepGetsIt returns a scalar that was decoded as the API server decodes it, as a step would get it.
func asStepGetsIt(written string, value any) (arrives string, changed bool) {
	switch value := value.(type) {
	case string, []any, map[string]any:
		return written, false
	case float64:
		if isSameScientific(written, value) {
			return written, false
		}
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return string(encoded), string(encoded) != written
}

// isSameScientific reports whether a number in scientific notation keeps its digits and stays a
// fraction, as 1e-5 does, or is written as `kubectl get -o yaml` prints it.
func isSameScientific(written string, value float64) bool {
	digits, _, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
	return strings.HasPrefix(written, digits+"e-") || strings.Contains(written, "e") && written == strconv.FormatFloat(value, 'g', -1, 64)
}
