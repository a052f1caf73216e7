// Package graph checks a workflow and compiles it into steps with their dependencies, settings and
// keys. It is pure.
package graph

import (
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// MaxItems is the length of the longest list that a step can fan out over.
const MaxItems = 50_000

// Graph is a compiled workflow. It is safe for concurrent use, except for Step.WithSet.
type Graph struct {
	// Problems is set only by CompileAccepted. Nothing may be run from such a graph, but edits can be compared with it.
	Problems Problems
	// Warnings holds what is allowed but probably not meant.
	Warnings Problems
	// Workflow is as it is written. Pipeline is what the run follows: that of the workflow or of its template,
	// with the values of its set and with what the run adds.
	Workflow *v1alpha1.Workflow
	Pipeline *v1alpha1.Pipeline
	Pinned   Pinned
	// Digest is equal for equal workflows with equal templates.
	Digest content.Digest

	// Scope holds the run's own steps. Its End has no name.
	*Scope
	Outputs []Binding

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
	// Supersede is the value of that expression, or empty.
	Supersede string
	// Locks holds the run's own.
	Locks []v1alpha1.LockClaim

	mistakes Problems
	// copying guards the steps of items, which are made when they are first asked for.
	copying sync.Mutex
}

// Runnable reports whether there is a graph, and it has no problems.
func (g *Graph) Runnable() bool { return g != nil && g.Problems == nil }

// Has reports whether a path names a step of the graph, or an item of one.
func (g *Graph) Has(text string) bool {
	path, err := taskpath.Parse(text)
	if err != nil {
		return false
	}
	step, _ := g.Find(path)
	return step != nil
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

// Step is a step with its defaults applied, at one place in a run.
type Step struct {
	// Name is the step's path, and LocalName the last name in that.
	Name, LocalName string
	Scope           *Scope
	// Definition is the step that this one is a copy of, or else the step itself.
	Definition *Step
	// Index is the step's place in its list in the spec.
	Index int
	// Needs holds the direct dependencies by name, less those that another one implies.
	Needs []*Step

	Script  string
	Command []string
	// ImageEntrypoint says that Command holds only the arguments for the image's entrypoint.
	ImageEntrypoint bool

	// Files holds the patterns of all that the step is given. It is nil if that is everything.
	Files   []string
	Memoize *Memoize

	Ask     *Ask
	When    *expr.Expr
	With    []Binding
	Outputs []protocol.Output
	ForEach *ForEach
	Group   *Group
	// Services holds those whose addresses With can give.
	Services []*Service
	// Locks holds those that each of its tasks asks for. They are no part of its key.
	Locks []Lock
	// Set holds the settings that expressions give. If there are any, only WithSet gives settings that can be run.
	Set []Setter
	// AllowFailure is also set inside a group that has it. FailsGroup then says that the step's own is not,
	// so that its failure ends the group.
	AllowFailure, FailsGroup bool

	Effect     bool
	Confirm    string
	Check      *Check
	MustChange []string
	// Reports holds patterns for JUnit files. It is in no key, since no result depends on it.
	Reports []string
	// Fault, if set, replaces StepFailed as the reason of a pause. The checkout has it, since its failures are the environment's.
	Fault v1alpha1.Reason
	*Settings

	position            int
	ancestors           big.Int
	parts, defaultsRead []part
	settable            *settable
	scopes              map[string]*Scope
}

// Judges reports whether the step can have findings: it is a check, or an ask that can send work back.
func (s *Step) Judges() bool { return s.Check != nil || (s.Ask != nil && len(s.Ask.Fix) > 0) }

// Fixer returns the path of the step that a check or an ask means by a name. A name that it cannot see is returned as it is.
func (s *Step) Fixer(name string) string {
	if fixer := s.Scope.Lookup(name); fixer != nil {
		return fixer.Name
	}
	return name
}

// CanFix reports whether the step is a check or an ask that may send work back to the step at a path.
func (s *Step) CanFix(fixer string) bool {
	var names []string
	if s.Ask != nil {
		names = slices.Collect(maps.Values(s.Ask.Fix))
	} else if s.Check != nil {
		names = s.Check.Fix
	}
	return slices.ContainsFunc(names, func(name string) bool { return s.Fixer(name) == fixer })
}

// FixerFor returns the path of the step that a choice sends the work back to, or "" if it does not.
func (s *Step) FixerFor(choice string) string {
	if s == nil || s.Ask == nil {
		return ""
	}
	return s.Fixer(s.Ask.Fix[choice])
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
	// Approvers is nil if anyone may answer. Its lists are sorted, and its Count is set.
	Approvers *v1alpha1.Approvers
}

// Check is what makes a step a check.
type Check struct {
	protocol.Check
	Fix    []string
	Rounds int
}

// Settings says how a step is run. Steps with equal settings share one.
type Settings struct {
	// Env holds the literal variables as NAME=value. They travel with the attempt and not in the
	// pod, where Kubernetes would expand them.
	Env      []string
	Launch   protocol.Launch
	Requires []string
	Caches   []protocol.Cache
	// ProbeKey is equal for steps that would find the same of their required programs.
	ProbeKey Key
	Timeout  time.Duration
	Retry    Retry
	PauseOn  []PauseRule
	Shape    *Shape
	LongStep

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
	// MaxMemory is in bytes, and zero if memory is never raised.
	MaxMemory int64
	// KeepsInterrupted and KeepsFailed say after which endings the next attempt continues from the last save.
	KeepsInterrupted, KeepsFailed bool
}

// PauseRule is one entry of `pauseOn`.
type PauseRule struct {
	Match     *regexp.Regexp
	ExitCodes []int32
	Reason    v1alpha1.Reason
	Wait      time.Duration
	MaxPauses int
	Always    bool
}

// CoversExit reports whether a spec's exitCodes apply to an exit. An empty list applies to all.
func CoversExit(codes []int32, exit int) bool {
	return len(codes) == 0 || slices.ContainsFunc(codes, func(code int32) bool { return int(code) == exit })
}
