package chart

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/manager"
	"github.com/reprise-dev/reprise/test/rig"
)

// strictPlatform refuses the pods that OpenShift's restricted-v2, CRI-O and a cluster with Windows nodes would not run.
const strictPlatform = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  variables:
  - {name: containers, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}
  validations:
  - message: a short image name
    expression: variables.containers.all(c, c.image.matches('^[^/]+[.:][^/]+/'))
  - message: a fixed user or group
    expression: >-
      !object.spec.?securityContext.?fsGroup.hasValue() && !object.spec.?securityContext.?runAsUser.hasValue() &&
      variables.containers.all(c, !c.?securityContext.?runAsUser.hasValue())
  - message: not kept to Linux
    expression: object.spec.?nodeSelector[?'kubernetes.io/os'].orValue('') == 'linux'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}`

var _ = Describe("A platform that assigns users, wants full image names and has Windows nodes", func() {
	const image = "example.com/team/reprise"
	managerPod := func(flags string) *corev1.Pod {
		var deployment appsv1.Deployment
		rendered := objects(render + "--set crds.enabled=false,image.repository=" + image + " " + flags)["Deployment/reprise-manager"]
		Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(rendered.Object, &deployment)).To(Succeed())
		deployment.Spec.Template.Spec.ServiceAccountName = ""
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: space.Namespace, Name: "manager"}, Spec: deployment.Spec.Template.Spec}
	}

	It("admits the manager's pod and those that it makes", func(ctx context.Context) {
		space.Apply(fmt.Sprintf(strictPlatform, space.Namespace))
		DeferCleanup(space.Sh, "kubectl delete validatingadmissionpolicy,validatingadmissionpolicybinding "+space.Namespace)
		elsewhere := managerPod("")
		Eventually(func() error { return cluster.Client.Create(ctx, elsewhere.DeepCopy(), client.DryRunAll) }).Should(MatchError(ContainSubstring("a fixed user or group")))
		onOpenShift := managerPod("--api-versions security.openshift.io/v1")
		Expect(cluster.Client.Create(ctx, onOpenShift.DeepCopy(), client.DryRunAll)).To(Succeed())

		install("--set watchNamespace=" + space.Namespace)
		startManager(func(options *manager.Options) {
			options.RunnerImage = image
			for _, argument := range onOpenShift.Spec.Containers[0].Args {
				options.AssignedUsers = options.AssignedUsers || argument == "--assigned-users"
				if git, found := strings.CutPrefix(argument, "--git-image="); found {
					options.GitImage = git
				}
			}
		})
		DeferCleanup(plane.Hold(space.Namespace))
		space.Apply(rig.Manifest("step", "steps: [{name: a, image: example.com/tools, args: [a]}]"))
		space.Apply(rig.Manifest("checkout", "git: {url: 'https://example.com/code'}\nsteps: [{name: a, image: example.com/tools, run: a, pod: {startAhead: false}}]"))
		space.Apply(`
apiVersion: reprise.dev/v1alpha1
kind: RunTrigger
metadata: {name: listener}
spec:
  webhook: {sender: GitHub, secretRef: {name: secret}}
  run: {spec: {steps: [{name: a, image: example.com/tools, run: a}]}}`)
		Eventually(space.Sh).WithArguments("kubectl get pods -o name").Should(And(ContainSubstring("/step-"), ContainSubstring("/checkout-"), ContainSubstring("-listener-")))

		// The names of users' own images stay as they are written.
		run := space.Start("steps: [{name: a, image: busybox, run: a}]")
		Expect(run.Pauses(v1alpha1.ReasonEnvironmentFault).Message).To(ContainSubstring("a short image name"))
	})

	It("is given full names by the catalog", func() {
		Expect(space.Sh(`grep -hoP 'name: image, default: "\K[^"]+' config/catalog/*`)).To(MatchRegexp(`^([\w-]+\.[\w.-]+/\S+\n?)+$`))
	})
})
