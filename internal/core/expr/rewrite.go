package expr

import (
	"errors"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/overloads"
)

// maxCopied bounds what a macro may copy. A chain of optMap doubles at each link.
const maxCopied = 512

var errTooIntricate = errors.New("the expression is too intricate; work the value out in a step")

func nodesOf(root ast.Expr) (nodes []ast.Expr) {
	ast.PostOrderVisit(root, ast.NewExprVisitor(func(node ast.Expr) { nodes = append(nodes, node) }))
	return nodes
}

// boundedMacros replaces the macros that copy their target with ones that refuse a large one.
func boundedMacros(env *cel.Env) (*cel.Env, error) {
	var bounded []cel.Macro
	for _, macro := range env.Macros() {
		if name := macro.Function(); name == "optMap" || name == "optFlatMap" {
			expand := func(factory cel.MacroExprFactory, target ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
				if len(nodesOf(target)) > maxCopied {
					return nil, factory.NewError(target.ID(), errTooIntricate.Error())
				}
				return macro.Expander()(factory, target, args)
			}
			bounded = append(bounded, cel.ReceiverMacro(name, macro.ArgCount(), expand))
		}
	}
	return cel.Macros(bounded...)(env)
}

// rewriter changes a syntax tree in place.
type rewriter struct {
	*ast.AST
	nextID int64
}

func newRewriter(tree *ast.AST) *rewriter { return &rewriter{tree, ast.MaxID(tree)} }

// wrap turns a node into a call with its former self as the argument. The call keeps the id.
func (r *rewriter) wrap(node ast.Expr, function string) {
	factory := ast.NewExprFactory()
	inner := factory.NewUnspecifiedExpr(r.nextID)
	r.nextID++
	inner.SetKindCase(node)
	if r.IsChecked() {
		r.SetType(inner.ID(), r.GetType(node.ID()))
	}
	if reference, ok := r.ReferenceMap()[node.ID()]; ok {
		r.SetReference(inner.ID(), reference)
		delete(r.ReferenceMap(), node.ID())
	}
	node.SetKindCase(factory.NewCall(node.ID(), function, inner))
}

// prepare makes a parsed expression cheap to check. The variables of macros lose their types, which
// would otherwise double with each map(x, {x: x}).
func prepare(parsed *ast.AST) error {
	nodes, r := nodesOf(parsed.Expr()), newRewriter(parsed)
	if len(nodes) > MaxLength {
		return errTooIntricate
	}
	for _, node := range nodes {
		if node.Kind() != ast.ComprehensionKind {
			continue
		}
		// A macro that only binds a name is a loop over nothing.
		if loop := node.AsComprehension(); loop.IterVar() == "#unused" {
			r.wrap(loop.AccuInit(), overloads.TypeConvertDyn)
		} else {
			r.wrap(loop.IterRange(), overloads.TypeConvertDyn)
		}
	}
	return nil
}
