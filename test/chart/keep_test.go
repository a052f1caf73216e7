package chart

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("Argo CD and Flux are told to keep all that holds runs and their files", func(script string) {
	made := objects(script)
	for _, name := range []string{
		"CustomResourceDefinition/workflowruns.reprise.dev", "CustomResourceDefinition/runcheckpoints.reprise.dev",
		"CustomResourceDefinition/runlocktables.reprise.dev", "CustomResourceDefinition/runtemplates.reprise.dev", "CustomResourceDefinition/clusterruntemplates.reprise.dev",
		"CustomResourceDefinition/runtriggers.reprise.dev", "CustomResourceDefinition/runnerpools.reprise.dev",
		"PersistentVolumeClaim/reprise-store", "Service/reprise-gateway", "Namespace/" + ownNamespace,
	} {
		Expect(made).To(HaveKey(name))
		annotations := made[name].GetAnnotations()
		Expect(strings.Split(annotations["argocd.argoproj.io/sync-options"], ",")).To(ContainElements("Prune=false", "Delete=false"), name)
		Expect(annotations).To(HaveKeyWithValue("kustomize.toolkit.fluxcd.io/prune", "disabled"), name)
	}
},
	Entry("by the chart and the single manifest", render),
	Entry("by the kustomization", "command kubectl kustomize config/default"),
)
