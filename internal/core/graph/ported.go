package graph

import "regexp"

// placeholder matches the variables that Argo Workflows and Tekton replace in the text of a step.
var placeholder = regexp.MustCompile(`\{\{ ?(item|(item|inputs|workflow|steps|tasks)\.[\w.-]+) ?\}\}|` +
	`\$\((params|results|workspaces|tasks|context)\.[\w.*\[\]-]+\)`)

// warnOfPortedSyntax points out what Argo Workflows or Tekton would act on, and is plain data here.
func (c *compiler) warnOfPortedSyntax(n *node) {
	at, spec := n.at, n.spec
	at.problems = &c.graph.Warnings
	warn := func(at place, text, advice string) {
		if found := placeholder.FindString(text); found != "" {
			at.report("%s is not replaced; %s", found, advice)
		}
	}
	warn(at.child("run"), spec.Run, "pass values in with, and write outputs to $REPRISE_OUTPUTS")
	for i, word := range spec.Command {
		warn(at.child("command").index(i), word, "give the list as an expression in set.command")
	}
	for i, word := range spec.Args {
		warn(at.child("args").index(i), word, "give the list as an expression in set.args")
	}
	for i, variable := range spec.Env {
		warn(at.child("env").index(i), variable.Value, "give the variable as an expression in with")
	}
	if spec.ForEach == nil {
		return
	}
	if _, found := spec.ForEach.Matrix["include"]; found {
		at.child("forEach").child("matrix").child("include").report("this is one more list to combine, and adds no combinations; list them all in forEach.items")
	}
}
