package integration

import (
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/test/rig"
)

// limitSources says where each figure in a row of docs/reference/limits.md is set: in a field of the CRD, in
// one of its rules, or in a file's constant.
var limitSources = map[string][]string{
	"A run's name":                                              {"rule self.metadata.name.size()"},
	"Steps of a run":                                            {"spec.steps"},
	"`inputs`":                                                  {"spec.inputs"},
	"`budget` meters":                                           {"spec.budget"},
	"`anchors`; `hooks`":                                        {"spec.anchors", "spec.hooks"},
	"`resume` entries; `stop` names":                            {"spec.resume", "spec.stop"},
	"A resume's `answer`; its `note`":                           {"spec.resume.answer", "spec.resume.note"},
	"`workspace.exclude` patterns":                              {"spec.workspace.exclude"},
	"A step's name":                                             {"spec.steps.name"},
	"`retry.attempts`; `retry.interruptions`":                   {"spec.steps.retry.attempts", "spec.steps.retry.interruptions"},
	"`check.rounds`; `check.fix`; `check.paths`":                {"spec.steps.check.rounds", "spec.steps.check.fix", "spec.steps.check.paths"},
	"A step's `keepHome`; `usage`; `budget` meters":             {"spec.steps.keepHome", "spec.steps.usage", "spec.steps.budget"},
	"A line that `usage` reads":                                 {"internal/runner/usage.go maxUsageLine"},
	"A question; its choices":                                   {"spec.steps.ask.question", "spec.steps.ask.choices"},
	"Groups and templates inside each other":                    {"internal/core/graph/outline.go MaxDepth"},
	"Steps with all groups and templates written out":           {"internal/core/graph/outline.go maxDefinitions"},
	"Steps of one fan-out, times its items and those around it": {"internal/core/engine/expand/groups.go maxExpanded"},
	"`loop.max`; entries of `set`":                              {"spec.steps.loop.max", "spec.steps.set"},
	"A run's outputs":                                           {"internal/core/engine/advance/outputs.go maxRunOutputs"},
	"`locks` of a step, a group or a run; a lock's `limit`":     {"spec.steps.locks", "spec.steps.locks.limit"},
	"The value of a lock's `key`; of `supersede`":               {"internal/core/graph/locks.go MaxLockKey", "internal/core/graph/supersede.go MaxSupersede"},
	"The lock table of a namespace":                             {"internal/core/locktable/journal.go MaxSize"},
	"A run's waiting requests for the same locks":               {"internal/core/engine/admit/locks.go queueShare"},
	"Locks in status":                                           {"internal/core/engine/status/locks.go maxLocks"},
	"Approvers: `users`; `groups`; `count`":                     {"spec.steps.ask.approvers.users", "spec.steps.ask.approvers.groups", "spec.steps.ask.approvers.count"},
	"An expression":                                             {"internal/core/expr/expr.go MaxLength"},
	"One evaluation":                                            {"internal/core/expr/expr.go costLimit", "internal/core/engine/expand/evaluate.go maxRead"},
	"All values of a `forEach.key`":                             {"internal/core/engine/expand/items.go maxKeysCost"},
	"All values of one `with`, `set` or group's `outputs`":      {"internal/core/engine/expand/evaluate.go maxListCost"},
	"A run's `set` and `supersede` together":                    {"internal/core/graph/expressions.go maxCompileCost"},
	"Text that counts as one operation":                         {"internal/core/expr/cost.go bytesPerOperation"},
	"The steps' distinct settings, each with the defaults":      {"internal/core/graph/settings.go maxSettingsSize"},
	"Lines or JSON values of a declared output":                 {"internal/protocol/protocol.go MaxOutputValues"},
	"Output in `kubectl logs`":                                  {"internal/runner/console.go consoleBurst", "internal/runner/console.go consoleRate", "internal/runner/console.go lineCost"},
	"Items of a fan-out; an item's key":                         {"internal/core/graph/graph.go MaxItems", "internal/core/graph/items.go maxItemKey"},
	"`with` values as variables":                                {"internal/runner/environment.go maxVariableSize", "internal/runner/environment.go maxInputVariables"},
	"Outputs of an attempt":                                     {"internal/protocol/protocol.go MaxOutputs", "internal/protocol/protocol.go MaxOutputSize", "internal/protocol/protocol.go MaxOutputsSize"},
	"The workspace, unless `workspace.sizeLimit` is set":        {"internal/core/graph/compile.go defaultSizeLimit"},
	"A path or a link's target":                                 {"internal/core/tree/entry.go MaxPathSize"},
	"Git's index; an ignore file":                               {"internal/core/tree/git.go maxGitFileSize", "internal/core/evidence/repository.go maxTextSize"},
	"An attempt's log":                                          {"internal/protocol/protocol.go LogHeadSize", "internal/protocol/protocol.go LogTailSize"},
	"The log that `pauseOn` reads":                              {"internal/protocol/protocol.go MaxTailSize"},
	"The message of `reprise pause`":                            {"internal/protocol/protocol.go MaxMessageSize"},
	"Notes of an attempt":                                       {"internal/protocol/protocol.go MaxNotes", "internal/protocol/protocol.go MaxNoteSize"},
	"Records of an attempt":                                     {"internal/protocol/records.go MaxRecords", "internal/protocol/records.go MaxRecordSize"},
	"`debug` entries; `notes` entries; a note's text":           {"spec.debug", "spec.notes", "spec.notes.text"},
	"Notes that an attempt is given":                            {"internal/core/engine/supply/assignment.go maxContextNotes"},
	"Meters of an attempt; a meter's name":                      {"internal/protocol/protocol.go MaxMeters", "internal/protocol/agent.go maxMeterLength"},
	"Findings of an attempt":                                    {"internal/protocol/protocol.go MaxFindings", "internal/protocol/protocol.go MaxFindingSize", "internal/protocol/protocol.go MaxFindingsSize"},
	"Steps in status; steps to run in `status.plan`":            {"internal/core/engine/status/status.go maxSteps", "internal/core/engine/plan/preview.go MaxListed"},
	"Pauses; verdicts; notes in status":                         {"internal/core/engine/status/status.go maxPauses", "internal/core/engine/status/status.go maxVerdicts", "internal/core/engine/status/status.go maxNotes"},
	"Findings; gaps; differences; meters in status":             {"internal/core/engine/status/status.go maxFindings", "internal/core/engine/checks/passes.go maxGaps", "internal/core/engine/status/status.go maxDifferences", "internal/core/engine/status/status.go maxMeters"},
	"A pause's message":                                         {"internal/core/phrase/text.go MaxMessage"},
	"A webhook's body":                                          {"internal/protocol/delivery.go MaxDeliverySize", "internal/protocol/delivery.go MaxDeliveryValues"},
	"Signed deliveries to one trigger":                          {"internal/runner/listener/listener.go Burst", "internal/runner/listener/listener.go Rate", "internal/runner/listener/room.go memoryBudget"},
	"A trigger's `with`, for one event":                         {"internal/core/trigger/fire.go MaxValuesSize", "internal/core/trigger/fire.go MaxCost"},
	"A blob in the store":                                       {"internal/core/content/content.go MaxBlobSize"},

	"A step's `with`; `outputs`; `pauseOn`; `requires`; `mustChange`; `files`": {"spec.steps.with", "spec.steps.outputs", "spec.steps.pauseOn", "spec.steps.requires", "spec.steps.mustChange", "spec.steps.files"},
	"A step's `reports`":                                                              {"spec.steps.reports"},
	"An attempt's summary; its JUnit files together":                                  {"internal/protocol/reports.go MaxSummarySize", "internal/protocol/reports.go MaxJUnitSize"},
	"Failed tests of an attempt that are named; the message of each":                  {"internal/protocol/reports.go MaxFailedTests", "internal/protocol/reports.go MaxTestMessageSize"},
	"A step's `caches`; a cache's `keyFiles`":                                         {"spec.steps.caches", "spec.steps.caches.keyFiles"},
	"A namespace's caches and memoized results, unless `cache.sizeLimit` is set":      {"internal/storage/cacheindex/index.go DefaultSizeLimit"},
	"The records of all namespaces' entries":                                          {"internal/storage/cacheindex/index.go defaultRecordLimit"},
	"Minutes to save a step's caches":                                                 {"internal/protocol/cache.go cacheSaveMinutes"},
	"Parallel ancestors whose caches a step gets; results that are searched for them": {"internal/core/engine/caches/ancestors.go MaxMerged", "internal/core/engine/caches/ancestors.go maxVisited"},
}

func limitIn(schema apiextensionsv1.JSONSchemaProps, source string) int64 {
	GinkgoHelper()
	place, name, named := strings.Cut(source, " ")
	switch {
	case place == "rule":
		return evaluated(rig.JSON(schema.XValidations), regexp.QuoteMeta(name)+` \\u003c= (\d+)`)
	case named:
		return evaluated(read(place), `(?m)\b`+name+` += (.*)$`)
	}
	for field := range strings.SplitSeq(place, ".") {
		if schema.Items != nil {
			schema = *schema.Items.Schema
		}
		schema = schema.Properties[field]
	}
	for _, bound := range []*int64{schema.MaxItems, schema.MaxProperties, schema.MaxLength} {
		if bound != nil {
			return *bound
		}
	}
	Expect(schema.Maximum).NotTo(BeNil(), "%s has no limit", source)
	return int64(*schema.Maximum)
}

// evaluated returns the value of the constant expression that a pattern captures.
func evaluated(text, pattern string) int64 {
	GinkgoHelper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	Expect(match).NotTo(BeNil(), pattern)
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, match[1])
	Expect(err).NotTo(HaveOccurred(), pattern)
	value, _ := constant.Int64Val(result.Value)
	return value
}

func figuresIn(text string) (figures []int64) {
	GinkgoHelper()
	shifts := map[string]int{"KiB": 10, "MiB": 20, "GiB": 30}
	for _, match := range regexp.MustCompile(`(\d+(?:,\d{3})*) ?([KMG]iB)?`).FindAllStringSubmatch(text, -1) {
		figure, err := strconv.ParseInt(strings.ReplaceAll(match[1], ",", ""), 10, 64)
		Expect(err).NotTo(HaveOccurred())
		figures = append(figures, figure<<shifts[match[2]])
	}
	return figures
}

var _ = Describe("The table of limits", func() {
	It("has the figures of the code", func() {
		var crd apiextensionsv1.CustomResourceDefinition
		Expect(yaml.Unmarshal([]byte(read("config", "crd", "bases", "reprise.dev_workflowruns.yaml")), &crd)).To(Succeed())
		rows := regexp.MustCompile(`(?m)^\| (.*) \| (.*) \| .* \|$`).FindAllStringSubmatch(read("docs/reference/limits.md"), -1)[1:]
		Expect(rows).To(HaveLen(len(limitSources)))
		for _, row := range rows {
			Expect(limitSources).To(HaveKey(row[1]))
			var limits []int64
			for _, source := range limitSources[row[1]] {
				limits = append(limits, limitIn(*crd.Spec.Versions[0].Schema.OpenAPIV3Schema, source))
			}
			Expect(figuresIn(row[2])).To(Equal(limits), row[1])
		}
	})
})
