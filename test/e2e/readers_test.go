//go:build e2e

package e2e

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/manager/gateway"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

var _ = Describe("The API for logs and files", func() {
	It("follows a user's rights from one request to the next", func(ctx context.Context) {
		space.Apply(failingRun)
		run := space.Run("run")
		run.Pauses(v1alpha1.ReasonStepFailed)
		editor := grant("edit", space)
		space.Sh("kubectl create rolebinding viewer --clusterrole view --user " + editor.name)
		as := rest.CopyConfig(config)
		as.Impersonate.UserName = editor.name
		connection, err := remote.Connect(as)
		Expect(err).NotTo(HaveOccurred())
		journal, err := view.Source{Cluster: connection}.Journal(ctx, run.Key())
		Expect(err).NotTo(HaveOccurred())
		end := journal.State.Step("build").Attempts[0].End
		read := func(blob content.Ref) error {
			_, err := content.Read(ctx, journal.Store, blob)
			return err
		}
		Expect(read(*end.Files)).To(Succeed())

		space.Sh("kubectl delete rolebinding " + editor.name)
		Eventually(read).WithArguments(*end.Files).Should(MatchError(ContainSubstring("edit or reprise-files")))
		Expect(read(end.Log.Blob)).To(Succeed())
		space.Sh("kubectl delete rolebinding viewer")
		Eventually(read).WithArguments(end.Log.Blob).Should(MatchError(ContainSubstring("view or reprise-view")))
	})

	It("does not hold up the deletion of namespaces while the manager is stopped", Serial, func() {
		space.Apply(failingRun)
		space.Run("run").Pauses(v1alpha1.ReasonStepFailed)
		scale := func(replicas int) {
			space.Sh(fmt.Sprintf(`manager=(command kubectl -n %s)
				"${manager[@]}" scale deployment/reprise-manager --replicas %d
				"${manager[@]}" rollout status deployment/reprise-manager --timeout 2m`, ownNamespace, replicas))
		}
		DeferCleanup(scale, 1)
		scale(0)
		Eventually(space.Sh).WithArguments("kubectl get apiservice --ignore-not-found " + gateway.APIServiceName).Should(BeEmpty())
		space.Sh(fmt.Sprintf("kubectl create namespace %s-gone; kubectl delete namespace %[1]s-gone --timeout 1m", space.Namespace))
		scale(1)
		grant("view", space).readsLogs()
	})
})
