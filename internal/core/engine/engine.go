// Package engine decides what a run does next. It is pure: a spec, a folded journal and facts go
// in; events, actions and status come out. It has no client, clock or I/O. What it needs to know
// it asks for in Wants, and gets back in Facts.
package engine

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Run is a journal's state, with what has been worked out from it. Nothing but the state bears on
// a decision: a Run that is made anew decides the same.
type Run struct {
	state *record.State
	// accepted is the workflow that the run follows. desired is the one in the spec: the same graph
	// if they are equal, and nil if the spec has problems.
	accepted, desired *graph.Graph
	problems          graph.Problems
	compiledFrom      specVersion

	layouts     map[*graph.Step]*layout
	changes     map[string][]string
	values      *values
	differences map[Comparison]Difference
}

type specVersion struct {
	uid        types.UID
	generation int64
}

// New returns the run that a journal has come to. The run takes the state over.
func New(state *record.State) *Run {
	run := &Run{state: state}
	if state.Workflow != nil {
		run.accepted = graph.CompileAccepted(state.Workflow)
	}
	run.forget()
	return run
}

// State returns the state, which includes the events of every decision so far.
func (r *Run) State() *record.State { return r.state }

func (r *Run) forget() {
	r.layouts, r.changes, r.values = map[*graph.Step]*layout{}, map[string][]string{}, newValues()
	r.differences = map[Comparison]Difference{}
}

// Outdated reports whether the object is older than a spec that the journal has accepted from it,
// or that has been decided on.
func (r *Run) Outdated(object *v1alpha1.WorkflowRun) bool {
	return object.UID == r.state.Owner && object.Generation < max(r.state.Generation, r.compiledFrom.generation)
}

func (r *Run) compile(object *v1alpha1.WorkflowRun) {
	version := specVersion{object.UID, object.Generation}
	if version == r.compiledFrom {
		return
	}
	r.compiledFrom = version
	r.desired, r.problems = graph.Admit(&object.Spec, r.state.Workflow)
	if r.desired != nil && r.accepted != nil && r.desired.Digest == r.accepted.Digest {
		r.desired = r.accepted
	}
	r.forget()
}

// decision is one call of Decide in the making.
type decision struct {
	*Run
	Decision
	object *v1alpha1.WorkflowRun
	facts  *Facts
	pods   map[types.UID]*Pod

	// jobs holds the tasks that could start now, and waits says why others cannot yet.
	jobs  []*job
	waits []wait
	// refusals holds those that call for a fix round.
	refusals []refusalToFix
	// proofs holds, for each effect that is ready, whether its checks stand.
	proofs map[*graph.Step]bool
	// final is the merge of all branches, once they have all ended, and proven says that every
	// check has passed on it.
	final  *content.Ref
	proven bool
	// undecided says that a resume or an edit has not been judged, for want of facts.
	undecided bool
	// unanchored says that no step may start until an anchor has been read.
	unanchored bool
	// anchorDue says that an effect has just called for a comparison of anchors.
	anchorDue bool
	purged    *metav1.Condition
	// faults holds what the latest look at the stored data found, and suspect is the blob that it read whole.
	faults  []fault
	suspect content.Digest
	// elder is the parent's own workflow, while a fork's share is worked out from the parent's state.
	elder *graph.Graph
	// coming holds the shapes of work that has not started.
	coming map[string]bool
	counts map[string]*v1alpha1.ItemCounts
	plans  map[redo]*plan
}

// wait is something that holds work up and clears by itself.
type wait struct {
	reason  v1alpha1.Reason
	message string
}

// Decide returns what the run does next, and folds the decision's events into the run's state. If
// they then cannot be journalled, the Run must be thrown away.
func (r *Run) Decide(object *v1alpha1.WorkflowRun, facts *Facts) *Decision {
	d := r.begin(object, facts)
	if r.Broken(facts) && !d.salvage() {
		return &d.Decision
	}
	d.claim()
	d.collect()
	d.identify()
	if !d.abandoned() {
		d.wake()
		d.undecided = !d.judgeResumes() || !d.judgeEdit()
		d.watchQuarantine()
		d.advance()
	}
	d.deliverHooks()
	d.purge()
	if d.incomplete() {
		return &d.Decision
	}
	d.dispatch()
	d.diagnose()
	d.finish()
	d.supply()
	if open := d.blobQuarantine(); open != nil {
		d.poll(open.Since)
	}
	d.Status = d.status()
	if !d.incomplete() && (d.Status.Phase == v1alpha1.PhasePaused || r.values.size > maxRead) {
		r.values = newValues() // outputs can be large, and a pause long
	}
	return &d.Decision
}

func (r *Run) begin(object *v1alpha1.WorkflowRun, facts *Facts) *decision {
	r.compile(object)
	d := &decision{
		Run: r, object: object, facts: facts, pods: make(map[types.UID]*Pod, len(facts.Pods)),
		coming: map[string]bool{}, counts: map[string]*v1alpha1.ItemCounts{},
	}
	d.Replies = map[CallID]Reply{}
	if open := r.state.RunPause(v1alpha1.ReasonQuarantined); open != nil {
		d.suspect = open.Damaged
	}
	for i := range facts.Pods {
		d.pods[facts.Pods[i].UID] = &facts.Pods[i]
	}
	return d
}

// incomplete reports whether the decision should be made again with more facts.
func (d *decision) incomplete() bool { return d.Wants.Any() && !d.facts.Exhausted }

func (d *decision) emit(change record.Change) {
	event := change.Event()
	if err := d.state.Apply(event, d.facts.Now); err != nil {
		panic(fmt.Sprintf("the engine contradicts its own journal: %v", err))
	}
	d.Events = append(d.Events, event)
	d.plans = nil
}

// reached reports whether a time has come, and if not asks to decide again when it has.
func (d *decision) reached(at time.Time) bool {
	if !d.facts.Now.Before(at) {
		return true
	}
	d.wakeAt(at)
	return false
}

func (d *decision) wakeAt(at time.Time) {
	if d.WakeAt.IsZero() || at.Before(d.WakeAt) {
		d.WakeAt = at
	}
}

// decideAgain asks for another decision at once, to act on an event that came too late for this one.
func (d *decision) decideAgain() { d.wakeAt(d.facts.Now) }

func (d *decision) waitFor(reason v1alpha1.Reason, format string, args ...any) {
	d.waits = append(d.waits, wait{reason, fmt.Sprintf(format, args...)})
}
