package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Path leads to one setting.
type Path []part

// part is a field of an object, a key of a map, or the name of an element in a list.
type part struct {
	name   string
	inList bool
}

// ParsePath reads a path such as resources.limits.memory. The key of a map may hold dots, and an element of
// a list goes by its name, as in pod.volumes.data.configMap.name.
func (s Schema) ParsePath(text string) (path Path, _ error) {
	for at, rest, more := s.spec, text, true; more; {
		name, after, found := strings.Cut(rest, ".")
		switch field, known := at.Properties[name]; {
		case known:
			path, at = append(path, part{name: name}), &field
		case rest != "" && at.AdditionalProperties != nil:
			return append(path, part{name: rest}), nil
		case name != "" && at.Items != nil && len(at.Items.Schema.Properties["name"].Type) > 0:
			path, at = append(path, part{name: name, inList: true}), at.Items.Schema
		default:
			return nil, fmt.Errorf("there is no setting %q", strings.TrimSuffix(text, rest)+name)
		}
		rest, more = after, found
	}
	return path, nil
}

// Set returns a JSON value with another value at the path. It makes what is missing on the way, and may change within.
func (p Path) Set(within, value any) any {
	if len(p) == 0 {
		return value
	}
	name := p[0].name
	if !p[0].inList {
		object, _ := within.(map[string]any)
		object = maps.Collect(maps.All(object))
		if object[name] = p[1:].Set(object[name], value); object[name] == nil {
			delete(object, name)
		}
		return object
	}
	list, _ := within.([]any)
	i := slices.IndexFunc(list, func(element any) bool {
		object, _ := element.(map[string]any)
		return object["name"] == name
	})
	if list = slices.Clone(list); i < 0 {
		i, list = len(list), append(list, nil)
	}
	if list[i] = p[1:].Set(list[i], value); list[i] == nil {
		return slices.Delete(list, i, i+1)
	}
	if _, isObject := list[i].(map[string]any); isObject {
		list[i] = Path{{name: "name"}}.Set(list[i], name)
	}
	return list
}
