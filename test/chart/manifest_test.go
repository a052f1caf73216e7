package chart

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/test/rig"
)

func read(path string) string {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join(rig.Root(), path))
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

var _ = Describe("The single manifest", func() {
	It("applies to a cluster without the CRDs and again, without --server-side, and names the image of the release", func() {
		folder := GinkgoT().TempDir()
		space.Sh("make dist-chart IMAGE=example.com/team/reprise VERSION=1.2.3 DIST=" + folder)
		space.Sh(fmt.Sprintf(`command kubectl delete crd {workflowruns,runcheckpoints,runlocktables,runtemplates,clusterruntemplates,runtriggers,runnerpools}.reprise.dev
			for again in no yes; do command kubectl apply --warnings-as-errors -f %s/install.yaml; done
			command kubectl wait --for condition=Established crd --all`, folder))
		Expect(space.Sh("command kubectl get deployment reprise-manager -n " + ownNamespace + " -o jsonpath='{..image} {..env[0].value}'")).
			To(Equal("example.com/team/reprise:1.2.3 example.com/team/reprise:1.2.3"))
	})
})

var _ = Describe("The kustomization", func() {
	It("holds what the chart does", func() {
		kustomized, rendered := objects("command kubectl kustomize config/default"), objects(render)
		Expect(kustomized).To(HaveLen(len(rendered)))
		for name, object := range rendered {
			Expect(kustomized).To(HaveKey(name))
			if object.GetKind() == "CustomResourceDefinition" {
				object.Object["metadata"] = kustomized[name].Object["metadata"]
			}
			Expect(kustomized[name]).To(BeComparableTo(object), name)
		}
	})

	It("moves to another namespace and image with the documented overlay", func() {
		folder := GinkgoT().TempDir()
		overlay := regexp.MustCompile("(?s)```yaml\n(resources: .*?)```").FindStringSubmatch(read("docs/operating/install.md"))[1]
		output, err := space.Try(fmt.Sprintf("mkdir %s/{reprise,overlay}; cp -R config %[1]s/reprise; cat > %[1]s/overlay/kustomization.yaml", folder), overlay)
		Expect(err).NotTo(HaveOccurred(), output)
		built := space.Sh("command kubectl kustomize " + folder + "/overlay")
		Expect(strings.Count(built, ownNamespace)).To(BeZero())
		Expect(strings.Count(built, "my-team/reprise:0.2.0")).To(Equal(2), "the manager's image and the runner's")
		space.Sh("command kubectl apply -k " + folder + "/overlay")
		Eventually(space.Try).WithArguments("kubectl auth can-i create pods --as system:serviceaccount:workflows:reprise-manager", "").Should(Equal("yes\n"))
	})
})

var _ = Describe("The chart", func() {
	DescribeTable("refuses", func(values, complaint string) {
		output, err := space.Try(render+"--set "+values, "")
		Expect(err).To(HaveOccurred())
		Expect(output).To(ContainSubstring(complaint))
	},
		Entry("replicas on a volume", "replicas=2", "needs storage.url"),
		Entry("a misspelt value", "storage.sise=1Gi", "sise"),
		Entry("a store that is no bucket", "storage.url=/data", "url"),
		Entry("a CA that is no certificate", "storage.ca=ca.pem", "/ca"),
		Entry("a limit that is no size", "storage.namespaceLimits.team=much", "namespaceLimits"),
		Entry("a retention in days", "retention=7d", "retention"),
	)

	It("makes valid objects with every option on", func() {
		everything := render + `--set crds.enabled=false,replicas=2,storage.url='s3://b?region=x&prefix=y/',logLevel=debug,podLabels.team=a,ui.enabled=true,ui.url=https://reprise.example \
			--set 'env[0].name=A,env[0].value=b,envFrom[0].secretRef.name=s3,serviceAccount.annotations.role=r,metrics.dashboard.enabled=true' \
			--set 'networkPolicy.enabled=true,networkPolicy.apiServerFrom[0].ipBlock.cidr=192.0.2.0/28,networkPolicy.egressNamespaces={default}'`
		install("")
		space.Sh(everything + " | command kubectl apply --dry-run=server --warnings-as-errors -f -")

		made := objects(everything + " --set metrics.serviceMonitor.enabled=true,metrics.alerts.enabled=true")
		for _, name := range []string{"PodDisruptionBudget/reprise-manager", "NetworkPolicy/reprise-manager", "NetworkPolicy/reprise-steps", "ServiceMonitor/reprise"} {
			Expect(made).To(HaveKey(name))
		}
		Expect(made).NotTo(HaveKey("PersistentVolumeClaim/reprise-store"))
		Expect(rig.JSON(made["Deployment/reprise-manager"].Object)).To(ContainSubstring("--ui-url=https://reprise.example"))
		Expect(rig.JSON(made["Deployment/reprise-ui"].Object)).To(SatisfyAll(ContainSubstring(`"automountServiceAccountToken":false`), Not(ContainSubstring("serviceAccountName"))))
		Expect(made["ConfigMap/reprise-dashboard"].Object["data"]).To(HaveKeyWithValue("reprise.json", read("charts/reprise/files/dashboard.json")))
		Expect(yaml.Marshal(made["PrometheusRule/reprise"].Object["spec"])).To(MatchYAML(read("charts/reprise/files/alerts.yaml")))
	})

	It("has each value in the docs", func() {
		var values map[string]any
		Expect(yaml.Unmarshal([]byte(read("charts/reprise/values.yaml")), &values)).To(Succeed())
		for name := range values {
			Expect(strings.Contains(read("docs/operating/install.md"), "`"+name)).To(BeTrue(), name)
		}
	})

	DescribeTable("gives the manager no right that it does not need", func(oneNamespace bool, refused ...string) {
		if oneNamespace {
			install("--set watchNamespace=" + space.Namespace)
		} else {
			install("")
		}
		may := func(what string) string {
			answer, _ := space.Try("command kubectl auth can-i --as "+managerAccount+" "+what, "")
			return answer
		}
		Eventually(may).WithArguments("create pods -n " + space.Namespace).Should(Equal("yes\n"))
		for _, what := range append(refused, "get secrets -n "+space.Namespace, "list secrets -n "+ownNamespace, "patch workflowruns -n "+space.Namespace) {
			Eventually(may).WithArguments(what).Should(Equal("no\n"), what)
		}
	},
		Entry("for all namespaces", false),
		Entry("for one", true, "create pods -n default", "list workflowruns -A", "get configmaps -n default"),
	)
})
