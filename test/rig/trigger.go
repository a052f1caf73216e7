package rig

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Trigger is one RunTrigger.
type Trigger struct {
	*Space
	Name string
}

// Trigger returns the trigger of that name. It is deleted when the spec ends, so that it starts no more runs.
func (s *Space) Trigger(name string) *Trigger {
	DeferCleanup(func(ctx context.Context) {
		if CurrentSpecReport().Failed() {
			state, _ := s.Try("kubectl get runtriggers -o jsonpath='{.items[*].status}'", "")
			AddReportEntry("triggers", state)
		}
		Expect(s.Client.DeleteAllOf(ctx, &v1alpha1.RunTrigger{}, client.InNamespace(s.Namespace))).To(Succeed())
	})
	return &Trigger{Space: s, Name: name}
}

// TriggerManifest returns the manifest of a trigger, given the YAML of its spec.
func TriggerManifest(name, spec string) string {
	return strings.Replace(Manifest(name, spec), v1alpha1.RunKind, v1alpha1.TriggerKind, 1)
}

// Object returns an object with nothing but the trigger's name.
func (t *Trigger) Object() *v1alpha1.RunTrigger {
	return &v1alpha1.RunTrigger{ObjectMeta: metav1.ObjectMeta{Namespace: t.Namespace, Name: t.Name}}
}

// Await returns the trigger's status once that describes its current spec and satisfies the matcher.
func (t *Trigger) Await(matcher OmegaMatcher) (status v1alpha1.TriggerStatus) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		object := t.Object()
		g.Expect(t.Client.Get(context.Background(), client.ObjectKeyFromObject(object), object)).To(Succeed())
		g.Expect(object.Status.ObservedGeneration).To(Equal(object.Generation))
		status = object.Status
		g.Expect(status).To(matcher)
	}).Should(Succeed())
	return status
}

// Is waits until the trigger gives this reason, and returns its message.
func (t *Trigger) Is(reason v1alpha1.TriggerReason) string {
	GinkgoHelper()
	return meta.FindStatusCondition(t.Await(HaveField("Reason", reason)).Conditions, v1alpha1.ConditionReady).Message
}

// Patch applies a merge patch to the trigger's spec.
func (t *Trigger) Patch(spec string) {
	GinkgoHelper()
	patch, err := yaml.YAMLToJSON([]byte("spec: " + spec))
	Expect(err).NotTo(HaveOccurred())
	Expect(t.Client.Patch(context.Background(), t.Object(), client.RawPatch(types.MergePatchType, patch))).To(Succeed())
}

// Runs returns the names of the trigger's runs.
func (t *Trigger) Runs() (names []string) {
	GinkgoHelper()
	var runs v1alpha1.WorkflowRunList
	Expect(t.Client.List(context.Background(), &runs, client.InNamespace(t.Namespace), client.MatchingLabels{v1alpha1.TriggerLabel: t.Name})).To(Succeed())
	for _, run := range runs.Items {
		names = append(names, run.Name)
	}
	return names
}
