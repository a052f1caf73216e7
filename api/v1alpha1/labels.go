package v1alpha1

import (
	"maps"
	"regexp"
)

// ownerLabel matches the labels by which GitOps tools and triggers know their own objects. They would prune
// any other object that had them.
var ownerLabel = regexp.MustCompile(`^(app\.kubernetes\.io/(instance|managed-by)$|applyset\.kubernetes\.io/|([\w.-]+\.)?(argoproj|fluxcd)\.io/|` +
	regexp.QuoteMeta(TriggerLabel) + `$)`)

// InheritedLabels returns the labels that a run takes from its parent or its trigger.
func InheritedLabels(labels map[string]string) map[string]string {
	kept := maps.Collect(maps.All(labels))
	maps.DeleteFunc(kept, func(name, _ string) bool { return ownerLabel.MatchString(name) })
	return kept
}
