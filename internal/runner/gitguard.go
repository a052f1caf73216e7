package runner

import (
	"cmp"
	"fmt"

	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/gitaccess"
	"github.com/reprise-dev/reprise/internal/runner/gitguard"
	"github.com/reprise-dev/reprise/internal/runner/process"
)

// maxNamedDisabled keeps the note on git's hooks and settings to a few lines.
const maxNamedDisabled = 10

// guardGit disables the hooks and settings in the workspace's repositories, if the step asks for that.
// Call release once the command has ended, before the files are saved.
func (a *attempt) guardGit(command *process.Command) (release func(), _ error) {
	if a.variables[protocol.GuardGitVariable] == "" {
		return func() {}, nil
	}
	guard, err := gitguard.Apply(a.layout.workspace.Path, cmp.Or(a.assignment.Git, &protocol.Git{}).URL)
	if err != nil {
		return nil, fmt.Errorf("the git hooks and settings in the workspace could not be disabled: %w", err)
	}
	if a.gitGuard = guard; len(guard.Disabled) > 0 {
		note := "[reprise: disabled for git in this step: " + phrase.List(guard.Disabled, maxNamedDisabled) + "]"
		fmt.Fprintln(a.log, maskAndTruncate(a.secrets, note, protocol.MaxMessageSize))
	}
	if len(guard.Settings) > 0 {
		gitaccess.Configure(a.variables, guard.Settings...)
		command.Env = a.variables.pairs()
	}
	return func() {
		// The command has had its effect, so its result stands.
		if err := guard.Release(); err != nil {
			fmt.Fprintln(a.log, maskAndTruncate(a.secrets, "[reprise: "+err.Error()+"]", protocol.MaxMessageSize))
		}
	}, nil
}
