package expr

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func isName(word string) bool {
	return slices.Contains([]string{"unit-test", "dry-run", "n", "m"}, word)
}

func scope() Scope {
	many := make([]any, 50_000)
	for i := range many {
		many[i] = "x"
	}
	return Scope{
		Inputs: map[string]any{
			"n": json.Number("3"), "x": json.Number("2.50"), "big": json.Number("9007199254740993"), "dry-run": true,
			"m": map[string]any{"c": "<", "a": "&", "b": nil}, "many": many,
		},
		Steps: map[string]any{"unit-test": map[string]any{"outputs": map[string]any{
			"log-file": Lazy(func() (any, error) { return "it's $(fine)\n", nil }),
			"broken":   Lazy(func() (any, error) { return nil, errors.New("not here") }),
		}}},
	}
}

func TestValuesReachAStepAsWritten(t *testing.T) {
	for source, want := range map[string]string{
		`inputs.n`:                    "3",
		`inputs.n-1`:                  "2",
		`inputs.n-inputs.n`:           "0",
		`inputs.x`:                    "2.50",
		`inputs.big`:                  "9007199254740993",
		`inputs.x > 2`:                "true",
		`inputs.dry-run`:              "true",
		`inputs.m`:                    `{"a":"&","b":null,"c":"<"}`,
		`inputs.m.map(k, k).join("")`: "abc",
		`{"d": 1, "b": 1, "e": 1, "a": 1, "c": 1}.map(k, k).join("")`: "abcde",
		`inputs.?absent.orValue("none")`:                              "none",
		`"a.unit-test" + string(inputs.n)`:                            "a.unit-test3",
		`steps.unit-test.outputs.log-file`:                            "it's $(fine)\n",
		`steps["unit-test"].outputs.log-file`:                         "it's $(fine)\n",
		`has(steps.unit-test.outputs.other)`:                          "false",
		`size(inputs.many.map(x, x + "-end"))`:                        "50000",
	} {
		compiled, err := Compile(source, isName)
		if err != nil {
			t.Errorf("%s: %v", source, err)
			continue
		}
		value, _, err := compiled.Eval(scope())
		if got := string(Render(value)); err != nil || got != want {
			t.Errorf("%s = %q, %v; want %q", source, got, err, want)
		}
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	for source, want := range map[string]string{
		`steps.unit-test.outputs`:                "not here",
		`inputs.absent`:                          "no such key: absent",
		`inputs.x / 0.0`:                         "unsupported value",
		`inputs.many.map(a, inputs.many.join())`: "cost limit",
	} {
		compiled, err := Compile(source, isName)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		if _, _, err := compiled.Eval(scope()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s failed with %v; want %q", source, err, want)
		}
	}
}

func TestRefsLeaveOutMacroVariables(t *testing.T) {
	compiled, err := Compile(`has(inputs.a) ? steps["b"].outputs.c.map(item, item.d) : [item]`, isName)
	if err != nil {
		t.Fatal(err)
	}
	want := []Ref{
		{Variable: Inputs, Path: []string{"a"}, Optional: true},
		{Variable: Steps, Path: []string{"b", "outputs", "c"}},
		{Variable: Item},
	}
	if diff := cmp.Diff(want, compiled.Refs); diff != "" {
		t.Error(diff)
	}
}
