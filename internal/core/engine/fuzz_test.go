package engine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/internal/core/engine"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// busyWorld has a check, an effect, two items and the steps of nested groups at work side by side.
func busyWorld(t failer) *world {
	w := newWorld(t)
	w.setSpec(must(yaml.YAMLToJSON([]byte(`
defaults: {image: base}
budget: {usd: 10}
templates:
- name: pair
  parameters: [{name: tag}]
  steps: [{name: work, run: x, set: {image: inputs.tag}}, {name: test, run: x, check: {fix: [work]}}]
steps:
- {name: make, run: x, outputs: [{name: list, type: lines}]}
- {name: judge, needs: [make], run: x, check: {fix: [make]}}
- {name: each, needs: [make], run: x, forEach: {items: steps.make.outputs.list}, outputs: [{name: count, type: number}], retry: {attempts: 2}}
- {name: push, needs: [], run: x, effect: true}
- name: outer
  needs: [make]
  forEach: {items: steps.make.outputs.list}
  steps:
  - {name: inner, uses: pair, loop: {until: pass >= 2}, with: {tag: item}}
- {name: sum, run: x, with: {ALL: steps.each.items}}`))))
	w.settle()
	for _, p := range w.working() {
		if w.taskOf(p).Step == "make" {
			w.finish(p, doings{Outputs: map[string]string{"list": "a\nb"}, Files: map[string]string{"f": "1"}})
		}
	}
	w.settle()
	return w
}

// FuzzCall gives the engine what the gateway lets through from one runner. The decision must fit the
// journal, read back the same, and end no attempt but the runner's own.
func FuzzCall(f *testing.F) {
	const progressBit = 8
	for who := range byte(6) {
		for _, fields := range []string{
			`"outcome":"Succeeded","outputs":{"count":{"text":"1"}},"usage":{"usd":1e308},"notes":["n"],"serial":1,"succeeded":true`,
			`"outcome":"Failed","exitCode":1,"message":"m","logTail":"t","findings":[{"id":"i","message":"m","fix":"make","deferrable":true}],"untouched":["u"]`,
			`"outcome":"Failed","pause":{"message":"m","until":"9999-12-31T23:59:59-23:00"},"duration":-1`,
			`"outcome":"Succeeded","files":{"digest":"` + strings.Repeat("0", 64) + `","size":1},"savePoint":{"digest":"","size":0}`,
			`"outcome":"Unprepared","damaged":"` + strings.Repeat("0", 64) + `"`,
		} {
			f.Add(who, `{"report":{"attempt":@,`+fields+`}}`)
			f.Add(who+progressBit, `{"attempt":@,`+fields+`}`)
		}
		f.Add(who, `{"report":{"attempt":#,"outcome":"Succeeded"},"leaving":true,"trace":"t"}`)
	}
	f.Fuzz(func(t *testing.T, who byte, text string) {
		w := busyWorld(t)
		working := w.working()
		speaker, other := working[int(who%progressBit)%len(working)], working[int(who%progressBit+1)%len(working)]
		own, commits := speaker.working.Attempt, len(w.journal)
		body := strings.NewReader(strings.NewReplacer("@", fmt.Sprint(own), "#", fmt.Sprint(other.working.Attempt)).Replace(text))
		call := facts.Call{Sync: &protocol.Sync{}}
		var into protocol.Call = call.Sync
		if who&progressBit != 0 {
			call = facts.Call{Progress: &protocol.Progress{}}
			into = call.Progress
		}
		if protocol.ReadCall(body, into) != nil {
			return
		}
		w.call(speaker, call)
		w.settle()
		w.checkRestart()
		for _, stored := range w.journal[commits:] {
			var commit record.Commit
			must(0, json.Unmarshal(stored, &commit))
			for _, event := range commit.Events {
				if event.Progressed != nil && event.Progressed.Attempt != own ||
					event.Ended != nil && event.Ended.Attempt != own && !w.run.State().Attempts[event.Ended.Attempt].Stopping {
					t.Fatalf("the runner of attempt %d brought about %s", own, must(json.Marshal(event)))
				}
			}
		}
	})
}

// FuzzJournal takes a journal's commits, one to a line. If they fold, the engine must decide on them,
// the same each time, and in events that fold too.
func FuzzJournal(f *testing.F) {
	w := busyWorld(f)
	for _, p := range w.working() {
		if w.taskOf(p).Step == "outer[a]/inner[1]/work" {
			w.finish(p, doings{Files: map[string]string{"f": "2"}})
		}
	}
	w.settle()
	for _, p := range w.working() {
		w.finish(p, doings{Exit: 1, Log: "broken"})
	}
	w.settle()
	for i := range w.journal {
		f.Add(bytes.Join(w.journal[:i+1], []byte("\n")))
		f.Add(bytes.Join(slices.Delete(slices.Clone(w.journal), i, i+1), []byte("\n")))
	}
	f.Add([]byte(`{"events":[{"started":{"visit":{"step":"of-no-workflow"}}}]}`))
	object, store := w.object, w.store
	f.Fuzz(func(t *testing.T, text []byte) {
		w := newWorld(t)
		w.store, w.journal = store, bytes.Split(text, []byte("\n"))
		state := record.NewState()
		for _, stored := range w.journal {
			var commit record.Commit
			if json.Unmarshal(stored, &commit) != nil || slices.ContainsFunc(commit.Events, func(event record.Event) bool { return state.Apply(event, commit.Time) != nil }) {
				return
			}
		}
		decision := w.decide(engine.New(state), object, maps.Clone(w.marks))
		again := w.decide(w.reload(), object, w.marks)
		if a, b := must(json.Marshal([]any{decision.Events, decision.Status})), must(json.Marshal([]any{again.Events, again.Status})); !bytes.Equal(a, b) {
			t.Fatalf("one journal gives two decisions:\n%s\n%s", a, b)
		}
		w.journal = append(w.journal, must(json.Marshal(record.Commit{Time: w.now, Events: decision.Events})))
		w.reload()
	})
}
