package integration

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	lua "github.com/yuin/gopher-lua"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	luajson "layeh.com/gopher-json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// liveObject returns a run as the API server has it. Go's types would drop an empty list.
func liveObject(run *rig.Run) *unstructured.Unstructured {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("WorkflowRun"))
	Expect(run.Client.Get(context.Background(), run.Key(), object)).To(Succeed())
	return object
}

// argoCD runs the scripts of config/gitops/argocd-cm.yaml by the rules of Argo CD 3.
type argoCD struct {
	healthScript string
	Discovery    string `json:"discovery.lua"`
	Definitions  []struct {
		Name   string `json:"name"`
		Script string `json:"action.lua"`
	} `json:"definitions"`
}

func newArgoCD() *argoCD {
	GinkgoHelper()
	var settings corev1.ConfigMap
	Expect(yaml.UnmarshalStrict([]byte(read("config", "gitops", "argocd-cm.yaml")), &settings)).To(Succeed())
	key := "resource.customizations.%s." + v1alpha1.GroupVersion.Group + "_WorkflowRun"
	argo := &argoCD{healthScript: settings.Data[fmt.Sprintf(key, "health")]}
	Expect(yaml.UnmarshalStrict([]byte(settings.Data[fmt.Sprintf(key, "actions")]), argo)).To(Succeed())
	return argo
}

// runLua gives a script one second and the libraries that Argo CD opens, less its clock.
func runLua(script string, object *unstructured.Unstructured, params map[string]any, result any) error {
	GinkgoHelper()
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	for _, open := range []lua.LGFunction{lua.OpenPackage, lua.OpenBase, lua.OpenTable} {
		state.Push(state.NewFunction(open))
		state.Call(0, 0)
	}
	value, err := luajson.Decode(state, []byte(rig.JSON(object)))
	Expect(err).NotTo(HaveOccurred())
	state.SetGlobal("obj", value)
	state.SetGlobal("actionParams", luajson.DecodeValue(state, params))
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	state.SetContext(ctx)
	if err := state.DoString(script); err != nil {
		return err
	}
	encoded, err := luajson.Encode(state.Get(-1))
	Expect(err).NotTo(HaveOccurred())
	return json.Unmarshal(encoded, result)
}

func (a *argoCD) health(object *unstructured.Unstructured) (health struct{ Status, Message string }) {
	GinkgoHelper()
	Expect(runLua(a.healthScript, object, nil, &health)).To(Succeed())
	return health
}

type argoAction struct {
	Disabled bool
	Params   []struct{ Name string }
}

func (a *argoCD) discover(object *unstructured.Unstructured) (actions map[string]argoAction) {
	GinkgoHelper()
	Expect(runLua(a.Discovery, object, nil, &actions)).To(Succeed())
	return actions
}

// offers returns the actions that are not greyed out.
func (a *argoCD) offers(object *unstructured.Unstructured) (names []string) {
	GinkgoHelper()
	for name, action := range a.discover(object) {
		if !action.Disabled {
			names = append(names, name)
		}
	}
	return names
}

// act runs an action and sends the difference as a merge patch. Like Argo CD's form, it passes every
// declared parameter, in order, and an empty string for one that is left out.
func (a *argoCD) act(run *rig.Run, name string, values ...string) error {
	GinkgoHelper()
	object, params, script := liveObject(run), map[string]any{}, ""
	for i, param := range a.discover(object)[name].Params {
		if params[param.Name] = ""; i < len(values) {
			params[param.Name] = values[i]
		}
	}
	for _, definition := range a.Definitions {
		if definition.Name == name {
			script = definition.Script
		}
	}
	var changed map[string]any
	if err := runLua(script, object, params, &changed); err != nil {
		return err
	}
	restoreEmptyMaps(changed, object.Object)
	patch, err := jsonpatch.CreateMergePatch([]byte(rig.JSON(object)), []byte(rig.JSON(changed)))
	Expect(err).NotTo(HaveOccurred())
	return run.Client.Patch(context.Background(), object, client.RawPatch(types.MergePatchType, patch), client.FieldOwner("argocd-server"))
}

// restoreEmptyMaps mends what Lua cannot tell apart, as far as Argo CD does: an empty map comes back
// as an empty list, and is put right if it is a field's value, but not if it is a list's item.
func restoreEmptyMaps(changed, original any) {
	switch original := original.(type) {
	case map[string]any:
		fields, _ := changed.(map[string]any)
		for name, value := range fields {
			list, isList := value.([]any)
			if _, wasMap := original[name].(map[string]any); wasMap && isList && len(list) == 0 {
				fields[name] = map[string]any{}
			}
			restoreEmptyMaps(value, original[name])
		}
	case []any:
		items, _ := changed.([]any)
		for i := range min(len(items), len(original)) {
			restoreEmptyMaps(items[i], original[i])
		}
	}
}

var _ = Describe("GitOps: an action of Argo CD", func() {
	var argo *argoCD
	BeforeEach(func() { argo = newArgoCD() })

	It("is installed by the command in the docs, beside other settings", func() {
		space.Sh("kubectl create configmap argocd-cm --from-literal=url=kept")
		space.Sh(blocks("docs/operating/gitops.md", "sh")[0]) // the later -n of the rig wins
		var settings corev1.ConfigMap
		Expect(cluster.Client.Get(context.Background(), client.ObjectKey{Namespace: space.Namespace, Name: "argocd-cm"}, &settings)).To(Succeed())
		Expect(settings.Data).To(SatisfyAll(HaveLen(5), HaveKeyWithValue("url", "kept"), ContainElement(argo.healthScript)))
	})

	It("suspends and resumes, and leaves empty lists and maps and others' entries as they are", func() {
		run := start(`
inputs: {none: [], empty: {}, ratio: 0.1, large: 9007199254740993}
resume: [{pause: from-git}]
steps:
- {name: a, run: 'echo a >> $SCRATCH/ran; [ $REPRISE_ATTEMPT = 2 ]', resources: {}}
- {name: b, needs: [], run: echo b >> $SCRATCH/ran, pod: {volumes: [{name: cache, emptyDir: {}}]}}`)
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		spec := liveObject(run).Object["spec"].(map[string]any)
		Expect(rig.JSON(spec)).To(ContainSubstring(`"needs":[]`))

		Expect(argo.act(run, "suspend")).To(Succeed())
		run.Await(HaveField("Pauses", ContainElement(HaveField("Reason", v1alpha1.ReasonSuspended))))
		Expect(argo.act(run, "resume")).To(Succeed())
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).ID).To(Equal(pause.ID), "the first resume only lifts the suspension")
		Expect(argo.act(run, "resume")).To(Succeed())
		Expect(argo.act(run, "resume")).To(MatchError(ContainSubstring("No open pause")))

		Expect(run.Succeeds().Revision).To(BeEquivalentTo(1))
		Expect(witnessed()).To(ConsistOf("a", "a", "b"))
		spec["resume"] = append(spec["resume"].([]any), map[string]any{"pause": pause.ID})
		Expect(liveObject(run).Object["spec"]).To(Equal(spec))
	})

	It("answers the question that it names, and no other", func() {
		const words = "it's \"fine\"\n$(really)"
		run := start(`
steps:
- {name: pick, ask: {question: "Which?", choices: [ship, drop]}}
- {name: why, ask: {question: "Why?"}}`)
		pick := run.Pauses(v1alpha1.ReasonDecisionRequired).ID
		Expect(argo.act(run, "answer", "", "ship")).To(MatchError(ContainSubstring("No open question")))
		Expect(argo.act(run, "answer", pick, "sink")).To(MatchError(ContainSubstring("one of: ship, drop")))
		Expect(argo.act(run, "answer", pick, "ship", "looks good")).To(Succeed())

		why := run.Pauses(v1alpha1.ReasonDecisionRequired).ID
		Expect(argo.act(run, "answer", pick, "drop")).To(MatchError(ContainSubstring("No open question")))
		Expect(argo.act(run, "answer", why)).To(MatchError(ContainSubstring("empty")))
		Expect(argo.act(run, "answer", why, words)).To(Succeed())
		run.Succeeds()
		Expect([]string{run.Output("pick", "choice"), run.Output("why", "answer")}).To(Equal([]string{"ship", words}))
		Expect(run.Get().Spec.Resume).To(Equal([]v1alpha1.Resume{{Pause: pick, Choice: "ship", Note: "looks good"}, {Pause: why, Answer: words}}))
	})

	It("answers a question inside an item of a group", func() {
		run := start(`
steps:
  - name: each
    forEach: {items: [a]}
    steps:
      - {name: pick, ask: {question: Which way, choices: [ship, drop]}}`)
		pick := run.Pauses(v1alpha1.ReasonDecisionRequired).ID
		Expect(argo.act(run, "answer", pick, "sink")).To(MatchError(ContainSubstring("one of: ship, drop")))
		Expect(argo.act(run, "answer", pick, "drop")).To(Succeed())
		run.Succeeds()
		Expect(run.Get().Spec.Resume).To(Equal([]v1alpha1.Resume{{Pause: pick, Choice: "drop"}}))
	})

	It("makes room in a full spec.resume", func() {
		entries := make([]v1alpha1.Resume, 100)
		for i := range entries {
			entries[i].Pause = fmt.Sprint("old-", i)
		}
		run := start("resume: " + rig.JSON(entries) + "\nsteps: [{name: a, run: '[ $REPRISE_ATTEMPT = 2 ]'}, {name: b, ask: {question: Why}}]")
		run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(argo.act(run, "resume")).To(Succeed())
		Expect(argo.act(run, "answer", run.Pauses(v1alpha1.ReasonDecisionRequired).ID, "because")).To(Succeed())
		run.Succeeds()
	})

	DescribeTable("alters a value that Lua cannot hold, which costs no work and is mended by a sync", func(value string) {
		spec := strings.Replace(`inputs: {odd: VALUE}
steps: [{name: a, run: echo a >> $SCRATCH/ran}, {name: b, run: '[ $REPRISE_ATTEMPT = 2 ]'}]`, "VALUE", value, 1)
		run := space.Run("run")
		fluxApply(spec)
		run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(argo.act(run, "resume")).To(Succeed())
		Expect(run.Await(HaveField("Resumes", HaveLen(1))).Resumes[0].Reason).To(Equal(v1alpha1.ReasonInputsChanged))
		fluxApply(spec)
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		run.Succeeds()
		Expect(witnessed()).To(HaveLen(1))
	}, Entry(nil, "null"), Entry(nil, "[{}]"))
})
