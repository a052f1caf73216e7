package memoize

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Save makes an entry of each memoized attempt that has succeeded, or journals why there is none. Nothing waits for it
// while the store does not work, and a failure costs only the entry.
func Save(w *run.Writer) {
	for _, attempt := range slices.Clone(w.State.MemosDue) {
		withheld, err := whyWithheld(w.View, attempt)
		if err == nil && withheld == "" {
			withheld, err = w.Facts.SaveMemo(attempt.ID, entryOf(w.View, attempt))
		}
		if err == nil {
			w.Emit(&record.MemoSaved{Attempt: attempt.ID, Withheld: withheld})
		}
	}
}

// whyWithheld says why an attempt's result may not become an entry, or returns "".
func whyWithheld(v *run.View, attempt *record.Attempt) (string, error) {
	switch {
	case attempt.End.Memo.Withheld != "":
		return attempt.End.Memo.Withheld, nil
	case v.State.Reproducing():
		return "a reproduction changes no entry", nil
	case len(attempt.JoinedBy) > 0:
		return "a debug shell joined its pod", nil
	case attempt.Notes > 0:
		return "it left a note, which a later hit could not repeat", nil
	case attempt.NeedsImage() && attempt.Image == "":
		return "its pod was gone before it told which image it ran", nil
	}
	for _, name := range slices.Sorted(maps.Keys(attempt.Memo.ConfigVersions)) {
		// Versions are compared, since a write that was undone leaves the same content.
		if version, err := v.Facts.ConfigVersion(name); err != nil || version != attempt.Memo.ConfigVersions[name] {
			return "ConfigMap " + name + " was written while it ran", err
		}
	}
	return "", nil
}

func entryOf(v *run.View, attempt *record.Attempt) cache.Entry {
	report, task := attempt.End.Memo, attempt.Task.String()
	parts := attempt.Memo.Parts.WithImage(attempt.Image).WithFiles(report.Given)
	// The key covers the step's own Secrets. Its caches are in no key, and may have brought the values of others.
	secrets := cmp.Or(attempt.Caches, &record.CacheGrant{}).Secrets
	return cache.Entry{
		Kind: cache.Result, Scope: attempt.Memo.Scope, Name: task, Key: parts.Key(), Parts: parts, Secrets: secrets,
		Source: cache.Source{Run: v.Object.Name, Task: task}, CreatedAt: attempt.EndedAt, Image: attempt.Image,
		Before: report.Patch.Before, Files: report.Patch.After, Outputs: attempt.End.Outputs, Records: attempt.Records,
	}
}
