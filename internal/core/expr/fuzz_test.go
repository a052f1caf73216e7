package expr

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"
)

// FuzzExpression holds the metered evaluation to CEL's own, of an expression that nothing has rewritten.
func FuzzExpression(f *testing.F) {
	for _, source := range []string{
		`inputs.n-1`, `inputs.m.map(k, k).join("")`, `inputs.?absent.orValue("none")`, `steps.unit-test.outputs.log-file.split(" ", 2)`,
		`inputs.?n.optMap(a, a + 1).optFlatMap(b, optional.of([b]))`, `[3, 1, 2].sortBy(x, -x).reverse().slice(0, 2)`,
		`inputs.m[["a", "c"][inputs.n - 2]]`, `inputs.m[?inputs.dry-run ? "a" : "z"].or(optional.of(1)).value()`,
		`{"k": [inputs.x], ?"o": inputs.?z}.k[0]`, `(inputs.n > 2 ? inputs.m : {}).c`, `has(inputs.m.a) && !("z" in inputs.m)`,
		`"%s-%d".format([inputs.m.c, inputs.n]).replace("-", "+", 1).matches("^<")`, `math.greatest(1, inputs.x, 2)`,
		`[[1], [2, 2]].flatten().distinct().exists_one(x, x == 2)`, `inputs.absent == 1 || type(inputs.n) == int`,
		`lists.range(3).map(i, i > 0, lists.range(i).all(j, j < i))`, `strings.quote("a").indexOf("a") + size(b"ab")`,
	} {
		f.Add(source)
	}
	small := scope()
	delete(small[Inputs].(map[string]any), "many")
	small[Inputs].(map[string]any)["x"] = json.Number("2.5") // CEL by itself cannot calculate with the written 2.50
	f.Fuzz(func(t *testing.T, source string) {
		compiled, err := Compile(source, isName)
		if err != nil {
			return
		}
		value, _, err := compiled.Eval(small)
		switch {
		case err == nil && !json.Valid(Encode(value)):
			t.Fatalf("%v is no JSON value", value)
		case err != nil && strings.HasPrefix(err.Error(), "internal error") && !errors.Is(unmetered(source, small, new(any)), errPanic):
			t.Fatal(err)
		case err != nil && err.Error() == errTooCostly.Error(), strings.Contains(source, "{") && loops.MatchString(source): // CEL takes a written map in any order
			return
		}
		var want any
		if plain := unmetered(source, small, &want); !errors.Is(plain, errUnchecked) && ((plain == nil) != (err == nil) || err == nil && !bytes.Equal(Encode(value), Encode(want))) {
			t.Fatalf("got %v, %v; want %v, %v", value, err, want, plain)
		}
	})
}

var loops = regexp.MustCompile(`map|filter|all|exists`)

var errUnchecked, errPanic = errors.New("only the types of macros' variables refuse it"), errors.New("CEL itself panics")

func unmetered(source string, scope Scope, value *any) error {
	env, _ := environment()
	checked, issues := env.Compile(quoteNames(source, isName))
	if issues.Err() != nil {
		return errUnchecked
	}
	program, err := env.Program(checked)
	if err != nil {
		return err
	}
	result, _, err := program.Eval(scope.variables())
	if err != nil && strings.HasPrefix(err.Error(), "internal error") {
		return errPanic
	} else if err != nil {
		return err
	}
	*value, err = toJSON(result)
	return err
}
