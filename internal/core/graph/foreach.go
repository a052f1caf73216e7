package graph

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

const (
	defaultItemParallelism = 100
	// matrixExclude is the entry of a matrix that lists what to leave out.
	matrixExclude = "exclude"
)

// ForEach is a fan-out over a list, or over the combinations of several.
type ForEach struct {
	// Lists holds the one list of items, or the lists of a matrix in the order of their names.
	Lists  []List
	Matrix bool
	// Exclude holds the combinations of a matrix to leave out. Each may name only some of the lists.
	Exclude     []map[string]any
	Key         *expr.Expr
	Sequential  bool
	Parallelism int
	// MaxFailures is zero for no limit.
	MaxFailures int
}

// List is the value of Expr, or Literal if that is nil.
type List struct {
	Binding
	Literal []any
}

func compileForEach(at place, spec *v1alpha1.ForEach) *ForEach {
	each := &ForEach{
		Matrix: spec.Matrix != nil, Sequential: spec.Sequential,
		Parallelism: int(cmp.Or(spec.Parallelism, defaultItemParallelism)), MaxFailures: int(spec.MaxFailures),
	}
	if each.Sequential && (spec.Parallelism > 1 || spec.MaxFailures != 0) {
		at.child("sequential").report("sequential items run one at a time and stop at a failure, so parallelism and maxFailures do not apply")
	}
	return each
}

// compileItems compiles the lists of a fan-out, and its key.
func (c *compiler) compileItems(at place, each *ForEach, spec *v1alpha1.ForEach, sees visible) {
	switch {
	case !each.Matrix:
		each.Lists = []List{c.compileList(at.child("items"), "", "forEach.items", spec.Items, sees)}
	case spec.Items.Raw != nil:
		at.report("a fan-out has items or matrix, not both")
	default:
		for _, name := range slices.Sorted(maps.Keys(spec.Matrix)) {
			if name != matrixExclude {
				each.Lists = append(each.Lists, c.compileList(at.child("matrix", name), name, "forEach.matrix."+name, spec.Matrix[name], sees))
			}
		}
		each.Exclude = compileExclude(at.child("matrix"), spec.Matrix, len(each.Lists))
	}
	if sees.item = true; spec.Key != "" {
		each.Key = c.expression(at.child("key"), spec.Key, sees)
	}
	var literals [][]any
	for _, list := range each.Lists {
		if list.Literal == nil {
			return
		}
		literals = append(literals, list.Literal)
	}
	items, err := each.Items(literals)
	if err == nil && spec.Key == "" {
		_, err = NameItems(items, each.DefaultKey)
	}
	if err != nil && each.Matrix {
		at.child("matrix").report("%v", err)
	} else if err != nil {
		at.child("items").report("%v", err)
	}
}

func (c *compiler) compileList(at place, name, field string, written apiextensionsv1.JSON, sees visible) List {
	list := List{Binding: Binding{Name: name, Field: field}}
	switch value := Decode(written).(type) {
	case []any:
		list.Literal = value
		findItemMistakes(at, value)
	case string:
		if list.Expr = c.expression(at, value, sees); list.Expr != nil && !list.Expr.MayBeList() {
			at.report("%q does not give a list", value)
		}
	default:
		at.report("must be a list, or an expression that gives one")
	}
	return list
}

func compileExclude(at place, matrix map[string]apiextensionsv1.JSON, lists int) (exclude []map[string]any) {
	if findKeyMistakes(at, matrix); lists == 0 {
		at.report("a matrix needs at least one list")
	}
	written := Decode(matrix[matrixExclude])
	entries, isList := written.([]any)
	if written != nil && !isList {
		at.child(matrixExclude).report("must be a list of combinations, such as [{os: windows, arch: arm64}]")
	}
	for i, entry := range entries {
		combination, _ := entry.(map[string]any)
		if len(combination) == 0 {
			at.child(matrixExclude).index(i).report("must be a combination, such as {os: windows, arch: arm64}")
		}
		for _, name := range slices.Sorted(maps.Keys(combination)) {
			if _, known := matrix[name]; !known || name == matrixExclude {
				at.child(matrixExclude).index(i).child(name).report("the matrix has no list of this name")
			}
		}
		exclude = append(exclude, combination)
	}
	return exclude
}

// Items returns the items of the fan-out, given the value of each of its lists.
func (f *ForEach) Items(lists [][]any) ([]any, error) {
	if !f.Matrix {
		return lists[0], nil
	}
	combinations := []map[string]any{{}}
	for i, list := range lists {
		if len(combinations)*len(list) > MaxItems {
			return nil, fmt.Errorf("the matrix has more than %d combinations", MaxItems)
		}
		var longer []map[string]any
		for _, combination := range combinations {
			for _, value := range list {
				longer = append(longer, maps.Clone(combination))
				longer[len(longer)-1][f.Lists[i].Name] = value
			}
		}
		combinations = longer
	}
	items := []any{}
	for _, combination := range combinations {
		if !slices.ContainsFunc(f.Exclude, func(part map[string]any) bool { return includes(combination, part) }) {
			items = append(items, combination)
		}
	}
	return items, nil
}

func includes(combination, part map[string]any) bool {
	for name, value := range part {
		if !reflect.DeepEqual(combination[name], value) {
			return false
		}
	}
	return true
}

// DefaultKey names an item of a fan-out that has no key. A combination is named as in arch=arm64,os=linux.
func (f *ForEach) DefaultKey(item any) (string, error) {
	combination, _ := item.(map[string]any)
	if !f.Matrix {
		return DefaultKey(item)
	}
	parts := make([]string, len(f.Lists))
	for i, list := range f.Lists {
		key, _ := DefaultKey(combination[list.Name])
		parts[i] = list.Name + "=" + key
	}
	return DefaultKey(strings.Join(parts, ","))
}
