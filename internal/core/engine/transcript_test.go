package engine_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// TestTranscripts plays the files in testdata. testdata/README.md lists their commands.
func TestTranscripts(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		if !strings.HasSuffix(path, ".txt") {
			return
		}
		var script *transcript
		datadriven.RunTest(t, path, func(t *testing.T, step *datadriven.TestData) string {
			if step.Cmd == "new" {
				script = &transcript{world: newWorld(t), aliases: map[string]string{}}
			}
			script.t = t
			return script.alias(script.play(step))
		})
	})
}

type transcript struct {
	*world
	// aliases numbers pause ids and idempotency keys as they appear, so that a transcript does not
	// change with the position of each event.
	aliases map[string]string
	backup  [][]byte
	// position is that of the command being played.
	position string
}

var digestLike = regexp.MustCompile(`-[0-9a-f]{6}\b|[="][0-9a-f]{32}\b|\[[0-9a-f]{8}\b| [0-9a-f]{64}\b`)

func (s *transcript) alias(text string) string {
	return digestLike.ReplaceAllStringFunc(text, func(digest string) string {
		s.aliases[digest] = cmp.Or(s.aliases[digest], fmt.Sprintf("%c#%d", digest[0], len(s.aliases)+1))
		return s.aliases[digest]
	})
}

func (s *transcript) input(step *datadriven.TestData, into any) {
	text := cmp.Or(step.Input, "{}")
	for digest, alias := range s.aliases {
		text = regexp.MustCompile(regexp.QuoteMeta(alias)+`\b`).ReplaceAllString(text, digest)
	}
	if err := yaml.UnmarshalStrict([]byte(text), into); err != nil {
		s.t.Fatalf("%s: %v", step.Pos, err)
	}
}

func (s *transcript) play(step *datadriven.TestData) string {
	args := make([]string, len(step.CmdArgs))
	for i, arg := range step.CmdArgs {
		args[i] = arg.Key
	}
	s.told, s.position = nil, step.Pos
	verdicts := len(s.run.State().Verdicts)
	switch step.Cmd {
	case "show":
		return s.show(args[0])
	case "new", "patch", "edit", "resume", "fork":
		s.changeSpec(step, args)
	case "end", "declare":
		for _, name := range args {
			s.speak(step, s.podOf(name))
		}
	case "saves", "fails-to-save":
		s.endSaves(args, step.Cmd == "saves")
	case "pod":
		s.befall(s.podOf(args[0]), args[1])
	case "wait":
		s.wait(must(time.ParseDuration(args[0])))
	default:
		s.changeCluster(step, args)
	}
	if step.Cmd != "wait" {
		s.settle()
	}
	s.checkSettled()
	for _, verdict := range s.run.State().Verdicts[min(verdicts, len(s.run.State().Verdicts)):] {
		s.tell("verdict: %s", verdict.Message)
	}
	status := s.object.Status
	s.tell("=> %s", strings.Join(strings.Fields(fmt.Sprint(status.Phase, " ", status.Reason, " ", status.Progress)), " "))
	return strings.Join(s.told, "\n")
}

func (s *transcript) changeSpec(step *datadriven.TestData, args []string) {
	body := json.RawMessage("{}")
	s.input(step, &body)
	spec := s.object.Spec.DeepCopy()
	patch := []byte("{}")
	switch step.Cmd {
	case "new":
		s.setSpec(must(jsonpatch.MergePatch([]byte(`{"defaults":{"image":"base"}}`), body)))
		return
	case "fork":
		s.fork(args[0], body)
		return
	case "patch":
		patch = body
	case "edit":
		i := slices.IndexFunc(spec.Steps, func(other v1alpha1.Step) bool { return other.Name == args[0] })
		edited := must(jsonpatch.MergePatch(must(json.Marshal(spec.Steps[i])), body))
		spec.Steps[i] = v1alpha1.Step{}
		must(0, json.Unmarshal(edited, &spec.Steps[i]))
	case "resume":
		entry := v1alpha1.Resume{}
		must(0, json.Unmarshal(body, &entry))
		i := slices.IndexFunc(s.object.Status.Pauses, func(p v1alpha1.Pause) bool { return p.Step == args[0] || string(p.Reason) == args[0] })
		if i < 0 {
			s.t.Fatalf("%s: no pause for %s", step.Pos, args[0])
		}
		entry.Pause = s.object.Status.Pauses[i].ID
		spec.Resume = []v1alpha1.Resume{entry}
	}
	s.setSpec(must(jsonpatch.MergePatch(must(json.Marshal(spec)), patch)))
}

func (s *transcript) podOf(name string) *pod {
	for _, p := range s.pods {
		if p.Name == name || (p.working != nil && shortName(s.taskOf(p)) == name) {
			return p
		}
	}
	s.t.Fatalf("%s: no pod is or runs %s", s.position, name)
	return nil
}

// shortName names a task in one word, as in confirm/push. A sync's item is left out.
func shortName(id record.TaskID) string {
	if id.Role == record.RoleSync {
		id.Item = ""
	}
	return strings.NewReplacer(" of ", "/", " ", "/").Replace(id.String())
}

// doings is what a step does in a transcript. A file whose content is "-" is removed.
type doings struct {
	Exit           int
	Outcome        protocol.Outcome
	Message, Log   string
	Verdict        string
	Outputs, Files map[string]string
	// Stored and Secret are outputs that go to the store.
	Stored, Secret map[string]string
	Pause          *protocol.PauseRequest
	Dirty, Damaged bool
	OverLimit      bool
	OutOfTime      bool
	Findings       []protocol.Finding
	Untouched      []string

	Usage map[string]float64
	Notes []string
	Save  map[string]string
	// Periodic is a save of saveEvery. Home holds the text of paths under $HOME, for the save or the ending.
	Periodic, Home map[string]string
	Succeeded      bool
	Records        map[string]string
}

func (w *world) filesAfter(p *pod, changes map[string]string) *content.Ref {
	if len(changes) == 0 {
		return &p.working.Files
	}
	files := w.files(p.working.Files)
	maps.Copy(files, changes)
	maps.DeleteFunc(files, func(_, text string) bool { return text == "-" })
	return new(must(treetest.Build(context.Background(), w.store, files)))
}

func (w *world) files(ref content.Ref) map[string]string {
	return must(treetest.Files(context.Background(), w.store, ref))
}

func (s *transcript) speak(step *datadriven.TestData, p *pod) {
	var does doings
	s.input(step, &does)
	p.progress.Serial++
	p.progress.Notes, p.progress.Succeeded = append(p.progress.Notes, does.Notes...), does.Succeeded
	if does.Usage != nil {
		p.progress.Usage = does.Usage
	}
	if does.Records != nil {
		p.progress.Records = does.Records
	}
	if does.Save != nil {
		p.progress.SavePoint, p.progress.SavePointHome, p.progress.Periodic = s.filesAfter(p, does.Save), s.homeAfter(p, does.Home), nil
	}
	if does.Periodic != nil {
		p.progress.Periodic = &protocol.Snapshot{Files: s.filesAfter(p, does.Periodic), Home: s.homeAfter(p, does.Home)}
	}
	if step.Cmd == "declare" {
		s.call(p, facts.Call{Progress: new(p.progress)})
		return
	}
	s.finish(p, does)
}

func (w *world) finish(p *pod, does doings) {
	report := protocol.Report{
		Outcome: cmp.Or(does.Outcome, protocol.Succeeded), ExitCode: does.Exit, Message: does.Message, LogTail: does.Log,
		Stdout: does.Verdict, Pause: does.Pause, Findings: does.Findings, Untouched: does.Untouched, Outputs: map[string]content.Value{},
		Duration: w.now.Sub(p.workingSince), OverLimit: does.OverLimit, OutOfTime: does.OutOfTime,
	}
	if does.Exit != 0 && does.Outcome == "" {
		report.Outcome, report.Message = protocol.Failed, fmt.Sprint("exit code ", does.Exit)
	}
	if !p.working.DiscardFiles && does.Outcome != protocol.Unsaved && does.Outcome != protocol.Unprepared {
		report.Files = w.filesAfter(p, does.Files)
	}
	if does.Outcome != protocol.Unsaved && does.Outcome != protocol.Unprepared {
		report.Home = w.homeAfter(p, does.Home)
	}
	if p.working.Memoize && report.Outcome == protocol.Succeeded {
		report.Memo = w.memoReport(p.working, does.Files)
	}
	if does.Damaged {
		report.Damaged = p.working.Files.Digest
	}
	for name, text := range does.Outputs {
		report.Outputs[name] = content.TextValue([]byte(text))
	}
	for name, text := range does.Stored {
		report.Outputs[name] = content.Value{Blob: must(w.store.Put(context.Background(), []byte(text)))}
	}
	for name, text := range does.Secret {
		report.Outputs[name] = must(content.NewValue(context.Background(), w.store, []byte(text), true))
	}
	report.Caches = cacheUses(p.working, report.Outcome)
	w.report(p, report, does.Dirty)
}

func (s *transcript) befall(p *pod, fate string) {
	switch fate {
	case "evicted":
		p.Disruption, p.Deadline, p.lingers = "PreemptionByScheduler", s.now.Add(30*time.Second), true
	case "is-stopped":
		s.finish(p, doings{Outcome: protocol.Interrupted, Message: "the pod was told to stop"})
		p.calls[len(p.calls)-1].Sync.Leaving = true
	case "shows-out-of-space":
		p.Disruption, p.OutOfSpace, p.Exit = "Evicted: over its limit of ephemeral storage", true, &facts.Exit{}
	case "ends":
		p.working = nil
		p.remove()
	case "vanishes":
		p.working, p.calls, p.Gone = nil, nil, true
	case "vanishes-and-fails":
		s.finish(p, doings{Exit: 1})
		p.Gone = true
	case "vanishes-unprepared":
		s.finish(p, doings{Outcome: protocol.Unprepared, Message: "the workspace is not writable"})
		p.Gone = true
	case "vanishes-without-outputs":
		s.finish(p, doings{Outcome: protocol.BadOutputs, Message: "the output n is missing"})
		p.Gone = true
	case "out-of-memory":
		p.working, p.calls, p.Exit = nil, nil, &facts.Exit{Message: "container step exited with 137 (OOMKilled)", OutOfMemory: true}
	case "crashes":
		p.working, p.calls, p.Obstacle, p.Exit = nil, nil, nil, &facts.Exit{Message: "container step exited with 2 (Error)"}
	case "crashes-after-success":
		p.Exit = &facts.Exit{Message: "container step exited with 137 (Error)", LastWords: protocol.SucceededMessage(p.working.Attempt)}
		p.working = nil
	case "starts":
		s.start(p)
	case "starts-unheard":
		p.Obstacle, p.RunningSince = nil, s.now
	case "asks-again":
		s.call(p, facts.Call{Sync: &protocol.Sync{}})
	case "hands-back":
		p.working = nil
		s.call(p, facts.Call{Sync: &protocol.Sync{Leaving: true}})
	case "is-impersonated":
		s.call(p, facts.Call{Session: "the step", Sync: &protocol.Sync{Report: &protocol.Report{
			Progress: protocol.Progress{Attempt: p.working.Attempt}, Outcome: protocol.Succeeded,
		}}})
	default:
		s.t.Fatalf("unknown fate %q", fate)
	}
}

func (s *transcript) changeCluster(step *datadriven.TestData, args []string) {
	switch step.Cmd {
	case "new-pods":
		s.refusal, s.obstacle = nil, nil
		kinds := map[string]facts.CreateFailureKind{
			"quota": facts.OverQuota, "policy": facts.DeniedByPolicy, "invalid": facts.InvalidPod, "for-now": facts.FailedForNow,
		}
		if kind, refused := kinds[args[0]]; refused {
			s.refusal = &facts.CreateFailure{Kind: kind, Message: step.Input, Since: s.now}
		} else if args[0] != "start" {
			s.obstacle = &facts.Obstacle{Reason: v1alpha1.Reason(args[0]), Message: step.Input}
		}
	case "quota":
		s.roomy = args[0] == "has-room"
	case "template":
		if s.templates[args[0]] = nil; step.Input != "" {
			s.templates[args[0]] = &v1alpha1.TemplateSpec{}
			s.input(step, s.templates[args[0]])
		}
	case "configmap":
		var data map[string]content.Digest
		s.input(step, &data)
		s.configMaps[args[0]] = data
		s.configWrites[args[0]]++
	case "store":
		s.storeFault = step.Input
		s.changeStore(args)
		s.run = s.reload()
	case "chain":
		if s.broken = nil; args[0] == "is-restored" {
			s.journal = s.lost
		} else {
			kept := len(s.journal) - must(strconv.Atoi(args[1]))
			s.broken = &facts.Break{Cause: fmt.Sprint("checkpoint ", kept+1, " is missing"), Through: int64(len(s.journal)), Newer: args[0] == "is-newer"}
			s.lost, s.journal = s.journal, slices.Clone(s.journal[:kept])
		}
		s.run = s.reload()
	case "image":
		s.image = step.Input
		for _, p := range s.pods {
			p.Image = cmp.Or(p.Image, s.image)
		}
	case "recreate":
		patch := json.RawMessage("{}")
		s.input(step, &patch)
		spec := must(jsonpatch.MergePatch(must(json.Marshal(s.object.Spec)), patch))
		s.object = &v1alpha1.WorkflowRun{ObjectMeta: s.object.ObjectMeta}
		must(0, json.Unmarshal(spec, &s.object.Spec))
		s.object.UID, s.object.Generation = s.object.UID+"-again", 1
	case "other":
		s.playOther(step, args)
	case "newer-run":
		s.successor = facts.Successor{Run: args[0], Value: step.Input}
	case "names-unverified":
		s.namesUnverified = true
	case "upgrade":
		s.upgrade(step.Input)
	case "backup":
		s.backup = slices.Clone(s.journal)
	case "restore":
		if s.journal = s.backup; len(args) == 0 {
			s.pods = nil
		}
		s.run = s.reload()
	default:
		s.t.Fatalf("%s: unknown command", step.Pos)
	}
}

// upgrade plays a release that cannot compile the run's workflow, by replacing a text in both the journal and the spec.
func (s *transcript) upgrade(replacement string) {
	valid, invalid, _ := strings.Cut(replacement, " becomes ")
	for i, commit := range s.journal {
		s.journal[i] = bytes.ReplaceAll(commit, []byte(valid), []byte(invalid))
	}
	must(0, json.Unmarshal(bytes.ReplaceAll(must(json.Marshal(s.object.Spec)), []byte(valid), []byte(invalid)), &s.object.Spec))
	s.run = s.reload()
}

func (s *transcript) changeStore(args []string) {
	switch args[0] {
	case "is-taken-over":
		s.takeOvers++
		clear(s.marks)
	case "is-lost":
		s.intact, s.store = s.store, &content.Memory{}
	case "loses", "loses-input-of":
		lost, rest := s.run.State().Result(args[1]).Files.Digest, &content.Memory{}
		if args[0] == "loses-input-of" {
			lost = s.run.State().Result(args[1]).Input.Digest
		}
		for blob, size := range must(s.store.Sizes(context.Background())) {
			if blob != lost {
				must(rest.Put(context.Background(), must(s.store.ReadRange(context.Background(), blob, 0, size))))
			}
		}
		s.intact, s.store = cmp.Or(s.intact, s.store), rest
	case "alters":
		s.altered = s.run.State().Result(args[1]).Outputs[args[2]].Blob.Digest
	case "is-mended":
		s.altered = ""
	case "is-restored":
		s.intact, s.store = nil, s.intact
	}
}

// fork makes the world that of a new run, whose spec is the old one's with a patch. The old one gets a name.
func (s *transcript) fork(name string, patch []byte) {
	parent := s.world
	s.world = newWorld(s.t)
	s.object.UID, s.now, s.image, s.parents = parent.object.UID+"-fork", parent.now, parent.image, parent.parents
	s.takeOvers, s.templates = parent.takeOvers, parent.templates
	s.index, s.parents[name] = parent.index, parent
	s.setSpec(must(jsonpatch.MergePatch(must(json.Marshal(parent.object.Spec.Workflow)), patch)))
}

func (s *transcript) show(what string) string {
	status := s.object.Status
	var lines []string
	switch what {
	case "ready":
		return meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady).Message
	case "table":
		return s.showLockTable()
	case "pauses":
		for _, pause := range status.Pauses {
			cause, _, _ := strings.Cut(pause.Message, "\nTo ")
			lines = append(lines, fmt.Sprintf("%s %s/%s: %s", pause.ID, pause.Reason, pause.Class, cause))
			for _, command := range pause.Commands {
				lines = append(lines, "- "+command.Description()+": "+patchLine.ReplaceAllString(command.Run, "$1"))
			}
		}
	case "debug-commands":
		for _, pause := range status.Pauses {
			lines = append(lines, cmp.Or(pause.Debug, "none for "+pause.ID))
		}
	case "steps":
		for _, step := range status.Steps {
			step.Pod = ""
			lines = append(lines, string(must(json.Marshal(step))))
		}
	default:
		var fields map[string]json.RawMessage
		must(0, json.Unmarshal(must(json.Marshal(status)), &fields))
		return string(must(yaml.JSONToYAML(fields[what])))
	}
	return strings.Join(lines, "\n")
}

// describe tells what a runner is given.
func (w *world) describe(assignment *protocol.Assignment) string {
	parts := []string{assignment.Title + ":", fmt.Sprintf("%q", cmp.Or(assignment.Script, strings.Join(slices.Concat(assignment.Command, assignment.Requires), " ")))}
	for _, name := range slices.Sorted(maps.Keys(assignment.Inputs)) {
		parts = append(parts, fmt.Sprintf("%s=%s", name, assignment.Inputs[name]))
	}
	parts = append(parts, slices.DeleteFunc(slices.Clone(assignment.Env), func(variable string) bool {
		return strings.HasPrefix(variable, protocol.GuardGitVariable) // every effect, sync and hook has it
	})...)
	if files, err := treetest.Files(context.Background(), w.store, assignment.Files); err == nil && len(files) > 0 {
		parts = append(parts, "files="+strings.TrimPrefix(fmt.Sprint(files), "map"))
	}
	parts = append(parts, w.describeLongStep(assignment)...)
	parts = append(parts, w.describeCaches(assignment)...)
	if len(assignment.MustChange) > 0 {
		parts = append(parts, fmt.Sprint("mustChange=", assignment.MustChange))
	}
	if len(assignment.Reports) > 0 {
		parts = append(parts, fmt.Sprint("reports=", assignment.Reports))
	}
	if assignment.Memoize {
		parts = append(parts, "memoized")
	}
	if last := assignment.Context.Last; last != nil {
		parts = append(parts, fmt.Sprintf("last=%q", strings.TrimSuffix(last.Error+"; "+last.LogTail, "; ")))
	}
	if notes := assignment.Context.Notes; len(notes) > 0 {
		parts = append(parts, "notes="+string(must(json.Marshal(notes))))
	}
	for _, finding := range assignment.Context.Findings {
		parts = append(parts, fmt.Sprintf("finding=%s:%q", finding.ID, finding.Message))
	}
	if assignment.Context.Round > 0 {
		parts = append(parts, fmt.Sprint("round=", assignment.Context.Round, " baseline=", strings.TrimPrefix(fmt.Sprint(w.files(assignment.Baseline)), "map")))
	}
	if attempt := w.run.State().Attempts[assignment.Attempt]; attempt.Effect || assignment.CaptureLastLine || attempt.Task.Role == record.RoleHook {
		parts = append(parts, "key="+assignment.IdempotencyKey)
	}
	return strings.Join(parts, " ")
}
