package expr

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// Ref is one use of a variable.
type Ref struct {
	Variable string
	// Path holds the constant names that follow it: build and outputs in steps.build.outputs[key].
	Path []string
	// Optional says that the first name is only tested for, as in has(inputs.x) or inputs.?x.
	Optional bool
}

func references(checked *ast.AST) []Ref {
	var refs []Ref
	for _, ident := range ast.MatchDescendants(ast.NavigateAST(checked), ast.KindMatcher(ast.IdentKind)) {
		name := ident.AsIdent()
		if slices.Contains([]string{Inputs, Steps, Item, Event, Git, Run, Pass, Previous, Outputs, Services}, name) && !shadowed(ident) {
			refs = append(refs, follow(ident))
		}
	}
	return refs
}

// shadowed reports whether the name is a macro's own variable, as in list.map(item, item.name).
func shadowed(ident ast.NavigableExpr) bool {
	for child := ident; ; {
		parent, ok := child.Parent()
		if !ok {
			return false
		}
		if parent.Kind() == ast.ComprehensionKind {
			loop := parent.AsComprehension()
			if loop.IterVar() == ident.AsIdent() && loop.IterRange().ID() != child.ID() {
				return true
			}
		}
		child = parent
	}
}

func follow(ident ast.NavigableExpr) Ref {
	ref := Ref{Variable: ident.AsIdent()}
	for node, ok := ident.Parent(); ok; node, ok = node.Parent() {
		name, optional, selects := selection(node)
		if !selects {
			break
		}
		if len(ref.Path) == 0 {
			ref.Optional = optional
		}
		ref.Path = append(ref.Path, name)
	}
	return ref
}

// selection returns the constant name that a node selects, if it does.
func selection(node ast.Expr) (name string, optional, ok bool) {
	if node.Kind() == ast.SelectKind {
		return node.AsSelect().FieldName(), node.AsSelect().IsTestOnly(), true
	}
	function := node.AsCall().FunctionName()
	if function != operators.Index && function != operators.OptIndex && function != operators.OptSelect {
		return "", false, false
	}
	key, ok := node.AsCall().Args()[1].AsLiteral().(types.String)
	return string(key), function != operators.Index, ok
}
