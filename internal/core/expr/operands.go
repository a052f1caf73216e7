package expr

import (
	"slices"
	"strconv"

	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// CEL's functions know only CEL's own numbers. This file converts each written number that a
// function is given, and replaces the functions that compare numbers inside lists and maps.

// conversion turns an operand into what a function can work with.
type conversion func(ref.Val) ref.Val

func conversionFor(function string) conversion {
	switch function {
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		return forComparison
	case "sort", "@sortByAssociatedKeys", "math.@min", "math.@max":
		return forSorting
	case overloads.TypeConvertString:
		return forString
	case overloads.TypeConvertUint:
		return forUint
	case overloads.TypeConvertDouble:
		return forDouble
	}
	if equalityFunctions[function] != nil {
		return unchanged
	}
	return forArithmetic
}

func unchanged(value ref.Val) ref.Val { return value }

func forArithmetic(value ref.Val) ref.Val {
	switch number, ok := value.(written); {
	case !ok:
		return value
	case number.wide:
		return losesDigits(number.text)
	default:
		return number.Val
	}
}

func losesDigits(number string) ref.Val {
	return types.NewErr("calculating with %.50s would lose digits; do it in a step, or round it with double(string(...))", number)
}

// forComparison makes every number a written one, whose Compare takes both kinds.
func forComparison(value ref.Val) ref.Val {
	if number, ok := asWritten(value); ok {
		return number
	}
	return value
}

func forSorting(value ref.Val) ref.Val {
	list, ok := value.(traits.Lister)
	if !ok {
		return forComparison(value)
	}
	var elements []ref.Val
	for it := list.Iterator(); it.HasNext() == types.True; {
		elements = append(elements, forComparison(it.Next()))
	}
	return types.NewRefValList(adapter{}, elements)
}

func forString(value ref.Val) ref.Val {
	if number, ok := value.(written); ok && number.text != "" {
		return types.String(number.text)
	}
	return forArithmetic(value)
}

func forUint(value ref.Val) ref.Val {
	if number, ok := value.(written); ok {
		if whole, err := strconv.ParseUint(number.text, 10, 64); err == nil {
			return types.Uint(whole)
		}
	}
	return forArithmetic(value)
}

func forDouble(value ref.Val) ref.Val {
	switch value = forArithmetic(value); value.(type) {
	case types.Int, types.Uint:
		text := text(value.ConvertToType(types.StringType))
		if !fitsDouble(text, float64(value.ConvertToType(types.DoubleType).(types.Double))) {
			return losesDigits(text)
		}
	}
	return value
}

// equalityFunctions replace CEL's own, to which [1] and the written [1.0] would differ.
var equalityFunctions = map[string]functions.FunctionOp{
	operators.Equals:    func(in ...ref.Val) ref.Val { return types.Bool(equal(in[0], in[1])) },
	operators.NotEquals: func(in ...ref.Val) ref.Val { return types.Bool(!equal(in[0], in[1])) },
	operators.In:        func(in ...ref.Val) ref.Val { return contains(in[1], in[0]) },
	"distinct":          func(in ...ref.Val) ref.Val { return distinct(in[0]) },
}

func equal(a, b ref.Val) bool {
	if number, ok := b.(written); ok {
		return number.Equal(a) == types.True
	}
	switch a := a.(type) {
	case traits.Lister:
		b, ok := b.(traits.Lister)
		return ok && equalLists(a, b)
	case traits.Mapper:
		b, ok := b.(traits.Mapper)
		return ok && equalMaps(a, b)
	case *types.Optional:
		if b, ok := b.(*types.Optional); ok && a.HasValue() && b.HasValue() {
			return equal(a.GetValue(), b.GetValue())
		}
	}
	return types.Equal(a, b) == types.True
}

func equalLists(a, b traits.Lister) bool {
	same := a.Size() == b.Size()
	for left, right := a.Iterator(), b.Iterator(); same && left.HasNext() == types.True; {
		same = equal(left.Next(), right.Next())
	}
	return same
}

func equalMaps(a, b traits.Mapper) bool {
	if a.Size() != b.Size() {
		return false
	}
	// It reads on after a difference, so that one pass meets every Lazy value that is still to be fetched.
	same := true
	for it := a.Iterator(); it.HasNext() == types.True; {
		key := it.Next()
		other, found := b.Find(key)
		same = found && equal(a.Get(key), other) && same
	}
	return same
}

func contains(container, sought ref.Val) ref.Val {
	switch container := container.(type) {
	case traits.Lister:
		for it := container.Iterator(); it.HasNext() == types.True; {
			if equal(sought, it.Next()) {
				return types.True
			}
		}
		return types.False
	case traits.Mapper:
		if number, ok := sought.(written); ok && !number.wide {
			sought = number.Val
		}
		return container.Contains(sought)
	default:
		return types.NoSuchOverloadErr()
	}
}

func distinct(value ref.Val) ref.Val {
	list, ok := value.(traits.Lister)
	if !ok {
		return types.NoSuchOverloadErr()
	}
	var kept []ref.Val
	for it := list.Iterator(); it.HasNext() == types.True; {
		element := it.Next()
		if !slices.ContainsFunc(kept, func(earlier ref.Val) bool { return equal(element, earlier) }) {
			kept = append(kept, element)
		}
	}
	return types.NewRefValList(adapter{}, kept)
}
