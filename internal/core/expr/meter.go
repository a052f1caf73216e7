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

// paceEvery operations take about a millisecond.
const paceEvery = 20_000

var errTooCostly = fmt.Errorf("it exceeds the cost limit of %d operations; work the value out in a step", costLimit)

// meter counts the operations of one evaluation. CEL's own limit charges a call once it has returned,
// by when a single replace or distinct can have taken all of the manager's memory, or hours.
type meter struct {
	spent int64
	pacer Pacer
	// pacedAt is what had been spent when the pacer was last called.
	pacedAt int64
	// operands holds the latest value of each operand, by its slot.
	operands []ref.Val
}

func (m *meter) charge(cost int64) {
	if m.spent += cost; m.spent > costLimit {
		panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: errTooCostly.Error()})
	}
	if m.spent-m.pacedAt >= paceEvery {
		m.pacedAt = m.spent
		if err := m.pacer.Pace(); err != nil {
			panic(interpreter.EvalCancelledError{Cause: interpreter.ContextCancelled, Message: err.Error()})
		}
	}
}

// costHooks says what happens when the value of a node is known, by the node's id.
type costHooks struct {
	*rewriter
	due   map[int64]costHook
	slots int
}

// metered rewrites a checked expression so that each call and each turn of a loop is paid for beforehand.
func metered(checked *ast.AST) *costHooks {
	t := &costHooks{rewriter: newRewriter(checked), due: map[int64]costHook{}}
	var tolled []ast.Expr
	add := func(node ast.Expr, convert conversion, due func(*meter, ref.Val)) {
		tolled, t.due[node.ID()] = append(tolled, node), costHook{id: node.ID(), due: due, convert: convert}
	}
	byKey := func(m *meter, key ref.Val) { m.charge(textCost(key)) }
	for _, node := range nodesOf(checked.Expr()) {
		switch node.Kind() {
		case ast.ComprehensionKind:
			loop := node.AsComprehension()
			turn := int64(len(nodesOf(loop.LoopStep())))
			add(loop.IterRange(), inOrder, func(m *meter, over ref.Val) { m.charge(keysCost(over)) })
			add(loop.LoopCondition(), unchanged, func(m *meter, _ ref.Val) { m.charge(turn) })
		case ast.MapKind:
			for _, entry := range node.AsMap().Entries() {
				add(entry.AsMapEntry().Key(), forArithmetic, byKey)
			}
		case ast.CallKind:
			if call := node.AsCall(); call.FunctionName() != operators.Index && call.FunctionName() != operators.OptIndex {
				t.meterCall(call, add)
			} else if key := call.Args()[1]; key.Kind() != ast.LiteralKind {
				add(key, forArithmetic, byKey)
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
func (t *costHooks) meterCall(call ast.CallExpr, add func(ast.Expr, conversion, func(*meter, ref.Val))) {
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
		add(operand, conversionFor(call.FunctionName()), func(m *meter, value ref.Val) {
			if m.operands[first+i] = value; first+i == end-1 {
				m.charge(cost(m.operands[first:end]))
			}
		})
	}
}

// option has a program run the cost hooks, and use equalityFunctions.
func (t *costHooks) option() cel.ProgramOption {
	return cel.CustomDecoratorV2(func(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		call, ok := node.(interpreter.InterpretableCall)
		if !ok {
			return node, nil
		}
		if call.Function() == tollFunction {
			planned := t.due[call.ID()]
			planned.inner = call.Args()[0]
			return planned, nil
		}
		if replacement := equalityFunctions[call.Function()]; replacement != nil {
			return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(), replacement), nil
		}
		return node, nil
	})
}

// costHook charges for a value, and then converts it for the call or loop that uses it.
type costHook struct {
	id      int64
	inner   interpreter.InterpretableV2
	due     func(*meter, ref.Val)
	convert conversion
}

func (t costHook) ID() int64 { return t.id }

func (t costHook) Eval(vars interpreter.Activation) ref.Val { return t.Exec(interpreter.AsFrame(vars)) }

func (t costHook) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	value := t.inner.Exec(frame)
	m, _ := frame.ResolveName(meterVariable)
	t.due(m.(*meter), value)
	return t.convert(value)
}
