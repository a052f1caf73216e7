package view

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// PhaseOrphaned is the phase of checkpoints whose run was deleted.
const PhaseOrphaned v1alpha1.Phase = "Orphaned"

// Summary is a run in a list.
type Summary struct {
	Namespace   string               `json:"namespace"`
	Name        string               `json:"name"`
	Created     metav1.Time          `json:"created"`
	Labels      map[string]string    `json:"labels,omitempty"`
	Template    string               `json:"template,omitempty"`
	Phase       v1alpha1.Phase       `json:"phase"`
	Reason      v1alpha1.Reason      `json:"reason,omitempty"`
	Progress    string               `json:"progress,omitempty"`
	StepCounts  *v1alpha1.StepCounts `json:"stepCounts,omitempty"`
	CurrentStep string               `json:"currentStep,omitempty"`
	// NeedsYou says that a pause is open which will not end by itself, whether or not other steps run.
	NeedsYou bool `json:"needsYou,omitempty"`
	// Outdated says that the manager has not yet seen the latest spec.
	Outdated bool              `json:"outdated,omitempty"`
	Spend    map[string]string `json:"spend,omitempty"`
	// Pauses are as in a run's status, but their messages do not end with a command.
	Pauses []v1alpha1.Pause `json:"pauses,omitempty"`
}

// Status is all that someone needs to take a run up.
type Status struct {
	Summary
	// Message gives the outcome, or what the run is doing. A paused run has its pauses in its place.
	Message string `json:"message,omitempty"`
	// Trigger names the RunTrigger whose run it is.
	Trigger string `json:"trigger,omitempty"`
	// Revision counts the specs that the run has accepted.
	Revision   int32                 `json:"revision,omitempty"`
	StartedAt  *metav1.Time          `json:"startedAt,omitempty"`
	FinishedAt *metav1.Time          `json:"finishedAt,omitempty"`
	Budget     map[string]string     `json:"budget,omitempty"`
	Steps      []v1alpha1.StepStatus `json:"steps,omitempty"`
	// Remaining names those of the run's own steps in Steps that have no result.
	Remaining []string `json:"remaining,omitempty"`
	// Unlisted counts the steps of a long spec that are not among Steps.
	Unlisted  int                             `json:"unlisted,omitempty"`
	Outputs   map[string]apiextensionsv1.JSON `json:"outputs,omitempty"`
	Templates []v1alpha1.TemplateStatus       `json:"templates,omitempty"`
	Lineage   *v1alpha1.Lineage               `json:"lineage,omitempty"`
	Plan      *v1alpha1.Plan                  `json:"plan,omitempty"`
	Resumes   []v1alpha1.Verdict              `json:"resumes,omitempty"`
	Notes     []v1alpha1.Note                 `json:"notes,omitempty"`
	Findings  []v1alpha1.Finding              `json:"findings,omitempty"`
	Gaps      []v1alpha1.Gap                  `json:"gaps,omitempty"`
	Anchors   []v1alpha1.AnchorStatus         `json:"anchors,omitempty"`
	Hooks     []v1alpha1.HookStatus           `json:"hooks,omitempty"`
	Locks     []v1alpha1.LockStatus           `json:"locks,omitempty"`
	Debug     []v1alpha1.DebugStatus          `json:"debug,omitempty"`
	// Reports is set only by StatusWithAllPauses.
	Reports *Reports `json:"reports,omitempty"`
}

// Status returns the status of a run, or of what it has left.
func (s Source) Status(ctx context.Context, key types.NamespacedName) (*Status, error) {
	run, err := s.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	if run != nil {
		return StatusOf(run), nil
	}
	first, err := journal.First(ctx, s.API, key)
	if first == nil || err != nil {
		return nil, cmp.Or(err, BadRequest("run %s has just been cleaned", key.Name))
	}
	return &Status{
		Summary: orphan(key, first.CreationTimestamp),
		Message: "The run was deleted. Its history, logs and files remain, and a new run of this name can go on from them.",
	}, nil
}

// StatusOf returns the status of a run.
func StatusOf(run *v1alpha1.WorkflowRun) *Status {
	from := &run.Status
	status := &Status{
		Summary: summarize(run), Trigger: run.Labels[v1alpha1.TriggerLabel], Revision: from.Revision, StartedAt: from.StartedAt, FinishedAt: from.FinishedAt,
		Budget: map[string]string{}, Steps: from.Steps, Plan: from.Plan, Resumes: from.Resumes, Notes: from.Notes,
		Findings: from.Findings, Gaps: from.Gaps, Anchors: from.Anchors, Hooks: from.Hooks, Lineage: from.Lineage,
		Outputs: from.Outputs, Locks: from.Locks, Templates: from.Templates, Debug: from.Debug,
	}
	if ready := meta.FindStatusCondition(from.Conditions, v1alpha1.ConditionReady); ready != nil && from.Phase != v1alpha1.PhasePaused {
		status.Message = ready.Message
	}
	for meter, limit := range run.Spec.Budget {
		status.Budget[meter] = string(expr.Render(graph.Decode(limit)))
	}
	own := slices.DeleteFunc(slices.Clone(from.Steps), func(step v1alpha1.StepStatus) bool { return Depth(step.Name) > 0 })
	for _, step := range own {
		if step.Result == "" {
			status.Remaining = append(status.Remaining, step.Name)
		}
	}
	if counts := from.StepCounts; counts != nil {
		status.Unlisted = max(0, int(counts.Total)-len(own))
	}
	return status
}

// addBudget adds the limits that the run's spec does not hold itself. accepted may be nil.
func (s *Status) addBudget(accepted *graph.Graph) {
	if accepted == nil || s.Budget == nil {
		return
	}
	for meter, limit := range accepted.Budget {
		s.Budget[meter] = cmp.Or(s.Budget[meter], graph.Amount(meter, limit))
	}
}

func summarize(run *v1alpha1.WorkflowRun) Summary {
	from := &run.Status
	summary := Summary{
		Namespace: run.Namespace, Name: run.Name, Created: run.CreationTimestamp, Phase: cmp.Or(from.Phase, v1alpha1.PhasePending),
		Reason: from.Reason, Progress: from.Progress, StepCounts: from.StepCounts, CurrentStep: from.CurrentStep, Spend: from.Spend,
		Labels: run.Labels, Template: run.Spec.Template, Outdated: from.ObservedGeneration != run.Generation,
	}
	for _, pause := range from.Pauses {
		pause.Message = pause.Explanation()
		summary.Pauses = append(summary.Pauses, pause)
		summary.NeedsYou = summary.NeedsYou || pause.Until == nil || (pause.Class != v1alpha1.ClassBudget && pause.Reason != v1alpha1.ReasonSuspended)
	}
	return summary
}

func orphan(key types.NamespacedName, created metav1.Time) Summary {
	return Summary{Namespace: key.Namespace, Name: key.Name, Created: created, Phase: PhaseOrphaned}
}

// List returns the runs of a namespace, or of all if it is empty: those that need a person, other
// paused ones, those that move, the finished ones and the orphans, each with the newest first.
// Orphans have no labels.
func (s Source) List(ctx context.Context, namespace string, selector labels.Selector) ([]Summary, error) {
	var runs v1alpha1.WorkflowRunList
	var journals map[types.NamespacedName]metav1.Time
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return s.API.List(ctx, &runs, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector})
	})
	group.Go(func() (err error) {
		if selector.Empty() {
			journals, err = journal.List(ctx, s.API, namespace)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	summaries := make([]Summary, 0, len(runs.Items))
	for i := range runs.Items {
		summaries = append(summaries, summarize(&runs.Items[i]))
		delete(journals, client.ObjectKeyFromObject(&runs.Items[i]))
	}
	for key, created := range journals {
		summaries = append(summaries, orphan(key, created))
	}
	sortSummaries(summaries)
	return summaries, nil
}

func sortSummaries(summaries []Summary) {
	slices.SortFunc(summaries, func(a, b Summary) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), b.Created.Compare(a.Created.Time), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
}

func (s *Summary) rank() int {
	switch {
	case s.NeedsYou:
		return -1
	case s.Phase == v1alpha1.PhasePaused:
		return 0
	case s.Phase.Finished():
		return 2
	case s.Phase == PhaseOrphaned:
		return 3
	default:
		return 1
	}
}
