package engine_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// keptFile is the one file in the tree of each kept path.
const keptFile = "kept"

// homeAfter returns the kept paths of a pod's attempt, with some of them given a new text.
func (w *world) homeAfter(p *pod, changes map[string]string) (home protocol.Home) {
	if len(p.working.KeepHome) > 0 {
		home = protocol.Home{}
	}
	for _, path := range p.working.KeepHome {
		if home[path] = p.working.Home[path]; changes[path] != "" {
			home[path] = must(treetest.Build(context.Background(), w.store, map[string]string{keptFile: changes[path]}))
		}
	}
	return home
}

func (w *world) describeLongStep(assignment *protocol.Assignment) (parts []string) {
	for _, path := range assignment.KeepHome {
		if tree, given := assignment.Home[path]; given {
			parts = append(parts, "~/"+path+"="+w.files(tree)[keptFile])
		}
	}
	if assignment.SaveEvery > 0 {
		parts = append(parts, fmt.Sprint("saveEvery=", assignment.SaveEvery))
	}
	if len(assignment.Allowance) > 0 {
		parts = append(parts, strings.ReplaceAll(fmt.Sprint("allowance=", assignment.Allowance, " left=", assignment.Context.Budget), "map", ""))
	}
	return parts
}
