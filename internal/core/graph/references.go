package graph

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// warnOfReferences points out each $(NAME) that names one of a step's variables and stays as it is.
// Kubernetes would have replaced it, so its author probably expects that.
func (c *compiler) warnOfReferences(n *node, settings *Settings) {
	at, spec := n.at, n.spec
	at.problems = &c.graph.Warnings
	referenceIn := func(text string) (string, bool) {
		for _, name := range protocol.References(text) {
			_, bound := spec.With[name]
			if bound || slices.ContainsFunc(settings.variables, func(v corev1.EnvVar) bool { return v.Name == name }) {
				return name, true
			}
		}
		return "", false
	}
	chosen := spec.ExpandEnv != nil || n.layers[len(n.layers)-1].merged.ExpandEnv != nil
	for _, variable := range settings.variables {
		if name, found := referenceIn(variable.Value); found && !chosen {
			at.child("env").report("$(%s) in %s is not replaced; set expandEnv: true to have it replaced, or false to keep it", name, variable.Name)
		}
	}
	for _, list := range []struct {
		field string
		words []string
	}{{"command", spec.Command}, {"args", spec.Args}} {
		for i, word := range list.words {
			if name, found := referenceIn(word); found {
				at.child(list.field).index(i).report(`$(%s) is not replaced in an argument; write "$%[1]s" in a run script`, name)
			}
		}
	}
}
