//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/rig"
)

// failingRun has a log that is too long for a checkpoint, and a file.
var failingRun = rig.Manifest("run", `defaults: {image: "busybox:1.35"}
steps:
  - {name: build, run: seq 5000 | tee file}
  - {name: test, run: test -e mark || (touch mark; exit 1)}`)

// user runs the plugin with the rights of one person.
type user struct {
	name  string
	space *rig.Space
}

// grant returns a user who has one of Kubernetes' own roles in a space, and no other right.
func grant(role string, in *rig.Space) user {
	GinkgoHelper()
	name := role + "-" + in.Namespace
	in.Sh(fmt.Sprintf("kubectl create rolebinding %s --clusterrole %s --user %[1]s", name, role))
	Eventually(in.Try).WithArguments("kubectl auth can-i list runcheckpoints --as "+name, "").Should(Equal("yes\n"))
	return user{name, in}
}

// exits runs the plugin, which must exit with that code, and returns all that it printed.
func (u user) exits(code int, arguments, input string) string {
	GinkgoHelper()
	output, err := u.space.Try("kubectl reprise "+arguments+" --as "+u.name, input)
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	Expect(err).NotTo(HaveOccurred())
	Expect(got).To(Equal(code), "%s\n%s", arguments, output)
	return output
}

func (u user) readsLogs() {
	GinkgoHelper()
	Expect(u.exits(0, "ls", "")).To(ContainSubstring("StepFailed"))
	Expect(u.exits(0, "status run", "")).To(ContainSubstring("Step test failed"))
	Expect(u.exits(0, "history run", "")).To(ContainSubstring("build succeeded"))
	Expect(u.exits(0, "logs run build", "")).To(HaveSuffix("\n5000\n"))
}

func (u user) readsAll() {
	GinkgoHelper()
	u.readsLogs()
	Expect(u.exits(0, "resume run --inspect -f -", failingRun)).To(ContainSubstring("1 step reused"))
	folder := GinkgoT().TempDir()
	u.exits(0, "cp run test "+folder, "")
	Expect(filepath.Join(folder, "mark")).To(BeARegularFile())
}

var _ = Describe("The plugin", func() {
	It("does everything for a user with rights in one namespace", func() {
		editor := grant("edit", space)
		editor.exits(75, "run -f -", failingRun)
		editor.readsAll()
		editor.exits(0, "resume run --keep-files", "")
		space.Sh("kubectl delete wfr run --as " + editor.name)
		editor.exits(64, "run -f -", failingRun)
		editor.exits(0, "clean run", "")
		Expect(space.Run("run").Checkpoints()).To(BeEmpty())

		editor.exits(0, "run -f - --detach", rig.Manifest("live", `steps: [{name: a, image: "busybox:1.35", run: echo begun; sleep 600}]`))
		Eventually(space.Try).WithArguments("kubectl reprise logs live a --as "+editor.name, "").Should(Equal("begun\n"))
		editor.exits(75, "clean live", "")
		editor.exits(0, "suspend live --now", "")
		Expect(editor.exits(0, "logs live a -f", "")).To(HavePrefix("begun\n"))
		editor.exits(1, "resume live --abandon", "")
		Expect(editor.exits(0, "clean --all", "")).To(Equal("Run live is cleaned.\n"))
	})

	It("gives that user no log or file of another namespace", func(ctx context.Context) {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-"}}
		Expect(cluster.Client.Create(ctx, namespace)).To(Succeed())
		DeferCleanup(func(ctx context.Context) { Expect(cluster.Client.Delete(ctx, namespace)).To(Succeed()) })
		other := cluster.Enter(namespace.Name)
		other.Apply(failingRun)
		admin := grant("admin", space)
		admin.exits(75, "run -f -", failingRun)
		other.Run("run").Pauses(v1alpha1.ReasonStepFailed)

		for _, command := range []string{"ls", "status run", "history run", "logs run build", "cp run build:file -"} {
			Expect(user{admin.name, other}.exits(78, command, "")).To(ContainSubstring("forbidden"))
		}
		// The two runs have the same name and the same log, so the user knows what to ask the gateway for.
		log := space.Run("run").State().Step("build").Attempts[0].End.Log.Blob.Digest
		for _, what := range []string{"runfiles/run/proxy/%s/blobs/" + string(log), "runlogs/run/proxy/%s/attempts/3"} {
			ask := func(in, journalOf *rig.Space) string {
				answer, _ := space.Try(fmt.Sprintf("command kubectl get --raw '%s/namespaces/%s/"+what+"?offset=0&length=1' --as %s >/dev/null",
					protocol.ReaderRoot, in.Namespace, journalOf.Run("run").Checkpoints()[0].Spec.Journal, admin.name), "")
				return answer
			}
			Eventually(ask).WithArguments(space, space).Should(BeEmpty())
			Expect(ask(other, other)).To(ContainSubstring("Forbidden"))
			Expect(ask(space, other)).To(ContainSubstring("status code 410"), "the run has no such journal")
		}
		for _, verb := range []string{"create", "update", "patch", "delete", "deletecollection"} {
			answer, _ := space.Try("kubectl auth can-i "+verb+" runcheckpoints --as "+admin.name, "")
			Expect(answer).To(Equal("no\n"), verb)
		}
	})

	It("follows a log through a restart of the manager", Serial, func() {
		run := start(`steps: [{name: count, run: 'trap "seq 1001 2000; exit 0" TERM; seq 1000; sleep 600 & wait'}]`)
		followed := make(chan string, 1)
		file := filepath.Join(GinkgoT().TempDir(), "log")
		go func() {
			output, err := space.Try("kubectl reprise logs run count -f > "+file, "")
			followed <- fmt.Sprint(output, err)
		}()
		Eventually(os.ReadFile).WithArguments(file).Should(HaveSuffix("\n1000\n"))
		killManager()
		run.Sh("kubectl reprise suspend run --now")
		Eventually(followed).Should(Receive(Equal("<nil>")))
		run.Sh("seq 2000 | cmp - " + file)
	})

	It("gives a viewer logs, a reader of files those too, and lets neither change anything", func() {
		space.Apply(failingRun)
		run := space.Run("run")
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		viewer, reader := grant("view", space), grant("reprise-files", space)
		viewer.readsLogs()
		Expect(viewer.exits(78, "cp run build:file -", "")).To(ContainSubstring("you need the ClusterRole edit or reprise-files"))
		reader.readsAll()
		for _, command := range []string{"resume run", "suspend run", "clean run", "run -f - --name other", "run -f - --fresh"} {
			Expect(viewer.exits(78, command, failingRun)).To(ContainSubstring("forbidden"))
			Expect(reader.exits(78, command, failingRun)).To(ContainSubstring("forbidden"))
		}
		Expect(run.Get().Generation).To(BeEquivalentTo(1))
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).ID).To(Equal(pause.ID))
	})
})
