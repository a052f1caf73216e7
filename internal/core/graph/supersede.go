package graph

import (
	"github.com/reprise-dev/reprise/internal/core/expr"
)

// MaxSupersede is the length in bytes of the longest value of supersede.
const MaxSupersede = 1 << 10

// compileSupersede evaluates supersede. A run's own expression wins over that of its template.
func (c *compiler) compileSupersede() {
	at, source := c.root.child("supersede"), c.pipeline.Supersede
	if own := c.graph.Workflow.Supersede; own != "" {
		at, source = c.root.inRun().child("supersede"), own
	}
	if source != "" {
		c.graph.Supersede = c.textBeforeSteps(at, source, MaxSupersede)
	}
}

// textBeforeSteps returns the value of an expression over inputs and run, as text of at most limit bytes.
// It returns "" if it has reported a problem, or if only a template's caller could know the value.
func (c *compiler) textBeforeSteps(at place, source string, limit int) string {
	compiled := c.expression(at, source, visible{scope: c.graph.Scope, inputs: c.graph.Inputs, beforeSteps: true})
	if compiled == nil || c.needsCaller(compiled) {
		return ""
	}
	value, err := c.evaluate(compiled, c.graph.Inputs)
	switch text := expr.Render(value); {
	case err != nil:
		at.report("%q: %v", source, err)
	case len(text) > limit:
		at.report("its value has %d bytes; the limit is %d", len(text), limit)
	case value != nil:
		return string(text)
	}
	return ""
}
