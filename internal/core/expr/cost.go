package expr

import (
	"math/bits"
	"regexp/syntax"
	"strings"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// bytesPerOperation is how much text one operation reads or writes.
const bytesPerOperation = 16

// cost says how many operations a call on these operands takes at most.
type cost func(operands []ref.Val) int64

// costOf returns nil for a function that does not look into its operands.
func costOf(function string) cost {
	switch function {
	case operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Conditional, operators.NotStrictlyFalse,
		operators.OptSelect, "or", "orValue", "value", "hasValue", "optional.of", "optional.ofNonZeroValue", "dyn", "type", "first", "last":
		return nil
	}
	if special := costs[function]; special != nil {
		return special
	}
	return onePass
}

var costs = map[string]cost{
	"size":              func(in []ref.Val) int64 { return textCost(in[0]) },
	operators.Add:       addCost,
	operators.Equals:    equalityCost,
	operators.NotEquals: equalityCost,
	operators.In:        membershipCost,
	"replace":           replaceCost,
	"split":             func(in []ref.Val) int64 { return onePass(in) + occurrences(in, 2) },
	"indexOf":           searchCost,
	"lastIndexOf":       searchCost,
	"matches":           matchCost,
	"join": func(in []ref.Val) int64 {
		return weight(in[0]) + length(in[0])*int64(len(text(in[len(in)-1])))/bytesPerOperation
	},
	"format":                func(in []ref.Val) int64 { return int64(len(text(in[0]))) + weight(in[1]) },
	"flatten":               func(in []ref.Val) int64 { return weigh(in[0], costLimit, false) },
	"distinct":              func(in []ref.Val) int64 { return weight(in[0]) * (1 + length(in[0])/4) },
	"sort":                  sortCost,
	"@sortByAssociatedKeys": sortCost,
	"lists.range":           func(in []ref.Val) int64 { return number(in[0]) },
}

func text(value ref.Val) string {
	s, _ := value.(types.String)
	return string(s)
}

// number returns a count that is safe to add and to multiply.
func number(value ref.Val) int64 {
	if count, ok := value.(written); ok {
		value = count.Val
	}
	n, _ := value.(types.Int)
	return min(max(int64(n), 0), costLimit+1)
}

// length returns that of a list, and zero for anything else.
func length(value ref.Val) int64 {
	if list, ok := value.(traits.Lister); ok {
		return number(list.Size())
	}
	return 0
}

// keysCost is that of putting a map's keys in order.
func keysCost(value ref.Val) int64 {
	if object, ok := value.(traits.Mapper); ok {
		return 4 * number(object.Size())
	}
	return 0
}

func textCost(value ref.Val) int64 {
	data, _ := value.(types.Bytes)
	digits, _ := value.(written)
	return int64(len(data)+len(digits.text)+len(text(value))) / bytesPerOperation
}

func onePass(in []ref.Val) (cost int64) {
	for _, operand := range in {
		cost += textCost(operand) + length(operand)
	}
	return cost
}

// weight counts all that a value holds, a shared part as often as it is held. It stops past the limit.
func weight(value ref.Val) int64 { return weigh(value, costLimit, true) }

// weigh leaves text and maps alone unless whole is set, since reading a map fetches its Lazy values.
func weigh(value ref.Val, room int64, whole bool) int64 {
	total := int64(1)
	switch value := value.(type) {
	case traits.Lister:
		for it := value.Iterator(); total <= room && it.HasNext() == types.True; {
			total += weigh(it.Next(), room-total, whole)
		}
	case traits.Mapper:
		if !whole {
			break
		}
		for it := value.Iterator(); total <= room && it.HasNext() == types.True; {
			key := it.Next()
			total += 1 + textCost(key) + weigh(value.Get(key), room-total, whole)
		}
	case *types.Optional:
		if whole && value.HasValue() {
			total += weigh(value.GetValue(), room-total, whole)
		}
	default:
		if whole {
			total += textCost(value)
		}
	}
	return total
}

func addCost(in []ref.Val) int64 {
	if _, grows := in[0].(traits.MutableLister); grows { // the result of a map or a filter so far
		return onePass(in[1:])
	}
	return onePass(in)
}

func equalityCost(in []ref.Val) int64 {
	if _, isNumber := asWritten(in[0]); isNumber {
		return 1 + onePass(in)
	}
	if in[0].Type() != in[1].Type() || length(in[0]) != length(in[1]) || keysCost(in[0]) != keysCost(in[1]) || textCost(in[0]) != textCost(in[1]) {
		return 0
	}
	return weight(in[0])
}

func membershipCost(in []ref.Val) int64 {
	sought := weight(in[0])
	if sought > 4 && length(in[1]) > 0 {
		return sought + weight(in[1])
	}
	return sought + length(in[1])
}

// occurrences counts the second operand in the first, up to the limit that may stand at an index.
func occurrences(in []ref.Val, limitAt int) int64 {
	count := int64(strings.Count(text(in[0]), text(in[1])))
	if len(in) > limitAt && number(in[limitAt]) > 0 {
		return min(count, number(in[limitAt]))
	}
	return count
}

func replaceCost(in []ref.Val) int64 {
	return onePass(in) + occurrences(in, 3)*int64(len(text(in[2])))/bytesPerOperation
}

func searchCost(in []ref.Val) int64 { return onePass(in) + textCost(in[0])*int64(len(text(in[1]))) }

func sortCost(in []ref.Val) int64 {
	keys := in[len(in)-1]
	return weight(keys) * int64(1+bits.Len64(uint64(length(keys)))/4)
}

func matchCost(in []ref.Val) int64 {
	pattern := text(in[1])
	if len(pattern) > MaxLength {
		return costLimit + 1
	}
	return int64(len(pattern)) + PatternSize(pattern)*(1+textCost(in[0])/2)
}

// PatternSize estimates the instructions that a regular expression compiles to, which a repeat
// multiplies. It is zero for one that is invalid.
func PatternSize(pattern string) int64 {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0
	}
	return instructions(parsed)
}

func instructions(node *syntax.Regexp) int64 {
	size := int64(1)
	if node.Op == syntax.OpLiteral {
		size = int64(len(node.Rune))
	}
	for _, sub := range node.Sub {
		size += instructions(sub) * int64(max(1, node.Min, node.Max))
	}
	return size
}
