package integration

import (
	"context"
	"fmt"
	"strings"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/fluxcd/pkg/ssa"
	ssautils "github.com/fluxcd/pkg/ssa/utils"
	"github.com/google/cel-go/cel"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/test/rig"
)

// fluxApply reconciles the run called "run" with Flux's library and its controller's options, and
// returns what that did.
func fluxApply(spec string) ssa.Action {
	GinkgoHelper()
	objects, err := ssautils.ReadObjects(strings.NewReader(rig.Manifest("run", withDefaults(spec))))
	Expect(err).NotTo(HaveOccurred())
	objects[0].SetNamespace(space.Namespace)
	flux := ssa.NewResourceManager(cluster.Client, nil, ssa.Owner{Field: "kustomize-controller", Group: "kustomize.toolkit.fluxcd.io"})
	flux.SetOwnerLabels(objects, "runs", "flux-system")
	applying := ssa.DefaultApplyOptions()
	applying.Cleanup.Annotations = []string{corev1.LastAppliedConfigAnnotation}
	for _, operation := range []metav1.ManagedFieldsOperationType{metav1.ManagedFieldsOperationApply, metav1.ManagedFieldsOperationUpdate} {
		applying.Cleanup.FieldManagers = append(applying.Cleanup.FieldManagers, ssa.FieldManager{Name: "kubectl", OperationType: operation})
	}
	changes, err := flux.ApplyAll(context.Background(), objects, applying)
	Expect(err).NotTo(HaveOccurred())
	return changes.Entries[0].Action
}

// fluxHealth returns what a recipe in config/gitops makes of a run. Flux asks kstatus, unless there
// are expressions for the kind: then, once status is current, the first that holds decides.
func fluxHealth(recipe string, object *unstructured.Unstructured) kstatus.Status {
	GinkgoHelper()
	var kustomization struct {
		Spec struct {
			Wait             bool
			HealthCheckExprs []map[string]string
		}
	}
	Expect(yaml.Unmarshal([]byte(read("config", "gitops", recipe)), &kustomization)).To(Succeed())
	Expect(kustomization.Spec.Wait).To(BeTrue(), "without it Flux checks no health")
	for _, check := range kustomization.Spec.HealthCheckExprs {
		if check["apiVersion"] != object.GetAPIVersion() || check["kind"] != object.GetKind() {
			continue
		}
		observed, found, _ := unstructured.NestedInt64(object.Object, "status", "observedGeneration")
		switch {
		case found && observed != object.GetGeneration(), celHolds(check["inProgress"], object):
		case celHolds(check["failed"], object):
			return kstatus.FailedStatus
		case celHolds(check["current"], object):
			return kstatus.CurrentStatus
		}
		return kstatus.InProgressStatus
	}
	result, err := kstatus.Compute(object)
	Expect(err).NotTo(HaveOccurred())
	return result.Status
}

// celHolds evaluates an expression unchecked, with the object's top-level fields as its variables.
func celHolds(expression string, object *unstructured.Unstructured) bool {
	GinkgoHelper()
	if expression == "" {
		return false
	}
	env, err := cel.NewEnv()
	Expect(err).NotTo(HaveOccurred())
	parsed, issues := env.Parse(expression)
	Expect(issues.Err()).NotTo(HaveOccurred())
	program, err := env.Program(parsed, cel.EvalOptions(cel.OptOptimize))
	Expect(err).NotTo(HaveOccurred())
	value, _, err := program.Eval(object.Object)
	Expect(err).NotTo(HaveOccurred(), expression)
	return value.Value().(bool)
}

var _ = Describe("GitOps: under Flux", func() {
	const spec = `
steps:
- {name: build, run: echo build >> $SCRATCH/ran}
- {name: lint, needs: [], run: "true"}
- {name: ship, run: 'echo ship >> $SCRATCH/ran; [ $REPRISE_ATTEMPT = 3 ]'}`
	var (
		run   *rig.Run
		first v1alpha1.Pause
	)
	resuming := func(pauses ...v1alpha1.Pause) string {
		var entries []v1alpha1.Resume
		for _, pause := range pauses {
			entries = append(entries, v1alpha1.Resume{Pause: pause.ID})
		}
		return fmt.Sprintf("resume: %s%s", rig.JSON(entries), spec)
	}
	BeforeEach(func() {
		run = space.Run("run")
		Expect(fluxApply(spec)).To(Equal(ssa.CreatedAction))
		first = run.Pauses(v1alpha1.ReasonStepFailed)
	})

	It("no resume from git is undone or repeated, and a finished run stays so", func() {
		Expect(fluxApply(spec)).To(Equal(ssa.UnchangedAction))
		Expect(fluxApply(resuming(first))).To(Equal(ssa.ConfiguredAction))
		second := run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(second.ID).NotTo(Equal(first.ID))

		By("reverting the resume, and reverting that")
		for _, commit := range []string{spec, resuming(first)} {
			Expect(fluxApply(commit)).To(Equal(ssa.ConfiguredAction))
			Expect(run.Pauses(v1alpha1.ReasonStepFailed).ID).To(Equal(second.ID))
		}
		fluxApply(resuming(first, second))
		finished, checkpoints := run.Succeeds(), len(run.Checkpoints())

		By("applying each commit again")
		Expect(fluxApply(resuming(first, second))).To(Equal(ssa.UnchangedAction))
		for _, commit := range []string{resuming(first), spec, resuming(first, second)} {
			Expect(fluxApply(commit)).To(Equal(ssa.ConfiguredAction))
			Expect(run.Succeeds()).To(SatisfyAll(HaveField("FinishedAt", finished.FinishedAt), HaveField("Resumes", finished.Resumes)))
		}
		Expect(run.Checkpoints()).To(HaveLen(checkpoints))

		By("editing finished work, and reverting that")
		fluxApply(strings.Replace(spec, "echo build", "echo rebuild", 1))
		run.Pauses(v1alpha1.ReasonSpecChanged)
		fluxApply(spec)
		run.Succeeds()

		By("creating the run again, with its old resumes, after it was deleted")
		space.Sh("kubectl delete wfr run")
		Expect(fluxApply(resuming(first, second))).To(Equal(ssa.CreatedAction))
		run.Resume(run.Pauses(v1alpha1.ReasonCheckpointExists))
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"build", "ship", "ship", "ship"}))
	})

	It("a resume by kubectl stands after Flux has removed it", func() {
		run.Resume(first)
		second := run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(fluxApply(spec)).To(Equal(ssa.ConfiguredAction))
		Expect(run.Get().Spec.Resume).To(BeEmpty())
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).ID).To(Equal(second.ID))

		run.Resume(second)
		run.Succeeds()
		fluxApply(spec)
		Expect(run.Get().Spec.Resume).To(BeEmpty())
		Expect(run.Succeeds().Resumes).To(HaveExactElements(HaveField("Accepted", true), HaveField("Accepted", true)))
		Expect(witnessed()).To(Equal([]string{"build", "ship", "ship", "ship"}))
	})

	It("a repair by kubectl is reverted, which holds the run and runs nothing", func() {
		run.Set("steps/2/run", "echo mended >> $SCRATCH/ran")
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		run.Succeeds()
		fluxApply(spec)
		run.Pauses(v1alpha1.ReasonSpecChanged)

		By("committing the repair")
		fluxApply(strings.Replace(spec, "echo ship >> $SCRATCH/ran; [ $REPRISE_ATTEMPT = 3 ]", "echo mended >> $SCRATCH/ran", 1))
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"build", "ship", "mended"}))
	})

	It("a suspension by kubectl is lifted, and one by the plugin stays", func(ctx context.Context) {
		run.Patch("{suspend: true}")
		run.Await(HaveField("Pauses", HaveLen(2)))
		fluxApply(spec)
		Expect(run.Get().Spec.Suspend).To(BeFalse())
		run.Await(HaveField("Pauses", HaveLen(1)))

		connection, err := remote.Connect(plane.Config)
		Expect(err).NotTo(HaveOccurred())
		_, err = operate.Runs{Source: view.Source{Cluster: connection}}.Suspend(ctx, run.Get(), operate.Suspension{})
		Expect(err).NotTo(HaveOccurred())
		Expect(fluxApply(spec)).To(Equal(ssa.UnchangedAction))
		Expect(fluxApply("parallelism: 2" + spec)).To(Equal(ssa.ConfiguredAction))
		Expect(run.Get().Spec.Suspend).To(BeTrue())
	})
})
