package expr

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/test/bounded"
)

func TestRunawayExpressionsAreRefused(t *testing.T) {
	large := scope()
	keys := map[string]any{}
	for i := range 50_000 {
		keys[fmt.Sprint(i)] = true
	}
	large[Inputs].(map[string]any)["text"], large[Inputs].(map[string]any)["keys"] = strings.Repeat("a", 1<<20), keys
	shared := "[inputs.n]" + strings.Repeat(".map(a, [a, a])", 60)
	for name, source := range map[string]string{
		"replace":        `inputs.text.replace("", inputs.text)`,
		"join":           `inputs.many.join(inputs.text)`,
		"split":          `inputs.text.replace("a", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa").split("")`,
		"format":         `"%s".format([inputs.many.map(x, inputs.text)])`,
		"search":         `inputs.text.indexOf(inputs.text.substring(500000) + "b")`,
		"match":          `inputs.text.matches("` + strings.Repeat("[ab]{1000}", 100) + `c")`,
		"distinct":       `lists.range(1000000).distinct()`,
		"doubled text":   "[inputs.text]" + strings.Repeat(".map(a, a + a)", 40),
		"doubled list":   "[inputs.many]" + strings.Repeat(".map(a, a + a)", 40) + `[0].exists(x, x == "y")`,
		"shared result":  shared,
		"shared compare": shared + " == " + shared,
		"shared member":  "[" + shared + "].exists(a, a in [a])",
		"shared flatten": shared + ".flatten(100)",
		"idle loops":     `inputs.many.filter(a, inputs.many.filter(b, false) != [])`,
		"sorted keys":    `inputs.many.all(a, inputs.keys.exists(k, true))`,
		"long key":       `inputs.many.map(a, inputs.keys[?inputs.text])`,
		"swallowed":      `inputs.many.join(inputs.text) == "" || true`,
		"doubled type":   "[inputs.n]" + strings.Repeat(".map(a, {a: a})", 40) + ".map(a, inputs.many.join(inputs.text))",
		"doubled macro":  "inputs.?n" + strings.Repeat(".optMap(a, a)", 40),
		"long source":    strings.Repeat(" ", MaxLength) + "1",
	} {
		t.Run(name, func(t *testing.T) {
			bounded.Run(t, func() {
				compiled, err := Compile(source, isName)
				if err == nil {
					_, _, err = compiled.Eval(large)
				}
				if err == nil || !strings.Contains(err.Error(), "work the value out in a step") && !strings.Contains(err.Error(), "at most") {
					t.Errorf("got %v", err)
				}
			})
		})
	}
}

func TestLargeHonestExpressionsPass(t *testing.T) {
	large := scope()
	large[Inputs].(map[string]any)["text"] = strings.Repeat("a", 32<<20)
	for source, want := range map[string]int{
		`inputs.text + inputs.text`: 64 << 20,
		`lists.range(50000).map(i, {"n": i, "name": "item-" + string(i)}).filter(x, x.n % 2 == 0).sortBy(x, x.name).map(x, "x").join()`: 25_000,
		`inputs.many.filter(x, x.matches("^[a-z]+$") && x in ["x", "y"] && size(inputs.many) > 0).join()`:                               50_000,
	} {
		compiled, err := Compile(source, isName)
		if err != nil {
			t.Fatal(err)
		}
		if value, _, err := compiled.Eval(large); err != nil || len(Render(value)) != want {
			t.Errorf("%s gave %d bytes, %v", source, len(Render(value)), err)
		}
	}
}

func TestAPacerEndsAnEvaluation(t *testing.T) {
	compiled, err := Compile("lists.range(100000).all(i, i >= 0) || true", func(string) bool { return false })
	if err != nil {
		t.Fatal(err)
	}
	calls := 0
	_, cost, err := compiled.EvalPaced(nil, func() error {
		if calls++; calls == 3 {
			return errors.New("the run was deleted")
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "the run was deleted") || cost > 150_000 {
		t.Errorf("it went on for %d operations, and ended with %v", cost, err)
	}
}
