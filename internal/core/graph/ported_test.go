package graph

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

func TestHabitsFromOtherEnginesGetAdvice(t *testing.T) {
	advice := func(spec string) string {
		run := fromYAML[v1alpha1.WorkflowRunSpec](t, spec)
		run.Defaults = &v1alpha1.Settings{Image: "base"}
		compiled, problems := Admit(run, nil, stored(t, map[string]string{"again": `steps: [{name: a, uses: again}]`}))
		if len(problems) > 0 {
			return "error: " + problems.String()
		}
		return compiled.Warnings.String()
	}
	g := NewWithT(t)
	for spec, want := range map[string]string{
		`steps: [{name: a, run: "echo {{inputs.parameters.x}}"}]`:                 `^spec.steps\[0\].run.*: {{inputs.parameters.x}} is not replaced; pass values in with`,
		`steps: [{name: g, steps: [{name: a, run: "date > $(results.x.path)"}]}]`: `^spec.*\$\(results.x.path\) is not replaced.*REPRISE_OUTPUTS`,
		`steps: [{name: a, command: [echo, "{{item}}"]}]`:                         `^spec.*command\[1\].*set.command`,
		`steps: [{name: a, args: ["$(params.x[*])"]}]`:                            `^spec.*args\[0\].*set.args`,
		`steps: [{name: a, run: x, env: [{name: X, value: $(params.x)}]}]`:        `^spec.*env\[0\].*expression in with`,
		`steps: [{name: a, run: x, forEach: {matrix: {os: [a], include: [b]}}}]`:  `^spec.*matrix.include.*adds no combinations`,
		`template: again`: `^error: .*give their group a loop`,
		`steps: [{name: a, run: x, forEach: {items: [1]}}, {name: b, run: x, with: {X: steps.a.outputs.x}}]`: `^error: .*steps.a.keys.map\(k, steps.a.items\[k\].outputs.NAME\)`,
	} {
		g.Expect(advice(spec)).To(MatchRegexp(want), spec)
	}
	g.Expect(advice(`steps: [{name: a, run: "docker inspect -f '{{.Id}} {{items}}' $(params) $(./tasks.sh)"}]`)).To(BeEmpty())
}
