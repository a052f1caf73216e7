package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	yamlv3 "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// document is one object of a file.
type document struct {
	object *unstructured.Unstructured
	// changed holds the keys and values that would not arrive as they are written.
	changed Problems
	// lines holds the line of each field, by its path with dots for all separators.
	lines map[string]int
}

func readText(from io.Reader) ([]byte, error) {
	return io.ReadAll(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
}

// parse reads text with two parsers in step. Values come from the one that kubectl uses, whose YAML
// 1.1 takes an unquoted no for false. Only the other knows lines, and sees repeated keys.
func parse(text []byte) (documents []document, problems Problems) {
	isJSON, asYAML := json.Valid(text), text
	if isJSON {
		asYAML = jsonAsYAML(text)
	}
	values, nodes := yamlv2.NewDecoder(bytes.NewReader(text)), yamlv3.NewDecoder(bytes.NewReader(asYAML))
	for {
		var node yamlv3.Node
		err, encoded := nodes.Decode(&node), text
		switch {
		case errors.Is(err, io.EOF):
			return documents, problems
		case isJSON: // JSON that is still no YAML costs only the lines
		case err != nil:
			return documents, append(problems, syntaxProblems(err)...)
		default:
			if encoded, err = nextAsJSON(values); err != nil {
				return documents, append(problems, syntaxProblems(err)...)
			}
		}
		doc, found := newDocument(&node, encoded)
		if problems = append(problems, found...); doc.object != nil {
			documents = append(documents, doc)
		}
		if isJSON {
			return documents, problems
		}
	}
}

// jsonEscape matches an escaped backslash, and the escapes of JSON that YAML lacks.
var jsonEscape = regexp.MustCompile(`\\(\\|/|u[dD][89a-fA-F])`)

// jsonAsYAML returns JSON as YAML with the same lines, structure and numbers, though not the same strings.
func jsonAsYAML(text []byte) []byte { return jsonEscape.ReplaceAll(text, []byte(`%$1$1`)) }

func nextAsJSON(values *yamlv2.Decoder) ([]byte, error) {
	var value any
	if err := values.Decode(&value); err != nil {
		return nil, err
	}
	alone, err := yamlv2.Marshal(value)
	if err != nil {
		return nil, err
	}
	return yaml.YAMLToJSON(alone)
}

// newDocument returns a document without an object if it is empty or at fault.
func newDocument(node *yamlv3.Node, encoded []byte) (document, Problems) {
	if err := node.Decode(new(any)); err != nil {
		return document{}, syntaxProblems(err)
	}
	doc := document{lines: map[string]int{}, changed: changedScalars("", node)}
	for _, root := range node.Content {
		doc.index("", root.Line, root)
	}
	var fields map[string]any
	if err := utiljson.Unmarshal(encoded, &fields); err != nil {
		return document{}, Problems{{Line: doc.line(""), Detail: "this is not an object with apiVersion, kind, metadata and spec"}}
	}
	if fields != nil {
		doc.object = &unstructured.Unstructured{Object: fields}
	}
	return doc, nil
}

func (d document) index(path string, line int, node *yamlv3.Node) {
	d.lines[path] = line
	for i, child := range node.Content {
		if node.Kind == yamlv3.SequenceNode {
			d.index(path+"."+strconv.Itoa(i), child.Line, child)
		} else if i%2 == 1 {
			key := node.Content[i-1]
			d.index(path+"."+key.Value, key.Line, child)
		}
	}
}

var brackets = strings.NewReplacer("[", ".", "]", "")

// line returns the line of a field, or else that of the nearest field around it.
func (d document) line(field string) int {
	path := "." + brackets.Replace(field)
	for path != "" && d.lines[path] == 0 {
		path = path[:strings.LastIndexByte(path, '.')]
	}
	return d.lines[path]
}

const invalidYAML = "invalid YAML: "

var syntaxMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func syntaxProblems(err error) Problems {
	messages := []string{err.Error()}
	if several, ok := errors.AsType[*yamlv3.TypeError](err); ok {
		messages = several.Errors
	}
	problems := make(Problems, len(messages))
	for i, message := range messages {
		parts := syntaxMessage.FindStringSubmatch(message)
		line, _ := strconv.Atoi(cmp.Or(parts[1], "0")) // the pattern admits only digits
		problems[i] = Problem{Line: line, Detail: invalidYAML + parts[2]}
		if strings.HasSuffix(message, "cannot start any token") {
			// The parser names neither the character nor, if it is the first, the line.
			problems[i] = Problem{Line: max(1, line), Detail: invalidYAML + "a tab cannot indent, and ` or @ cannot start a value without quotes"}
		}
	}
	return problems
}
