package expr

import (
	"encoding/json"
	"strings"
	"testing"
)

func evalNumbers(t *testing.T, source string) (string, error) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(`{
		"one": 1.0, "rate": 1e-07, "seed": 18446744073709551557, "next": 18446744073709551558, "odd": 9007199254740993,
		"third": 0.33333333333333333333, "tenth": 0.10000000000000001, "huge": 1e999999999, "tiny": -1e-999999999, "zero": -0,
		"list": [2.50, 1.0, 0.5, 1.00], "object": {"a": [1.0], "b": 243799254704924441050048792905230269161}}`))
	decoder.UseNumber()
	var inputs map[string]any
	if err := decoder.Decode(&inputs); err != nil {
		t.Fatal(err)
	}
	compiled, err := Compile(source, isName)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	value, _, err := compiled.Eval(Scope{Inputs: inputs})
	return string(Render(value)), err
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	for source, want := range map[string]string{
		`[inputs.one, inputs.rate, inputs.seed, inputs.huge, inputs.zero]`: "[1.0,1e-07,18446744073709551557,1e999999999,-0]",
		`inputs.object`: `{"a":[1.0],"b":243799254704924441050048792905230269161}`,
		`{"k": true ? inputs.?one.orValue(2) : 3}`:                  `{"k":1.0}`,
		`(inputs.list.filter(x, x >= 1) + [inputs.rate]).reverse()`: "[1e-07,1.00,1.0,2.50]",
		`inputs.list.distinct().sort()`:                             "[0.5,1.0,2.50]",
		`[inputs.next, inputs.seed].sortBy(x, x)`:                   "[18446744073709551557,18446744073709551558]",
		`[math.greatest(inputs.list), math.least(3, inputs.one)]`:   "[2.50,1.0]",
		`string(inputs.seed) + "/" + string(inputs.one)`:            "18446744073709551557/1.0",

		`[inputs.one * 2.5, -inputs.one, inputs.tenth * 10.0, inputs.zero + 1, int(inputs.one)]`: "[2.5,-1,1,1,1]",
		`[uint(inputs.seed) % 1000u, double(string(inputs.third)), [7, 8][inputs.one]]`:          "[557,0.3333333333333333,8]",
		`[2, 1].sort()[0] + math.greatest(1, 2)`:                                                 "3",
		`"%.2f".format([inputs.one])`:                                                            "1.00",
	} {
		if got, err := evalNumbers(t, source); err != nil || got != want {
			t.Errorf("%s = %s, %v; want %s", source, got, err, want)
		}
	}
}

func TestNumbersCompareByValue(t *testing.T) {
	for _, source := range []string{
		`1 == inputs.one && inputs.one == 1.0 && inputs.one != "1.0" && inputs.one != null && inputs.tenth == 0.1`,
		`[1] == inputs.object.a && {"a": [1], "b": inputs.object.b} == inputs.object && optional.of(1.0) == inputs.?one`,
		`1 in inputs.list && inputs.one in [1] && inputs.one in {1: 2} && !(inputs.seed in [inputs.next]) && !(inputs.seed in {1: 2})`,
		`inputs.seed != inputs.next && inputs.seed < inputs.next && 0 < inputs.seed && inputs.seed == 18446744073709551557u`,
		`0.3 < inputs.third && inputs.huge > inputs.seed && inputs.tiny < 0 && inputs.tiny > -1`,
		`type(inputs.one) == double && !optional.ofNonZeroValue(inputs.zero).hasValue()`,
	} {
		if got, err := evalNumbers(t, source); err != nil || got != "true" {
			t.Errorf("%s = %s, %v", source, got, err)
		}
	}
}

func TestArithmeticThatWouldLoseDigitsFails(t *testing.T) {
	for source, want := range map[string]string{
		`inputs.seed + 1.0`:           "calculating with 18446744073709551557 would lose digits",
		`-inputs.seed`:                "would lose digits",
		`2.0 * inputs.third`:          "would lose digits",
		`math.round(inputs.object.b)`: "would lose digits",
		`double(inputs.seed)`:         "would lose digits",
		`double(inputs.odd)`:          "would lose digits",
		`inputs.tiny * 1.0`:           "would lose digits",
		`inputs.odd * inputs.odd`:     "overflow",
		`"%s".format([inputs.seed])`:  "error during formatting",
	} {
		if got, err := evalNumbers(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s = %s, %v; want the error %q", source, got, err, want)
		}
	}
}
