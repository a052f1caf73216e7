package graph

import (
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// setFiles compiles which files a step is given.
func (s *Step) setFiles(at place, spec *v1alpha1.Step) {
	s.Files = patterns(at.child("files"), spec.Files)
}

// judgeGivenFiles makes a check without paths of its own a check of the files that it is given.
func (s *Step) judgeGivenFiles() {
	if s.Check != nil && len(s.Check.Paths) == 0 && !s.isSet("files") {
		s.Check.Paths = s.Files
	}
}

// isSet reports whether `set` gives the step a field, or part of it.
func (s *Step) isSet(field string) bool {
	return slices.ContainsFunc(s.Set, func(setter Setter) bool { return strings.HasPrefix(setter.Name+".", field+".") })
}

// Selection returns what an attempt is given of files, or nil for all of them. input is those files without the
// work of earlier attempts.
func (s *Step) Selection(input, files content.Ref) *protocol.Selection {
	if s.Files == nil && s.Memoize == nil {
		return nil
	}
	selection := &protocol.Selection{Patterns: s.Files, HidesTimes: s.Memoize != nil}
	if s.Files == nil {
		selection.Patterns = []string{"*"} // all but .git
	}
	if input != files {
		selection.Since = &input
	}
	return selection
}
