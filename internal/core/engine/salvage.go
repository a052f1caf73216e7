package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/resume"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/engine/status"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// A damaged journal takes no events, so its pause and its rejections live in status alone. A resume that
// is acceptable sets the damaged part aside, and is then judged like any other.

const quarantinePrefix = "quarantine-"

// salvage sets the damage aside if an entry calls for that, and reports whether it has. Otherwise it
// completes the decision.
func (s *stages) salvage() (done bool) {
	object := s.w.Object
	pause, examined := brokenPause(s.judge), s.guard.Examine() == nil
	verdicts := slices.Clone(object.Status.Resumes)
	for _, entry := range object.Spec.Resume {
		if s.w.State.Judged(entry) || object.Status.VerdictOn(entry.Pause) != nil {
			continue
		}
		var err error = &resume.Rejection{Reason: v1alpha1.ReasonQuarantined, Message: "The run is quarantined, so nothing was done. status.pauses has the ways out."}
		if entry.Pause == pause.ID {
			_, err = s.judge.Assess(entry, pause)
		}
		switch rejection := resume.RejectionOf(err); {
		case !examined:
		case err == nil && s.clearPods():
			s.w.Emit(&record.Salvaged{Through: s.w.Facts.Break.Through, Cause: s.w.Facts.Break.Cause})
			s.w.Emit(&record.Claimed{Owner: object.UID})
			s.w.Emit(&pause.Paused)
			return true
		// An old entry whose verdict has left the bounded list is not rejected over and over.
		case rejection != nil && (entry.Pause == pause.ID || object.Generation != object.Status.ObservedGeneration):
			verdicts = append(verdicts, v1alpha1.Verdict{Pause: entry.Pause, Reason: rejection.Reason, Message: rejection.Brief(), By: entry.By})
			if entry.Pause == pause.ID {
				pause.ID = quarantineID(s.w.View, pause.ID)
			}
		}
	}
	s.w.Clock.Poll(pause.Since)
	s.decision.Status = status.Broken(object, withCommands(s.judge, pause, nil), verdicts, s.w.Clock.Now)
	return false
}

// brokenPause returns the pause that status shows for a damaged journal, or a new one.
func brokenPause(judge *resume.Judge) *record.Pause {
	_ = judge.Examiner.Examine() // what is lacking has been asked for
	cause := "The run's checkpoints cannot be used: " + phrase.Sentence(phrase.Clip(judge.Facts.Break.Cause, phrase.MaxCause))
	pause := &record.Pause{Since: judge.Facts.Now, Paused: record.Paused{ID: quarantineID(judge.View, ""), Reason: v1alpha1.ReasonQuarantined, Message: cause}}
	if !judge.Facts.Break.Newer {
		pause.Message = judge.Examiner.QuarantineMessage(cause)
	}
	for _, shown := range judge.Object.Status.Pauses {
		if strings.HasPrefix(shown.ID, quarantinePrefix) && shown.Reason == pause.Reason && !judge.State.Mentioned(shown.ID) {
			pause.ID, pause.Since = shown.ID, shown.Since.Time
		}
	}
	return pause
}

// quarantineID returns an id that no entry in the spec can have named, since writing one makes a new generation.
func quarantineID(v *run.View, rejected string) string {
	return fmt.Sprintf("%s%.6s", quarantinePrefix, content.Sum(fmt.Append(nil, v.Object.UID, v.Object.Generation, v.Facts.Break.Through, rejected)))
}

// clearPods removes the run's pods, which may be doing work that the intact part of the journal knows
// nothing of. It reports whether they have all ended.
func (s *stages) clearPods() (ended bool) {
	ended = true
	for i := range s.w.Facts.Pods {
		pod := &s.w.Facts.Pods[i]
		s.decision.DeletePod(pod)
		ended = ended && pod.Leaving() && pod.Ended(s.w.Clock)
	}
	for _, call := range s.w.Facts.Calls {
		s.decision.Reject(call)
	}
	return ended
}
