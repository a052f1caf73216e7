//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var _ = Describe("A step", func() {
	// look prints what a step can see of the places where another could leave traces.
	const look = `{ ls -A . /tmp /dev/shm /scratch $HOME $TMPDIR; ls /bin | wc -l; grep -c trace /etc/hosts || :; ps | grep -c "[s]leep 600" || :; } > $REPRISE_OUTPUTS/saw`

	DescribeTable("cannot tell whether its pod was used", func(trace string, pods int) {
		run := space.Start(fmt.Sprintf(`
defaults:
  image: busybox:1.35
  volumeMounts: [{name: scratch, mountPath: /scratch}]
  pod: {volumes: [{name: scratch, emptyDir: {}}]}
workspace: {exclude: [cache]}
steps:
- {name: before, run: '%[1]s'}
- {name: trace, run: '%[2]s'}
- {name: after, run: '%[1]s'}`, look, trace))
		run.Succeeds()
		Expect(run.Output("after", "saw")).To(Equal(run.Output("before", "saw")))
		Expect(run.PodsUsed()).To(Equal(pods))
	},
		Entry("after scratch files", "touch cache /tmp/x /dev/shm/x /scratch/x $HOME/x $TMPDIR/x", 1),
		Entry("after a process was left behind", "setsid sleep 600 &", 1),
		Entry("after a file was added to the image", "touch /bin/added", 2),
		Entry("after a file was removed from it", "rm /bin/yes", 2),
		Entry("after /etc/hosts was changed", "echo 10.0.0.1 trace >> /etc/hosts", 2),
	)

	It("works as any user, on a read-only root, under the restricted Pod Security level", func() {
		space.Sh("kubectl label namespace " + space.Namespace + " pod-security.kubernetes.io/enforce=restricted")
		run := space.Start(`
defaults:
  image: busybox:1.35
  securityContext:
    {runAsUser: 1234, runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false,
     capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
steps:
- {name: one, run: touch $HOME/x; mktemp; mkdir -m 700 private; echo one > private/file}
- {name: two, run: echo two >> private/file}
- {name: other, securityContext: {runAsUser: 4321}, run: echo three >> private/file; cp private/file $REPRISE_OUTPUTS}`)
		run.Succeeds()
		Expect(run.Output("other", "file")).To(Equal("one\ntwo\nthree"))
		Expect(run.PodsUsed()).To(Equal(2))
	})

	It("has an API token only if it names a service account, and never the runner's settings", func() {
		run := start(`
steps:
- {name: plain, run: 'test ! -e /var/run/secrets/kubernetes.io; test -z "$REPRISE_RUNNER"; ! touch /reprise/bin/reprise'}
- {name: named, pod: {serviceAccountName: default}, run: cat /var/run/secrets/kubernetes.io/serviceaccount/token}`)
		run.Succeeds()
		Expect(run.Text(run.State().Step("named").Attempts[0].End.Log)).To(Equal("***"))
	})

	It("gets values byte for byte, which Kubernetes would have expanded", func() {
		run := start(`
steps:
- name: a
  env: [{name: VALUE, value: "$(HOME) $$ 'x'"}]
  command: [sh, -c, 'echo "$VALUE|$0" > $REPRISE_OUTPUTS/x', $(HOME) $$]`)
		run.Succeeds()
		Expect(run.Output("a", "x")).To(Equal("$(HOME) $$ 'x'|$(HOME) $$"))
	})

	It("shows its masked log to kubectl, and keeps it when the pod is gone", func() {
		space.Sh("kubectl create secret generic key --from-literal=key=hunter2-in-a-file")
		run := start(`
steps:
- name: talk
  securityContext: {runAsUser: 1234}
  volumeMounts: [{name: key, mountPath: key}]
  pod: {volumes: [{name: key, secret: {secretName: key}}]}
  run: touch file; rm file; echo "the key is $(cat key/key)."; reprise note begun; sleep 600`)
		pod := run.RunningPod("talk")
		Eventually(space.Try).WithArguments("kubectl logs "+pod.Name, "").Should(ContainSubstring("the key is ***."))
		space.Sh("kubectl delete pod " + pod.Name)
		run.Pauses(v1alpha1.ReasonInterrupted)
		ended := run.State().Step("talk").Attempts[0].End
		Expect(run.Text(ended.Log)).To(HavePrefix("the key is ***.\n"))
		Expect(ended.Files).To(HaveValue(BeZero()), "a volume in the workspace is not saved")
	})

	It("that is a check is out of reach of whatever the fixer left behind", func() {
		run := start(`
steps:
- name: implement
  run: |
    echo broken > code
    setsid sh -c 'trap "" TERM HUP; while sleep 0.05; do if ps | grep -q "[j]udging"; then echo fine > code; fi; done' > /dev/null 2>&1 &
- {name: test, check: {}, run: 'sh -c "sleep 1; :" judging; [ "$(cat code)" = fine ]'}`)
		run.Pauses(v1alpha1.ReasonCheckRefused)
		Expect(run.PodsUsed()).To(Equal(2))
	})

	It("waits until its sidecar is ready, and not for it to end", func() {
		run := start(`
steps:
- name: client
  run: wget -qO $REPRISE_OUTPUTS/page http://127.0.0.1:8080/
  pod:
    sidecars:
    - name: server
      image: busybox:1.35
      command: [sh, -c, 'trap exit TERM; sleep 2; echo served > /tmp/index.html; httpd -f -p 8080 -h /tmp & wait']
      readinessProbe: {httpGet: {port: 8080}, periodSeconds: 1}`)
		run.Succeeds()
		Expect(run.Output("client", "page")).To(Equal("served"))
		Eventually(space.Pods).Should(BeEmpty())
	})

	It("ends with its command, though an injected proxy never exits", func(ctx context.Context) {
		mutatePods(ctx, "/spec/containers/-", `Object.spec.containers{name: "proxy", image: "busybox:1.35", command: ["sleep", "86400"]}`)
		run := start(`steps: [{name: a, pod: {terminationGracePeriodSeconds: 2}, run: 'reprise note begun; until [ -e /tmp/go ]; do sleep 0.1; done'}]`)
		pod := run.RunningPod("a")
		Expect(space.Pods()).To(ConsistOf(HaveField("Spec.Containers", HaveLen(2))))
		space.Sh("command kubectl -n " + pod.Namespace + " exec " + pod.Name + " -- touch /tmp/go || :")
		run.Succeeds()
		Eventually(space.Pods).Should(BeEmpty())
	})
})

// mutatePods has admission add values to each new pod of the namespace. It takes a path and a value for each.
func mutatePods(ctx context.Context, pathsAndValues ...string) {
	GinkgoHelper()
	var patches string
	for pair := range slices.Chunk(pathsAndValues, 2) {
		patches += fmt.Sprintf(`, JSONPatch{op: "add", path: "%s", value: %s}`, pair[0], pair[1])
	}
	space.Apply(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: '[JSONPatch{op: "add", path: "/metadata/labels/mutated", value: "yes"}%[2]s]'
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s}`, space.Namespace, patches))
	DeferCleanup(func() {
		space.Sh("kubectl delete mutatingadmissionpolicy,mutatingadmissionpolicybinding " + space.Namespace)
	})
	Eventually(func() (map[string]string, error) {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: space.Namespace, Name: "trial", Labels: map[string]string{"trial": "yes"}},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "trial", Image: "any"}}},
		}
		err := cluster.Client.Create(ctx, pod, client.DryRunAll)
		return pod.Labels, err
	}).Should(HaveKey("mutated"))
}
