package operate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// RejectedError reports a resume that had no effect.
type RejectedError struct {
	Reason  v1alpha1.Reason
	Message string
}

func (e *RejectedError) Error() string {
	return fmt.Sprintf("resume refused (%s): %s", e.Reason, e.Message)
}

// StalePause returns the rejection of a resume whose pause is not open.
func StalePause(format string, args ...any) error {
	return &RejectedError{v1alpha1.ReasonStalePause, fmt.Sprintf(format, args...)}
}

func alreadyAnswered(pause string) error {
	return StalePause("Someone else answered pause %s first, or it ended by itself.", pause)
}

// Resume answers a pause.
type Resume struct {
	Entry v1alpha1.Resume
	// Edit, if set, replaces the run's workflow in the same write.
	Edit *manifest.Manifest
	// Budget holds limits to set in the same write.
	Budget map[string]apiextensionsv1.JSON
}

// Pauses returns all open pauses, and the run as it then was.
func (r Runs) Pauses(ctx context.Context, run *v1alpha1.WorkflowRun) (*v1alpha1.WorkflowRun, []v1alpha1.Pause, error) {
	// After an edit the pauses may be about to change. But it does not wait for someone else's resume,
	// because the user would then answer the next pause without having seen it.
	run, err := r.await(ctx, run, func(run *v1alpha1.WorkflowRun) bool { return statusIsCurrent(run) || beingAnswered(run) })
	if err != nil {
		return nil, nil, err
	}
	pauses, err := r.OpenPauses(ctx, run)
	return run, pauses, err
}

// Choices returns those of a run's open pauses that a user who names none may mean. A suspension of
// the whole run stands for those of its steps, and a quarantine for all.
func Choices(run *v1alpha1.WorkflowRun, open []v1alpha1.Pause) []v1alpha1.Pause {
	return slices.DeleteFunc(slices.Clone(open), func(pause v1alpha1.Pause) bool {
		if open[0].Reason == v1alpha1.ReasonQuarantined {
			return pause.Reason != v1alpha1.ReasonQuarantined
		}
		return run.Spec.Suspend && pause.Reason == v1alpha1.ReasonSuspended && pause.Step != ""
	})
}

// beingAnswered reports whether the spec holds an answer to a pause that is open as far as status knows.
// An entry without a verdict may be for a pause that status has no room for.
func beingAnswered(run *v1alpha1.WorkflowRun) bool {
	unjudged := func(entry v1alpha1.Resume) bool { return listedVerdict(run, entry.Pause) == nil }
	return slices.ContainsFunc(run.Status.Pauses, func(pause v1alpha1.Pause) bool { return Answered(run, pause) }) ||
		run.Status.UnlistedPauses > 0 && slices.ContainsFunc(run.Spec.Resume, unjudged)
}

// Answered reports whether the spec holds an answer to a pause that is still open.
func Answered(run *v1alpha1.WorkflowRun, pause v1alpha1.Pause) bool {
	if pause.Reason == v1alpha1.ReasonSuspended && !isSuspended(&run.Spec.Controls, pause.Step) {
		return true
	}
	return hasEntry(run, pause.ID)
}

func hasEntry(run *v1alpha1.WorkflowRun, pause string) bool {
	return slices.ContainsFunc(run.Spec.Resume, func(entry v1alpha1.Resume) bool { return entry.Pause == pause })
}

// listedVerdict returns the verdict that status has for a pause, or nil. Status keeps a verdict for
// as long as its entry is in the spec.
func listedVerdict(run *v1alpha1.WorkflowRun, pause string) *v1alpha1.Verdict {
	if i := slices.IndexFunc(run.Status.Resumes, func(verdict v1alpha1.Verdict) bool { return verdict.Pause == pause }); i >= 0 {
		return &run.Status.Resumes[i]
	}
	return nil
}

// Inspect returns what a resume would do, and writes nothing. The entry may name no pause.
func (r Runs) Inspect(ctx context.Context, run *v1alpha1.WorkflowRun, resume Resume) (*view.Preview, error) {
	pause, err := r.OpenPause(ctx, run, resume.Entry.Pause)
	if err != nil {
		return nil, err
	}
	would, templates := run.DeepCopy(), map[string]*v1alpha1.TemplateSpec{}
	if resume.Edit != nil {
		would.Spec.Workflow, would.Spec.Unreadable = resume.Edit.Run.Spec.Workflow, ""
		for _, template := range resume.Edit.Templates() {
			templates[template.Name()] = template.Spec
		}
	}
	would.Spec.Budget, resume.Entry = resume.budget(would), r.sign(ctx, resume.Entry, pause)
	if pause != nil && pause.Reason == v1alpha1.ReasonSuspended {
		unsuspend(&would.Spec.Controls, pause.Step)
	}
	return r.Preview(ctx, would, resume.Entry, templates)
}

// Resume answers a pause and waits for the verdict. It returns the run as of then, and the
// verdict's message. Of several who answer one pause, all but one get a RejectedError.
func (r Runs) Resume(ctx context.Context, run *v1alpha1.WorkflowRun, resume Resume) (*v1alpha1.WorkflowRun, string, error) {
	id := resume.Entry.Pause
	pause, err := r.OpenPause(ctx, run, id)
	if err != nil {
		return nil, "", err
	}
	resume.Entry = r.sign(ctx, resume.Entry, pause)
	if err := r.precheck(ctx, run, resume, pause); err != nil {
		return nil, "", err
	}
	run, err = r.patchSpec(ctx, run, func(run *v1alpha1.WorkflowRun) (specChange, error) {
		pause, err := r.OpenPause(ctx, run, id)
		if err != nil {
			return nil, err
		}
		return resume.specChange(run, pause)
	})
	if err != nil {
		return nil, "", err
	}
	run, verdict, err := r.awaitVerdict(ctx, run, id)
	if err == nil {
		err = r.removeEntry(ctx, run, id)
	}
	switch {
	case err != nil:
		return nil, "", err
	case verdict.By != resume.Entry.By:
		return nil, "", alreadyAnswered(id) // a plain patch took the entry's place
	case !verdict.Accepted:
		return nil, "", &RejectedError{verdict.Reason, verdict.Message}
	}
	return run, verdict.Message, nil
}

// sign gives an entry the user's name, and a group that makes them an approver of the pause, unless it has
// its own. The pause may be nil.
func (r Runs) sign(ctx context.Context, entry v1alpha1.Resume, pause *v1alpha1.Pause) v1alpha1.Resume {
	user, _ := r.User(ctx) // a cluster may keep it to itself
	if entry.By = cmp.Or(entry.By, user.Username); entry.By != user.Username || entry.Group != "" || pause == nil || pause.Approvers == nil {
		return entry
	}
	if i := slices.IndexFunc(user.Groups, func(group string) bool { return slices.Contains(pause.Approvers.Groups, group) }); i >= 0 {
		entry.Group = user.Groups[i]
	}
	return entry
}

// awaitVerdict returns the verdict on the entry for a pause, and the run as of then.
func (r Runs) awaitVerdict(ctx context.Context, run *v1alpha1.WorkflowRun, id string) (*v1alpha1.WorkflowRun, *v1alpha1.Verdict, error) {
	decided := func(run *v1alpha1.WorkflowRun) bool {
		return listedVerdict(run, id) != nil || (!hasEntry(run, id) && statusIsCurrent(run))
	}
	// The manager sees the entry at once, but its verdict takes as long as the anchors take to read.
	run, err := r.await(ctx, run, func(run *v1alpha1.WorkflowRun) bool { return decided(run) || statusIsCurrent(run) })
	if err == nil {
		run, err = r.watch(ctx, run, decided)
	}
	if err != nil {
		return nil, nil, err
	}
	if verdict := listedVerdict(run, id); verdict != nil {
		return run, verdict, nil
	}
	// The entry has left the spec, so later verdicts may have pushed its own out of status.
	journal, err := r.Journal(ctx, client.ObjectKeyFromObject(run))
	if err != nil {
		return nil, nil, err
	}
	for _, judged := range journal.State.Verdicts {
		if judged.Entry.Pause == id {
			return run, &v1alpha1.Verdict{Pause: id, Accepted: judged.Accepted(), Reason: judged.Reason, Message: judged.Message, By: judged.Entry.By}, nil
		}
	}
	return nil, nil, StalePause("Someone removed the entry for pause %s before it was judged.", id)
}

// precheck rejects an entry for a suspension if the manager would. Otherwise the same write would
// lift the suspension, although the entry has no effect.
func (r Runs) precheck(ctx context.Context, run *v1alpha1.WorkflowRun, resume Resume, pause *v1alpha1.Pause) error {
	if pause == nil || pause.Reason != v1alpha1.ReasonSuspended {
		return nil
	}
	preview, err := r.Inspect(ctx, run, resume)
	if err == nil && !preview.Verdict.Accepted {
		err = &RejectedError{preview.Verdict.Reason, preview.Verdict.Message}
	}
	return err
}

func (resume Resume) specChange(run *v1alpha1.WorkflowRun, pause *v1alpha1.Pause) (fields specChange, err error) {
	if pause == nil || Answered(run, *pause) {
		return nil, alreadyAnswered(resume.Entry.Pause)
	}
	if fields = (specChange{}); resume.Edit != nil {
		if fields, err = edit(run, resume.Edit); err != nil {
			return nil, err
		}
	}
	if pause.Reason == v1alpha1.ReasonSuspended {
		controls := run.Spec.Controls
		unsuspend(&controls, pause.Step)
		fields.setSuspension(&controls)
	}
	if len(resume.Budget) > 0 {
		fields["budget"] = resume.budget(run)
	}
	fields["resume"] = append(entriesToKeep(run), resume.Entry)
	return fields, nil
}

func (resume Resume) budget(run *v1alpha1.WorkflowRun) map[string]apiextensionsv1.JSON {
	budget := map[string]apiextensionsv1.JSON{}
	maps.Copy(budget, run.Spec.Budget)
	maps.Copy(budget, resume.Budget)
	return budget
}

// removeEntry removes an entry that has had its verdict.
func (r Runs) removeEntry(ctx context.Context, run *v1alpha1.WorkflowRun, id string) error {
	_, err := r.patchSpec(ctx, run, func(run *v1alpha1.WorkflowRun) (specChange, error) {
		own := ownEntries(run)
		kept := slices.DeleteFunc(slices.Clone(run.Spec.Resume), func(entry v1alpha1.Resume) bool { return entry.Pause == id && own(entry) })
		if len(kept) == len(run.Spec.Resume) {
			return specChange{}, nil
		}
		return specChange{"resume": nilIfEmpty(kept)}, nil
	})
	if errors.Is(err, ErrDeleted) || apierrors.IsNotFound(err) {
		return nil // its end may have deleted it
	}
	return err
}

// entriesToKeep returns a run's entries, less the judged ones that an interrupted plugin left behind.
func entriesToKeep(run *v1alpha1.WorkflowRun) []v1alpha1.Resume {
	own := ownEntries(run)
	return slices.DeleteFunc(slices.Clone(run.Spec.Resume), func(entry v1alpha1.Resume) bool {
		return own(entry) && listedVerdict(run, entry.Pause) != nil
	})
}

// ownEntries returns a test for the entries that the plugin, and nobody else, has written.
func ownEntries(run *v1alpha1.WorkflowRun) func(v1alpha1.Resume) bool {
	writers := map[string][]string{}
	for _, managed := range run.ManagedFields {
		var fields struct {
			Spec struct {
				Resume map[string]json.RawMessage `json:"f:resume"`
			} `json:"f:spec"`
		}
		if managed.FieldsV1 != nil && json.Unmarshal(managed.FieldsV1.GetRawBytes(), &fields) == nil {
			for key := range fields.Spec.Resume {
				writers[key] = append(writers[key], managed.Manager)
			}
		}
	}
	return func(entry v1alpha1.Resume) bool {
		return slices.Equal(writers[fmt.Sprintf(`k:{"pause":%q}`, entry.Pause)], []string{fieldManager})
	}
}

func nilIfEmpty[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}
