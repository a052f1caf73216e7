package steer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/manifest"
	"github.com/reprise-dev/reprise/internal/view"
)

// RefusalError reports a resume that had no effect.
type RefusalError struct {
	Reason  v1alpha1.Reason
	Message string
}

func (e *RefusalError) Error() string {
	return fmt.Sprintf("resume refused (%s): %s", e.Reason, e.Message)
}

// Stale returns the refusal of a resume for a pause that is not there to be answered.
func Stale(format string, args ...any) error {
	return &RefusalError{v1alpha1.ReasonStalePause, fmt.Sprintf(format, args...)}
}

func overtaken(pause string) error {
	return Stale("Someone else answered pause %s first, or it ended by itself.", pause)
}

// Resume answers a pause.
type Resume struct {
	Entry v1alpha1.Resume
	// Edit, if set, replaces the run's workflow in the same write.
	Edit *manifest.Manifest
	// Budget holds limits to set in the same write.
	Budget map[string]json.RawMessage
}

// Pauses returns the pauses to choose from, and the run as it then was. A suspension of the whole
// run stands for those of its steps, and a quarantine for all.
func (r Runs) Pauses(ctx context.Context, run *v1alpha1.WorkflowRun) (*v1alpha1.WorkflowRun, []v1alpha1.Pause, error) {
	// After an edit the pauses may be about to change. But to wait out someone else's resume would
	// be to answer whichever pause comes next, unseen.
	run, err := r.await(ctx, run, func(run *v1alpha1.WorkflowRun) bool {
		return current(run) || slices.ContainsFunc(run.Status.Pauses, func(pause v1alpha1.Pause) bool { return answered(run, pause) })
	})
	if err != nil {
		return nil, nil, err
	}
	return run, slices.DeleteFunc(view.StatusOf(run).Pauses, func(pause v1alpha1.Pause) bool {
		if run.Status.Pauses[0].Reason == v1alpha1.ReasonQuarantined {
			return pause.Reason != v1alpha1.ReasonQuarantined
		}
		return run.Spec.Suspend && pause.Reason == v1alpha1.ReasonSuspended && pause.Step != ""
	}), nil
}

// answered reports whether the spec holds an answer to a pause that status still shows.
func answered(run *v1alpha1.WorkflowRun, pause v1alpha1.Pause) bool {
	if pause.Reason == v1alpha1.ReasonSuspended && !holds(&run.Spec.Controls, pause.Step) {
		return true
	}
	return hasEntry(run, pause.ID)
}

func hasEntry(run *v1alpha1.WorkflowRun, pause string) bool {
	return slices.ContainsFunc(run.Spec.Resume, func(entry v1alpha1.Resume) bool { return entry.Pause == pause })
}

func openPause(run *v1alpha1.WorkflowRun, id string) (v1alpha1.Pause, bool) {
	i := slices.IndexFunc(run.Status.Pauses, func(pause v1alpha1.Pause) bool { return pause.ID == id })
	if i < 0 {
		return v1alpha1.Pause{}, false
	}
	return run.Status.Pauses[i], true
}

// Inspect returns what a resume would do, and writes nothing. The entry may name no pause.
func (r Runs) Inspect(ctx context.Context, run *v1alpha1.WorkflowRun, resume Resume) (*view.Preview, error) {
	would := run.DeepCopy()
	if resume.Edit != nil {
		would.Spec.Workflow, would.Spec.Unreadable = resume.Edit.Run.Spec.Workflow, ""
	}
	would.Spec.Budget = resume.budget(would)
	if pause, _ := openPause(run, resume.Entry.Pause); pause.Reason == v1alpha1.ReasonSuspended {
		lift(&would.Spec.Controls, pause.Step)
	}
	return r.Preview(ctx, would, resume.Entry)
}

// Resume answers a pause and waits for the verdict. It returns the run as of then, and the
// verdict's message. Of several who answer one pause, all but one get a RefusalError.
func (r Runs) Resume(ctx context.Context, run *v1alpha1.WorkflowRun, resume Resume) (*v1alpha1.WorkflowRun, string, error) {
	if err := r.rehearse(ctx, run, resume); err != nil {
		return nil, "", err
	}
	if resume.Entry.By == "" {
		resume.Entry.By, _ = r.User(ctx) // a cluster may keep it to itself
	}
	id := resume.Entry.Pause
	run, err := r.amend(ctx, run, resume.change)
	if err != nil {
		return nil, "", err
	}
	var verdict *v1alpha1.Verdict
	judged := func(run *v1alpha1.WorkflowRun) bool {
		if i := slices.IndexFunc(run.Status.Resumes, func(verdict v1alpha1.Verdict) bool { return verdict.Pause == id }); i >= 0 {
			verdict = &run.Status.Resumes[i]
		}
		return verdict != nil || (!hasEntry(run, id) && current(run))
	}
	// The manager sees the entry at once, but its verdict takes as long as the anchors take to read.
	if run, err = r.await(ctx, run, func(run *v1alpha1.WorkflowRun) bool { return judged(run) || current(run) }); err == nil {
		run, err = r.watch(ctx, run, judged)
	}
	if err == nil && verdict == nil {
		return nil, "", Stale("Someone removed the entry for pause %s before it was judged.", id)
	}
	if err == nil {
		err = r.withdraw(ctx, run, id)
	}
	switch {
	case err != nil:
		return nil, "", err
	case verdict.By != resume.Entry.By:
		return nil, "", overtaken(id) // a plain patch took the entry's place
	case !verdict.Accepted:
		return nil, "", &RefusalError{verdict.Reason, verdict.Message}
	}
	return run, verdict.Message, nil
}

// rehearse refuses what must not reach the manager: an entry that it would refuse after
// the suspension that went with it was lifted.
func (r Runs) rehearse(ctx context.Context, run *v1alpha1.WorkflowRun, resume Resume) error {
	pause, _ := openPause(run, resume.Entry.Pause)
	if pause.Reason != v1alpha1.ReasonSuspended {
		return nil
	}
	preview, err := r.Inspect(ctx, run, resume)
	if err == nil && !preview.Verdict.Accepted {
		err = &RefusalError{preview.Verdict.Reason, preview.Verdict.Message}
	}
	return err
}

func (resume Resume) change(run *v1alpha1.WorkflowRun) (fields change, err error) {
	pause, open := openPause(run, resume.Entry.Pause)
	if !open || answered(run, pause) {
		return nil, overtaken(resume.Entry.Pause)
	}
	if fields = (change{}); resume.Edit != nil {
		if fields, err = edit(run, resume.Edit); err != nil {
			return nil, err
		}
	}
	if pause.Reason == v1alpha1.ReasonSuspended {
		controls := run.Spec.Controls
		lift(&controls, pause.Step)
		fields.setHolds(&controls)
	}
	if len(resume.Budget) > 0 {
		fields["budget"] = resume.budget(run)
	}
	fields["resume"] = append(unconsumed(run), resume.Entry)
	return fields, nil
}

func (resume Resume) budget(run *v1alpha1.WorkflowRun) map[string]apiextensionsv1.JSON {
	budget := map[string]apiextensionsv1.JSON{}
	maps.Copy(budget, run.Spec.Budget)
	for meter, limit := range resume.Budget {
		budget[meter] = apiextensionsv1.JSON{Raw: limit}
	}
	return budget
}

// withdraw removes an entry that has had its verdict.
func (r Runs) withdraw(ctx context.Context, run *v1alpha1.WorkflowRun, id string) error {
	_, err := r.amend(ctx, run, func(run *v1alpha1.WorkflowRun) (change, error) {
		own := ownEntries(run)
		kept := slices.DeleteFunc(slices.Clone(run.Spec.Resume), func(entry v1alpha1.Resume) bool { return entry.Pause == id && own(entry) })
		if len(kept) == len(run.Spec.Resume) {
			return change{}, nil
		}
		return change{"resume": nilIfEmpty(kept)}, nil
	})
	if errors.Is(err, ErrDeleted) || apierrors.IsNotFound(err) {
		return nil // its end may have deleted it
	}
	return err
}

// unconsumed returns a run's entries, less those that an interrupted plugin left behind.
func unconsumed(run *v1alpha1.WorkflowRun) []v1alpha1.Resume {
	own := ownEntries(run)
	return slices.DeleteFunc(slices.Clone(run.Spec.Resume), func(entry v1alpha1.Resume) bool {
		_, open := openPause(run, entry.Pause)
		return own(entry) && !open && current(run)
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
