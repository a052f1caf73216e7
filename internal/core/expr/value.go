package expr

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// Lazy is a value that is fetched only if an expression reads it.
type Lazy func() (any, error)

// Record is an object with some fields that can only be read by name. They are left out where the object
// is passed on or iterated, so adding one changes no value that a step has received, and no key.
type Record struct{ Fields, Unlisted map[string]any }

type recordMap struct {
	sortedMap
	unlisted map[string]any
}

func (m recordMap) Find(key ref.Val) (ref.Val, bool) {
	if name, isText := key.(types.String); isText && m.unlisted[string(name)] != nil {
		return adapter{}.NativeToValue(m.unlisted[string(name)]), true
	}
	return m.sortedMap.Find(key)
}

// adapter presents JSON values to CEL.
type adapter struct{}

func (a adapter) NativeToValue(value any) ref.Val {
	switch value := value.(type) {
	case Lazy:
		fetched, err := value()
		if err != nil {
			return types.WrapErr(err)
		}
		return a.NativeToValue(fetched)
	case json.Number:
		return numberOf(value)
	case []any:
		return types.NewDynamicList(a, value)
	case Record:
		return recordMap{a.NativeToValue(value.Fields).(sortedMap), value.Unlisted}
	case map[string]any:
		return sortedMap{types.NewStringInterfaceMap(a, value), value}
	default:
		return types.DefaultTypeAdapter.NativeToValue(value)
	}
}

// sortedMap iterates in the order of its keys. Go's random order would change a value, and so a
// task's key, from one evaluation to the next.
type sortedMap struct {
	traits.Mapper
	entries map[string]any
}

func (m sortedMap) Iterator() traits.Iterator {
	return types.NewStringList(adapter{}, slices.Sorted(maps.Keys(m.entries))).Iterator()
}

// writtenMap is a sortedMap that an expression has made, whose keys need not be text.
type writtenMap struct{ traits.Mapper }

func (m writtenMap) Iterator() traits.Iterator {
	var keys []ref.Val
	for it := m.Mapper.Iterator(); it.HasNext() == types.True; {
		keys = append(keys, it.Next())
	}
	slices.SortFunc(keys, func(a, b ref.Val) int {
		if key, ok := a.(traits.Comparer); ok && a.Type() == b.Type() {
			order, _ := key.Compare(b).(types.Int)
			return int(order)
		}
		return cmp.Compare(a.Type().TypeName(), b.Type().TypeName())
	})
	return types.NewRefValList(adapter{}, keys).Iterator()
}

// inOrder returns a map as one that iterates in the order of its keys, and any other value as it is.
func inOrder(value ref.Val) ref.Val {
	if _, sorted := value.(sortedMap); !sorted {
		if object, ok := value.(traits.Mapper); ok {
			return writtenMap{object}
		}
	}
	return value
}

// toJSON reads on after an error, so that one pass meets every Lazy value that is still to be fetched.
func toJSON(value ref.Val) (any, error) {
	var failure error
	element := func(value ref.Val) any {
		converted, err := toJSON(value)
		failure = cmp.Or(failure, err)
		return converted
	}
	switch value := inOrder(value).(type) {
	case *types.Err:
		return nil, value
	case types.Null:
		return nil, nil //nolint:nilnil // JSON's null
	case types.Bool, types.String:
		return value.Value(), nil
	case types.Int, types.Uint, types.Double:
		return written{Val: value}.json()
	case written:
		return value.json()
	case *types.Optional:
		return toJSON(value.GetValue())
	case traits.Lister:
		list := []any{}
		for it := value.Iterator(); it.HasNext() == types.True; {
			list = append(list, element(it.Next()))
		}
		return list, failure
	case traits.Mapper:
		object := map[string]any{}
		for it := value.Iterator(); it.HasNext() == types.True; {
			key := it.Next()
			object[fmt.Sprint(key.Value())] = element(value.Get(key))
		}
		return object, failure
	default:
		return toJSON(value.ConvertToType(types.StringType))
	}
}

// Render returns a JSON value as a step receives it: a string as it is, anything else as JSON.
func Render(value any) []byte {
	if text, ok := value.(string); ok {
		return []byte(text)
	}
	return Encode(value)
}

// Encode returns a JSON value as JSON, in one canonical form.
func Encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a JSON value always encodes
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
