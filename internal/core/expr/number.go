package expr

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// written is a number that remembers its JSON text, because CEL's own types would print it
// differently: 1.0, 1e-07, or a 128-bit seed. It is passed on as that text. operands.go says what
// functions do with it.
type written struct {
	// Val is the nearest int, uint or double.
	ref.Val
	text string
	// wide says that the text has more digits than Val holds.
	wide bool
}

// numberOf returns a plain int or double if that prints as the same text, which is the usual case.
func numberOf(number json.Number) ref.Val {
	text := string(number)
	if whole, err := number.Int64(); err == nil {
		if text == "-0" {
			return written{Val: types.IntZero, text: text}
		}
		return types.Int(whole)
	}
	nearest, _ := number.Float64() // out of range gives an infinity, which fitsDouble refuses
	if printed, _ := json.Marshal(nearest); string(printed) == text {
		return types.Double(nearest)
	}
	return written{Val: types.Double(nearest), text: text, wide: !fitsDouble(text, nearest)}
}

// fitsDouble reports whether a double has all the digits of a number. A fraction also fits if it is
// that double printed at greater length, as C's %.17g prints 0.1 as 0.10000000000000001.
func fitsDouble(text string, nearest float64) bool {
	if math.IsInf(nearest, 0) {
		return false
	}
	exact := parseDecimal(text)
	printsAs := func(precision int) bool {
		return parseDecimal(strconv.FormatFloat(nearest, 'e', precision, 64)) == exact
	}
	return printsAs(-1) || strings.ContainsAny(text, ".eE") && printsAs(len(exact.digits)-1)
}

// asWritten returns any number as a written one, and reports whether the value is a number.
func asWritten(value ref.Val) (written, bool) {
	switch value := value.(type) {
	case written:
		return value, true
	case types.Int, types.Uint, types.Double:
		return written{Val: value}, true
	default:
		return written{}, false
	}
}

// json returns the number's text. An infinity that an expression has made has none.
func (w written) json() (json.Number, error) {
	if w.text != "" {
		return json.Number(w.text), nil
	}
	text, err := json.Marshal(w.Val.Value())
	return json.Number(text), err
}

// Compare implements traits.Comparer, and takes all the digits of a wide number into account.
func (w written) Compare(value ref.Val) ref.Val {
	other, ok := asWritten(value)
	if !ok {
		return types.MaybeNoSuchOverloadErr(value)
	}
	if w.wide || other.wide {
		left, leftErr := w.json()
		if right, err := other.json(); err == nil && leftErr == nil {
			return types.Int(parseDecimal(string(left)).compare(parseDecimal(string(right))))
		}
	}
	return w.Val.(traits.Comparer).Compare(other.Val)
}

// Equal implements ref.Val.
func (w written) Equal(other ref.Val) ref.Val { return types.Bool(w.Compare(other) == types.IntZero) }

// IsZeroValue implements traits.Zeroer.
func (w written) IsZeroValue() bool { return w.Equal(types.IntZero) == types.True }

// Value implements ref.Val. Functions such as format refuse the text of a wide number, and so cannot round it.
func (w written) Value() any {
	if w.wide {
		return json.Number(w.text)
	}
	return w.Val.Value()
}

// decimal is the number sign × 0.digits × 10^exponent, in one form for each value. Unlike a
// big.Rat, it stays small for a number such as 1e999999999.
type decimal struct {
	sign     int
	digits   string
	exponent int64
}

func parseDecimal(text string) decimal {
	mantissa, power, _ := strings.Cut(strings.ToLower(text), "e")
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return decimal{}
	}
	exponent, _ := strconv.ParseInt(power, 10, 62) // zero if there is none, and the limit if it is out of range
	d := decimal{sign: 1, digits: strings.TrimRight(digits, "0"), exponent: exponent + int64(len(digits)-len(fraction))}
	if negative {
		d.sign = -1
	}
	return d
}

func (d decimal) compare(other decimal) int {
	return cmp.Or(cmp.Compare(d.sign, other.sign), d.sign*cmp.Or(cmp.Compare(d.exponent, other.exponent), strings.Compare(d.digits, other.digits)))
}
