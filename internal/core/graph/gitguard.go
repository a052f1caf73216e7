package graph

import (
	"slices"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// guardGit marks the commands that act on the outside world with the files of earlier steps. The
// runner disables the git hooks and settings among those files. The mark is no part of a key.
func (c *compiler) guardGit() {
	for step := range c.graph.Walk(nil) {
		if step.Effect {
			step.guardGit()
		}
	}
	for _, anchor := range c.graph.Anchors {
		if anchor.Sync != nil {
			anchor.Sync.guardGit()
		}
	}
	for _, hook := range c.graph.Hooks {
		if hook.Group != nil {
			for step := range hook.Group.body.Walk(nil) {
				step.guardGit()
			}
		} else if !hook.Webhook {
			hook.guardGit()
		}
	}
}

func (s *Step) guardGit() {
	own := *s.Settings // other steps may share them
	own.Env = append(slices.Clip(own.Env), protocol.GuardGitVariable+"=true")
	s.Settings = &own
}
