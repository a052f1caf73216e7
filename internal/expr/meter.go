package expr

import (
	"fmt"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
)

// Names that no expression can spell.
const (
	tollFunction  = "@toll"
	meterVariable = "@meter"
)

var errTooCostly = fmt.Errorf("it exceeds the cost limit of %d operations; work the value out in a step", costLimit)

// meter counts the operations of one evaluation. CEL's own limit charges a call once it has returned,
// by when a single replace or distinct can have taken all of the manager's memory, or hours.
type meter struct {
	spent int64
	// operands holds the latest value of each operand, by its slot.
	operands []ref.Val
}

func (m *meter) charge(cost int64) {
	if m.spent += cost; m.spent > costLimit {
		panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: errTooCostly.Error()})
	}
}

// tolls says what happens when the value of a node is known, by the node's id.
type tolls struct {
	*rewriter
	due    map[int64]func(*meter, ref.Val)
	ranges map[int64]bool
	slots  int
}

// metered rewrites a checked expression so that each call and each turn of a loop is paid for beforehand.
func metered(checked *ast.AST) *tolls {
	t := &tolls{rewriter: newRewriter(checked), due: map[int64]func(*meter, ref.Val){}, ranges: map[int64]bool{}}
	var tolled []ast.Expr
	add := func(node ast.Expr, due func(*meter, ref.Val)) { tolled, t.due[node.ID()] = append(tolled, node), due }
	byKey := func(m *meter, key ref.Val) { m.charge(textCost(key)) }
	for _, node := range nodesOf(checked.Expr()) {
		switch node.Kind() {
		case ast.ComprehensionKind:
			loop := node.AsComprehension()
			turn := int64(len(nodesOf(loop.LoopStep())))
			t.ranges[loop.IterRange().ID()] = true
			add(loop.IterRange(), func(m *meter, over ref.Val) { m.charge(keysCost(over)) })
			add(loop.LoopCondition(), func(m *meter, _ ref.Val) { m.charge(turn) })
		case ast.MapKind:
			for _, entry := range node.AsMap().Entries() {
				add(entry.AsMapEntry().Key(), byKey)
			}
		case ast.CallKind:
			if call := node.AsCall(); call.FunctionName() != operators.Index && call.FunctionName() != operators.OptIndex {
				t.meterCall(call, add)
			} else if key := call.Args()[1]; key.Kind() != ast.LiteralKind {
				add(key, byKey)
			}
		default:
		}
	}
	for _, node := range tolled {
		t.wrap(node, tollFunction)
	}
	return t
}

// meterCall has a call paid for when its last operand is known.
func (t *tolls) meterCall(call ast.CallExpr, add func(ast.Expr, func(*meter, ref.Val))) {
	cost, operands := costOf(call.FunctionName()), call.Args()
	if cost == nil {
		return
	}
	if call.IsMemberFunction() {
		operands = append([]ast.Expr{call.Target()}, operands...)
	}
	first, end := t.slots, t.slots+len(operands)
	t.slots = end
	for i, operand := range operands {
		add(operand, func(m *meter, value ref.Val) {
			if m.operands[first+i] = value; first+i == end-1 {
				m.charge(cost(m.operands[first:end]))
			}
		})
	}
}

// option has a program collect the tolls.
func (t *tolls) option() cel.ProgramOption {
	return cel.CustomDecoratorV2(func(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		if call, ok := node.(interpreter.InterpretableCall); ok && call.Function() == tollFunction {
			return toll{call.ID(), call.Args()[0], t.due[call.ID()], t.ranges[call.ID()]}, nil
		}
		return node, nil
	})
}

// toll passes a value on.
type toll struct {
	id    int64
	inner interpreter.InterpretableV2
	due   func(*meter, ref.Val)
	// ordered says that a loop is about to go through the value.
	ordered bool
}

func (t toll) ID() int64 { return t.id }

func (t toll) Eval(vars interpreter.Activation) ref.Val { return t.Exec(interpreter.AsFrame(vars)) }

func (t toll) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	value := t.inner.Exec(frame)
	m, _ := frame.ResolveName(meterVariable)
	t.due(m.(*meter), value)
	if t.ordered {
		return inOrder(value)
	}
	return value
}
