package protocol

import (
	"fmt"
	"strings"
)

// Checkouts, anchors on a branch and webhooks are attempts like any other, whose command is the
// runner's own program. This file is what those commands are given and what they hand back.

// Git is the repository of a run.
type Git struct {
	URL string `json:"url"`
	// Branch is checked out, and made from Base if the remote lacks it. Without it, Base is checked
	// out; without Base, the remote's default branch.
	Branch string `json:"branch,omitempty"`
	Base   string `json:"base,omitempty"`
	// Revision is a commit or any ref to start from in place of a branch's head.
	Revision   string `json:"revision,omitempty"`
	Depth      int    `json:"depth,omitempty"`
	Submodules bool   `json:"submodules,omitempty"`
}

// BranchName returns the short name of a Branch or a Base, which may be written as refs/heads/NAME.
func BranchName(written string) (string, error) {
	name := strings.TrimPrefix(written, "refs/heads/")
	if strings.HasPrefix(name, "refs/") || name == "" && written != "" {
		return "", fmt.Errorf("%q is not a branch; write NAME or refs/heads/NAME, or give another kind of ref as spec.git.revision", written)
	}
	return name, nil
}

// GuardGitVariable in Assignment.Env has the runner disable the git hooks and settings that earlier
// steps left in the workspace, while the command runs.
const GuardGitVariable = "REPRISE_GUARD_GIT"

// The subcommands of `reprise git`, which act on Assignment.Git.
const (
	// GitCheckout fills the empty workspace, and writes OutputCommit, OutputBranch, OutputHead and OutputCacheScope.
	GitCheckout = "checkout"
	// GitHead prints the remote head of the branch that GitCheckout chose, which is given as
	// InputBranch. If that is not InputOld and the baseline's own history accounts for it, it writes OutputOwn.
	GitHead = "head"
	// GitSync brings the workspace from the remote head InputOld to InputNew, or exits with ExitConflict.
	GitSync = "sync"
	// GitPurge deletes Branch on the remote, unless it is Base or the default branch.
	GitPurge = "purge"
)

// The inputs of an anchor's scripts.
const (
	InputOld    = "ANCHOR_OLD"
	InputNew    = "ANCHOR_NEW"
	InputBranch = "ANCHOR_BRANCH"
	// InputPrefer is PreferRun, PreferRemote or empty: whose lines win a conflict.
	InputPrefer = "ANCHOR_PREFER"

	PreferRun    = "run"
	PreferRemote = "remote"
)

// The outputs of `reprise git`.
const (
	OutputCommit = "commit"
	OutputBranch = "branch"
	// OutputHead is the head of OutputBranch on the remote, or NoBranch.
	OutputHead = "head"
	OutputOwn  = "own"
	// OutputCacheScope is the run's cache scope, unless its spec names one.
	OutputCacheScope = "cacheScope"
)

// CommitScope returns the cache scope of a commit that is not known to belong to a branch or another ref.
func CommitScope(commit string) string { return "commit/" + commit }

const (
	// NoBranch is the head of a branch that the remote does not have.
	NoBranch = "absent"
	// ExitConflict is what a sync exits with when it cannot keep both sides.
	ExitConflict = 3
)

// The variables and inputs of `reprise webhook`. It succeeds on a 2xx status, and passes a
// Retry-After on as the Until of a PauseRequest.
const (
	// WebhookURL and WebhookMethod are variables. InputPath, which may be absent, is appended to the URL.
	WebhookURL    = "WEBHOOK_URL"
	WebhookMethod = "WEBHOOK_METHOD"
	// WebhookHeader and a number from 0 is a variable that holds "Name: value". The variable
	// WebhookSecret with that number, if it is set, is appended to the value. A later header replaces
	// an earlier one of its name.
	WebhookHeader = "WEBHOOK_HEADER_"
	WebhookSecret = "WEBHOOK_SECRET_"

	InputPath = "WEBHOOK_PATH"
	InputBody = "WEBHOOK_BODY"
)
