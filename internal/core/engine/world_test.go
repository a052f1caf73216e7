package engine_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/lookup"
)

// failer is what the world needs of *testing.T and *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// world plays everything around the engine: the reconciler, the cluster, the runners and the store.
type world struct {
	// roomy says that the quota has room for pods that start ahead.
	roomy   bool
	t       failer
	now     time.Time
	object  *v1alpha1.WorkflowRun
	run     *engine.Run
	journal [][]byte
	wakeAt  time.Time

	pods     []*pod
	made     int
	refusals map[facts.PodKind]facts.CreateFailure
	// refusal and obstacle are what new pods meet.
	refusal  *facts.CreateFailure
	obstacle *facts.Obstacle

	store *content.Memory
	// intact is the store as it was before it was damaged, while it is.
	intact *content.Memory
	// altered is a blob that reads as other bytes of the same size.
	altered    content.Digest
	storeFault string
	takeOvers  int
	marks      map[string][]string
	configMaps map[string]map[string]content.Digest
	templates  map[string]*v1alpha1.TemplateSpec

	// configWrites counts the writes to each ConfigMap.
	configWrites map[string]int
	index        *index

	// broken is set while the journal lacks its end, which is then in lost.
	broken *facts.Break
	lost   [][]byte
	// parents holds the worlds that this one was forked from, by the names that spec.parent uses.
	parents map[string]*world
	// image is what the kubelet says that new pods run.
	image           string
	namesUnverified bool
	// successor is the newer run that supersedes this one.
	successor facts.Successor
	// locks is the namespace's lock table.
	locks []v1alpha1.LockRequest

	// told collects what happens, for a transcript.
	told []string
	// delivered lists each task that a runner was given.
	delivered []record.TaskID
	// reworked lists each step that a fix round invalidated.
	reworked []string
}

// pod is a pod and its runner.
type pod struct {
	prefetching bool
	facts.Pod
	calls        []facts.Call
	working      *protocol.Assignment
	workingSince time.Time
	progress     protocol.Progress
	// lingers keeps a deleted pod terminating after its runner is dismissed.
	lingers bool
	// service says that it is a service's pod, and so has no runner.
	service bool
}

func newWorld(t failer) *world {
	return &world{
		t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), run: engine.New(record.NewState()),
		object:   &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "run", UID: "first", CreationTimestamp: metav1.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}},
		refusals: map[facts.PodKind]facts.CreateFailure{}, store: &content.Memory{}, marks: map[string][]string{},
		configMaps: map[string]map[string]content.Digest{}, parents: map[string]*world{}, image: "base@sha256:1",
		templates: map[string]*v1alpha1.TemplateSpec{}, configWrites: map[string]int{}, index: &index{},
	}
}

func (w *world) tell(format string, args ...any) {
	w.told = append(w.told, fmt.Sprintf(format, args...))
}

// setSpec replaces the object, as the API server would.
func (w *world) setSpec(spec []byte) {
	w.object = w.object.DeepCopy()
	w.object.Generation++
	if err := json.Unmarshal(spec, &w.object.Spec); err != nil {
		w.t.Fatalf("%v", err)
	}
}

// reload folds the journal anew, as a manager that restarts does.
func (w *world) reload() *engine.Run { return engine.New(w.stateAt(math.MaxInt64)) }

func (w *world) stateAt(position int64) *record.State {
	state := record.NewState()
	for _, stored := range w.journal {
		var commit record.Commit
		err := json.Unmarshal(stored, &commit)
		if err = cmp.Or(err, state.ApplyUpTo(position, commit)); err != nil {
			w.t.Fatalf("folding %s: %v", stored, err)
		}
	}
	return state
}

// decide returns a whole decision, with the events of all its rounds.
func (w *world) decide(run *engine.Run, object *v1alpha1.WorkflowRun, marks map[string][]string) *engine.Decision {
	known := &facts.Facts{Now: w.now, CreateFailures: w.refusals, Break: w.broken, TakeOvers: w.takeOvers, Answers: facts.NewAnswers()}
	known.ShortOfRoom = !w.roomy
	known.Successor = w.successor
	known.NamesUnverified = w.namesUnverified
	table, locks := w.tellLocks(w.locks, run)
	known.Locks = locks
	for _, p := range w.pods {
		known.Pods, known.Calls = append(known.Pods, p.Pod), append(known.Calls, p.calls...)
	}
	var events []record.Event
	rounds := 0
	decision := must(facts.Resolve(known, func(wants *facts.Wants, _ *facts.Answers) error {
		if rounds++; rounds == 100 {
			w.t.Fatalf("the engine never has enough facts")
		}
		if wants.Locks {
			table, known.Locks = w.tellLocks(table, run)
			wants.Locks = false
		}
		w.answer(wants, known, marks)
		return nil
	}, func() (*engine.Decision, *facts.Wants) {
		decision := run.Decide(object, known)
		events = append(events, decision.Events...)
		return decision, &decision.Wants
	}))
	if run == w.run {
		w.locks = table
	}
	decision.Events = events
	return decision
}

func (w *world) answer(wants *facts.Wants, known *facts.Facts, marks map[string][]string) {
	for name := range wants.ConfigMaps {
		known.ConfigMaps[name], known.ConfigVersions[name] = w.configMaps[name], fmt.Sprint(w.configWrites[name])
	}
	for name := range wants.Templates {
		if known.Templates[name] = (facts.Template{}); w.templates[name] != nil {
			known.Templates[name] = facts.NewTemplate(w.templates[name])
		}
	}
	for attempt := range wants.Pasts {
		known.Pasts[attempt] = w.stateAt(int64(attempt))
	}
	known.ChainVerified = true
	stored := *wants
	if stored.ConfigMaps, stored.Templates, stored.Pasts, stored.ChainVerified = nil, nil, nil, false; w.storeFault != "" && stored.Any() {
		known.Exhausted, known.StoreFault = true, w.storeFault
		return
	}
	if wants.Inheritance != nil {
		parent := cmp.Or(w.parents[w.object.Spec.Parent.Name], &world{store: &content.Memory{}})
		known.Inheritance = must(lookup.Sources{Blobs: w.store}.Inherit(context.Background(), w.object, *wants.Inheritance, parent.reload().State(), parent.store, w.now))
	}
	must(0, lookup.Sources{Blobs: alteredStore{w.store, w.altered}, Entries: entries{w}}.Answer(context.Background(), &stored, &known.Answers))
	for effect, mark := range wants.Marks {
		if !slices.Contains(marks[effect], mark) {
			marks[effect] = append(slices.Clone(marks[effect]), mark)
		}
		known.Marks[effect] = marks[effect]
	}
}

// settle reconciles for as long as the last decision changed something that wakes the reconciler.
func (w *world) settle() {
	for range 1000 {
		decision := w.decide(w.run, w.object, w.marks)
		if len(decision.Events) > 0 {
			w.journal = append(w.journal, must(json.Marshal(record.Commit{Time: w.now, Events: decision.Events})))
		}
		for _, event := range decision.Events {
			if phrase := w.run.State().Describe(event); phrase != "" && event.Started == nil {
				w.tell("%s", phrase)
			}
			if event.MemoMissed != nil {
				w.tell("  %s", event.MemoMissed.Cause)
			}
			if event.MemoSaved != nil && event.MemoSaved.Withheld != "" {
				w.tell("  %s", event.MemoSaved.Withheld)
			}
			if event.Salvaged != nil {
				w.broken = nil
			}
			if event.Invalidated != nil && event.Invalidated.Fix {
				w.reworked = append(w.reworked, event.Invalidated.Step)
			}
		}
		w.object.Status, w.wakeAt = decision.Status, decision.WakeAt
		w.checkConditions()
		if granted := w.settleLocks(); !w.act(decision) && !granted && !w.wakeAt.Equal(w.now) {
			return
		}
	}
	w.t.Fatalf("the run never settles: %v", w.told[max(0, len(w.told)-10):])
}

func (w *world) act(decision *engine.Decision) (acted bool) {
	before := len(w.pods)
	w.pods = slices.DeleteFunc(w.pods, func(p *pod) bool { return p.Gone })
	acted = len(w.pods) != before || len(decision.Replies)+len(decision.Delete) > 0
	for _, doomed := range decision.Delete {
		p := w.pods[slices.IndexFunc(w.pods, func(p *pod) bool { return p.UID == doomed.UID })]
		w.tell("delete %s", p.Name)
		if p.Deadline = w.now.Add(30 * time.Second); p.working == nil && len(p.calls) == 0 && !p.lingers {
			p.remove()
		}
	}
	for _, p := range w.pods {
		p.calls = slices.DeleteFunc(p.calls, func(call facts.Call) bool {
			reply, answered := decision.Replies[call.ID]
			w.receive(p, reply)
			return answered
		})
		if p.prefetching {
			p.prefetching = false
			w.call(p, facts.Call{Sync: &protocol.Sync{Prefetching: true}})
		}
		if p.working != nil && strings.HasPrefix(p.working.Title, "image of ") {
			w.finish(p, doings{}) // it has no command
		}
	}
	maps.DeleteFunc(w.refusals, func(kind facts.PodKind, _ facts.CreateFailure) bool {
		return !slices.ContainsFunc(decision.Demand, func(demand actions.Demand) bool { return demand.Kind == kind })
	})
	for _, demand := range decision.Demand {
		acted = acted || demand.Create > 0
		w.create(demand)
	}
	return acted
}

func (p *pod) remove() {
	if p.Gone, p.calls = true, nil; p.Exit == nil {
		p.Exit = &facts.Exit{}
	}
}

func (w *world) receive(p *pod, reply actions.Reply) {
	switch {
	case reply.Rejected:
		w.tell("a call from %s is refused", p.Name)
	case reply.Dismissed && !p.lingers:
		p.Gone, p.Exit = true, &facts.Exit{}
	case !reply.Prefetch.IsZero():
		w.tell("%s fetches %s", p.Name, strings.TrimPrefix(fmt.Sprint(w.files(reply.Prefetch)), "map"))
		p.prefetching = true
	case reply.Assignment != nil:
		p.working, p.progress = reply.Assignment, protocol.Progress{Attempt: reply.Assignment.Attempt}
		p.workingSince = w.now
		w.delivered = append(w.delivered, w.taskOf(p))
		w.tell("%s runs %s", p.Name, w.describe(reply.Assignment))
	}
}

func (w *world) taskOf(p *pod) record.TaskID {
	return w.run.State().Attempts[p.working.Attempt].Task
}

func (w *world) create(demand actions.Demand) {
	if demand.Create == 0 {
		return
	}
	if w.refusal != nil {
		refusal := *w.refusal
		refusal.At, refusal.Ahead = w.now, demand.Ahead != nil
		w.refusals[demand.Kind] = refusal
		return
	}
	delete(w.refusals, demand.Kind)
	for range demand.Create {
		w.made++
		name := fmt.Sprint("pod-", w.made)
		p := &pod{Pod: facts.Pod{Name: name, UID: types.UID(name), Kind: demand.Kind, Created: w.now, Image: w.image, Ahead: demand.Ahead}}
		if p.Ahead != nil {
			w.tell("%s starts ahead with %s", name, demand.Shape.Container.Image)
		}
		p.service = demand.Shape.Container.Name == graph.ServiceContainer
		if image := demand.Shape.Container.Image; strings.Contains(image, "@sha256") {
			w.tell("%s has the image %s", name, image)
		}
		if w.pods = append(w.pods, p); w.obstacle == nil {
			w.start(p)
		} else {
			p.Obstacle = &facts.Obstacle{Reason: w.obstacle.Reason, Message: w.obstacle.Message, Since: w.now}
		}
	}
}

func (w *world) start(p *pod) {
	if p.Obstacle, p.RunningSince = nil, w.now; p.service {
		p.Host = "address-of-" + p.Name
		return
	}
	w.call(p, facts.Call{Sync: &protocol.Sync{}})
}

var lastCall facts.CallID

func (w *world) call(p *pod, call facts.Call) {
	lastCall++
	call.ID, call.Pod, call.Since = lastCall, p.UID, w.now
	if call.Session == "" {
		call.Session = content.Digest(p.UID)
	}
	p.calls = append(p.calls, call)
}

// report ends the attempt that a pod works on.
func (w *world) report(p *pod, report protocol.Report, leaving bool) {
	report.Progress = p.progress
	leaving = leaving || p.working.LastInPod || !p.Deadline.IsZero()
	p.working = nil
	w.call(p, facts.Call{Sync: &protocol.Sync{Report: &report, Leaving: leaving}})
}

// wait lets time pass, and reconciles whenever the engine asked for it, and only then.
func (w *world) wait(length time.Duration) {
	end := w.now.Add(length)
	for !w.wakeAt.IsZero() && !w.wakeAt.After(end) {
		w.now = w.wakeAt
		w.settle()
	}
	w.now = end
}

func (w *world) working() []*pod {
	return slices.DeleteFunc(slices.Clone(w.pods), func(p *pod) bool { return p.working == nil })
}

// alteredStore reads one blob as zeros.
type alteredStore struct {
	*content.Memory
	altered content.Digest
}

func (s alteredStore) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	if blob == s.altered {
		return make([]byte, length), nil
	}
	return s.Memory.ReadRange(ctx, blob, offset, length)
}
