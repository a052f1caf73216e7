// Package graph checks a workflow and compiles it into steps with their dependencies, settings and
// keys. It is pure.
package graph

import (
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// MaxItems is the length of the longest list that a step can fan out over.
const MaxItems = 50_000

// Graph is a compiled workflow. It is never changed after Compile.
type Graph struct {
	// Problems is set only by CompileAccepted. Nothing may be run from such a graph, but edits can be compared with it.
	Problems Problems
	// Warnings holds what is allowed but probably not meant.
	Warnings Problems
	Workflow *v1alpha1.Workflow
	// Digest is equal for equal workflows.
	Digest content.Digest
	// Steps is in the order of the spec, except that a step comes after those it needs.
	Steps []*Step
	// Judges holds those of them that can have findings: checks, and asks that can send work back.
	Judges []*Step
	// End stands for the end of the run, and needs every step. It has no name and runs nothing.
	End *Step

	// Checkout is the first of Steps if there is a Git, and Purge deletes its branch.
	Git             *protocol.Git
	Checkout, Purge *Step
	Anchors         []*Anchor
	Hooks           []*Hook

	Inputs       map[string]any
	InputsDigest content.Digest
	// Parallelism is zero for no limit.
	Parallelism int
	Budget      Budget
	Exclude     []string
	SizeLimit   int64

	byName map[string]*Step
}

// Runnable reports whether there is a graph, and it has no problems.
func (g *Graph) Runnable() bool { return g != nil && g.Problems == nil }

// Step returns the step of that name, or nil. A nil Graph has no steps.
func (g *Graph) Step(name string) *Step {
	if g == nil {
		return nil
	}
	return g.byName[name]
}

// Budget holds the limit of each meter that has one. That of protocol.TimeMeter is in seconds.
type Budget map[string]float64

// Amount writes a meter's value as spec.budget takes it.
func Amount(meter string, value float64) string {
	if meter != protocol.TimeMeter {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	length := time.Duration(value * float64(time.Second))
	if length < time.Minute {
		return length.Round(time.Second / 10).String()
	}
	return length.Round(time.Second).String()
}

// Step is a step with its defaults applied.
type Step struct {
	Name string
	// Index is the step's place in the spec.
	Index int
	// Needs holds the direct dependencies by name, less those that another one implies.
	Needs []*Step

	Script  string
	Command []string
	// ImageEntrypoint says that Command holds only the arguments for the image's entrypoint.
	ImageEntrypoint bool

	Ask          *Ask
	When         *expr.Expr
	With         []Binding
	Outputs      []protocol.Output
	ForEach      *ForEach
	AllowFailure bool
	Effect       bool
	Confirm      string
	Check        *Check
	MustChange   []string
	// Fault, if set, is the reason to pause with at any failure, which is then none of the step's making.
	Fault v1alpha1.Reason
	*Settings

	ancestors big.Int
	parts     []part
}

// After reports whether other is an ancestor of s.
func (s *Step) After(other *Step) bool { return s.ancestors.Bit(other.Index) == 1 }

// Judges reports whether the step can have findings: it is a check, or an ask that can send work back.
func (s *Step) Judges() bool { return s.Check != nil || (s.Ask != nil && len(s.Ask.Fix) > 0) }

// CanFix reports whether the step is a check or an ask that may send work back to fixer.
func (s *Step) CanFix(fixer string) bool {
	if s.Ask != nil {
		return slices.Contains(slices.Collect(maps.Values(s.Ask.Fix)), fixer)
	}
	return s.Check != nil && slices.Contains(s.Check.Fix, fixer)
}

// SameCondition reports whether the step has a condition, and other has the same one. other may be nil.
func (s *Step) SameCondition(other *Step) bool {
	return other != nil && other.When != nil && s.When != nil && other.When.Source == s.When.Source
}

// Output returns the declaration of an output. One that is not declared is a string.
func (s *Step) Output(name string) protocol.Output {
	for _, output := range s.Outputs {
		if output.Name == name {
			return output
		}
	}
	return protocol.Output{Name: name}
}

// Binding is one entry of `with`.
type Binding struct {
	Name string
	// Field is where it is written, for messages.
	Field string
	Expr  *expr.Expr
}

// The outputs of an ask.
const (
	OutputChoice  = "choice"
	OutputAnswer  = "answer"
	OutputExpired = "expired"
)

// Ask is a question. A zero Timeout is no limit.
type Ask struct {
	Question string
	Choices  []string
	// Fix holds the step that each choice sends the work back to, if it does.
	Fix     map[string]string
	Timeout time.Duration
}

// Check is what makes a step a check.
type Check struct {
	protocol.Check
	Fix    []string
	Rounds int
}

// ForEach is a fan-out over the value of Items, or over Literal if that is nil.
type ForEach struct {
	Items       *expr.Expr
	Literal     []any
	Key         *expr.Expr
	Parallelism int
	// MaxFailures is zero for no limit.
	MaxFailures int
}

// Settings says how a step is run. Steps with equal settings share one.
type Settings struct {
	// Env holds the literal variables as NAME=value. They travel with the attempt and not in the
	// pod, where Kubernetes would expand them.
	Env      []string
	Launch   protocol.Launch
	Requires []string
	// ProbeKey is equal for steps that would find the same of their required programs.
	ProbeKey Key
	Timeout  time.Duration
	Retry    Retry
	PauseOn  []PauseRule
	Shape    *Shape

	parts []part
	// variables holds the entries of env, with the defaults.
	variables []corev1.EnvVar
}

// Retry is a retry policy. A step without one has one attempt and no restart after an interruption.
type Retry struct {
	Attempts      int
	Interruptions int
	Backoff       time.Duration
	MaxBackoff    time.Duration
	ExitCodes     []int32
}

// PauseRule is one entry of `pauseOn`.
type PauseRule struct {
	Match     *regexp.Regexp
	ExitCodes []int32
	Reason    v1alpha1.Reason
	Wait      time.Duration
	Always    bool
}

// CoversExit reports whether a spec's exitCodes apply to an exit. An empty list applies to all.
func CoversExit(codes []int32, exit int) bool {
	return len(codes) == 0 || slices.ContainsFunc(codes, func(code int32) bool { return int(code) == exit })
}
