package run

import (
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// Suspended reports whether the spec holds a step by name, or the whole run if the name is empty.
func (v *View) Suspended(step string) bool {
	if step == "" {
		return v.Object.Spec.Suspend && !v.Object.Spec.SuspensionOver(v.Facts.Now)
	}
	return v.StopOf(step) != ""
}

// StopOf returns the entry of spec.stop that holds a step, or "".
func (v *View) StopOf(step string) string {
	if v.Object.Spec.SuspensionOver(v.Facts.Now) {
		return ""
	}
	for _, path := range v.Object.Spec.Stop {
		if path == step || taskpath.Covers(path, step) {
			return path
		}
	}
	return ""
}

// Stopped returns the hold of a step that spec.stop names.
func (v *View) Stopped() *hold.Hold { return v.Suspension("is held by spec.stop") }

// Suspension returns a hold with the end and the reason that the spec gives its suspension.
func (v *View) Suspension(cause string) *hold.Hold {
	spec, held := &v.Object.Spec, &hold.Hold{Reason: v1alpha1.ReasonSuspended, Cause: cause}
	if spec.SuspendUntil != nil {
		held.Until = spec.SuspendUntil.UTC()
		held.Cause += " until " + held.Until.Format(time.RFC3339)
	}
	if spec.SuspendReason != "" {
		held.Cause += ": " + phrase.Excerpt(strings.Join(strings.Fields(spec.SuspendReason), " "), phrase.MaxCause)
	}
	return held
}
