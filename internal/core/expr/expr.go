// Package expr compiles and evaluates the CEL expressions of a spec.
package expr

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/ext"
)

const (
	// MaxLength is the length of the longest expression.
	MaxLength = 16 << 10
	// costLimit stops a runaway expression and leaves room for several passes over the largest fan-out.
	costLimit = 5_000_000
)

// The variables of an expression.
const (
	Inputs   = "inputs"
	Steps    = "steps"
	Item     = "item"
	Event    = "event"
	Git      = "git"
	Run      = "run"
	Pass     = "pass"
	Previous = "previous"
	Outputs  = "outputs"
	Services = "services"
)

// Expr is a compiled expression.
type Expr struct {
	Source string
	// Refs lists each use of a variable.
	Refs []Ref

	result  *cel.Type
	program func() (cel.Program, error)
	// slots is the number of operands that a meter keeps. It is set with the program.
	slots int
}

// The two environments differ in event, whose fields are all text for a hook and any JSON for a trigger.
var (
	environment        = sync.OnceValues(func() (*cel.Env, error) { return newEnvironment(cel.StringType) })
	triggerEnvironment = sync.OnceValues(func() (*cel.Env, error) { return newEnvironment(cel.DynType) })
)

func newEnvironment(eventField *cel.Type) (*cel.Env, error) {
	return cel.NewEnv(
		cel.Variable(Inputs, cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable(Steps, cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable(Item, cel.DynType),
		cel.Variable(Event, cel.MapType(cel.StringType, eventField)),
		cel.Variable(Git, cel.MapType(cel.StringType, cel.StringType)),
		cel.Variable(Run, cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable(Pass, cel.IntType),
		cel.Variable(Previous, cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable(Outputs, cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable(Services, cel.MapType(cel.StringType, cel.MapType(cel.StringType, cel.StringType))),
		cel.CustomTypeAdapter(adapter{}),
		cel.OptionalTypes(),
		cel.CrossTypeNumericComparisons(true),
		cel.EnableIdentifierEscapeSyntax(),
		cel.ParserExpressionSizeLimit(2*MaxLength),
		ext.Strings(), ext.Lists(), ext.Math(), boundedMacros,
	)
}

// Compile checks an expression. isName says which words with hyphens are names, so that
// steps.unit-test is read as one step and not as a subtraction.
func Compile(source string, isName func(string) bool) (*Expr, error) {
	return compile(environment, source, isName)
}

// CompileForTrigger checks an expression of a RunTrigger.
func CompileForTrigger(source string) (*Expr, error) {
	return compile(triggerEnvironment, source, func(string) bool { return false })
}

func compile(environment func() (*cel.Env, error), source string, isName func(string) bool) (*Expr, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("an expression may have at most %d bytes", MaxLength)
	}
	env, err := environment()
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(quoteNames(source, isName))
	if issues.Err() != nil {
		return nil, causeOf(issues)
	}
	if err := prepare(parsed.NativeRep()); err != nil {
		return nil, err
	}
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return nil, causeOf(issues)
	}
	compiled := &Expr{Source: source, Refs: references(checked.NativeRep()), result: checked.OutputType()}
	compiled.program = sync.OnceValues(func() (cel.Program, error) {
		costHooks := metered(checked.NativeRep())
		compiled.slots = costHooks.slots
		return env.Program(checked, costHooks.option())
	})
	return compiled, nil
}

func causeOf(issues *cel.Issues) error {
	cause, _, _ := strings.Cut(issues.Errors()[0].Message, " (in container")
	cause, _, _ = strings.Cut(cause, " expecting {")
	return errors.New(cause)
}

// A string literal, which is passed over, or a field name that may go on after hyphens.
var literalOrField = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` +
	"`[^`]*`|" + `(\.\??)([A-Za-z_]\w*(?:-\w+)+)`)

func quoteNames(source string, isName func(string) bool) string {
	return literalOrField.ReplaceAllStringFunc(source, func(match string) string {
		parts := literalOrField.FindStringSubmatch(match)
		dot, word := parts[1], parts[2]
		for end := len(word); strings.Contains(word[:end], "-"); end = strings.LastIndex(word[:end], "-") {
			// After the longest known name a hyphen subtracts. A word that starts with no known
			// name is one too: an output need not be declared.
			if isName(word[:end]) {
				return dot + "`" + word[:end] + "`" + word[end:]
			}
		}
		if first, _, _ := strings.Cut(word, "-"); word == "" || isName(first) || subtrahend.MatchString(word) {
			return match
		}
		return dot + "`" + word + "`"
	})
}

var subtrahend = regexp.MustCompile(`-(\d+|inputs|steps|item|pass|previous)$`)

// MayBeBool reports whether the expression can give a boolean.
func (e *Expr) MayBeBool() bool { return e.mayBe(types.BoolKind) }

// MayBeList reports whether the expression can give a list.
func (e *Expr) MayBeList() bool { return e.mayBe(types.ListKind) }

func (e *Expr) mayBe(kind types.Kind) bool {
	return e.result.Kind() == kind || e.result.Kind() == types.DynKind
}

// Scope holds the values of the variables that an expression names: JSON values, any part of which may be Lazy.
type Scope map[string]any

func (s Scope) variables() map[string]any {
	variables := make(map[string]any, len(s)+1)
	for name, value := range s {
		variables[name] = adapter{}.NativeToValue(value)
	}
	return variables
}

// Pacer is called between short stretches of work. It may block, to leave the processor to others, and an error from
// it ends the work. It may be nil.
type Pacer func() error

// Pace calls the pacer, if there is one.
func (p Pacer) Pace() error {
	if p == nil {
		return nil
	}
	return p()
}

// Eval returns the expression's value as a JSON value, and the operations that it took.
func (e *Expr) Eval(scope Scope) (value any, cost int64, err error) { return e.EvalPaced(scope, nil) }

// EvalPaced is Eval under a pacer.
func (e *Expr) EvalPaced(scope Scope, pacer Pacer) (value any, cost int64, err error) {
	if err := pacer.Pace(); err != nil {
		return nil, 0, err
	}
	program, err := e.program()
	if err != nil {
		return nil, 0, err
	}
	variables, m := scope.variables(), &meter{operands: make([]ref.Val, e.slots), pacer: pacer}
	variables[meterVariable] = m
	result, _, err := program.Eval(variables)
	if err != nil {
		return nil, m.spent, err
	}
	size := weight(result)
	if size > costLimit {
		return nil, m.spent, errTooCostly
	}
	value, err = toJSON(result)
	return value, m.spent + size, err
}
