package main

import (
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// startRefs returns a forge where the file `which` names the ref that a commit was made for.
func startRefs(t *testing.T) *forge {
	f := startForge(t)
	f.outsider(`
		git tag old HEAD~; commit which main; git tag -am release v1.1; git tag light; git push -q --tags origin main
		for ref in heads/topic pull/7/head heads/both tags/both heads/origin/odd; do
			git switch -q --detach main; commit which $ref; git push -q origin HEAD:refs/$ref
		done`)
	return f
}

func TestGitRefsMeanWhatGitMeans(t *testing.T) {
	f := startRefs(t)
	url := f.spec.URL
	for spec, want := range map[protocol.Git]string{
		{Branch: "refs/heads/topic"}:               "topic heads/topic",
		{Base: "refs/heads/topic"}:                 "topic heads/topic",
		{Branch: "work", Base: "refs/heads/topic"}: "work heads/topic",
		{Branch: "both"}:                           "both heads/both",
		{Branch: "origin/odd"}:                     "origin/odd heads/origin/odd",
		{Branch: "refs/heads/v1.1"}:                "v1.1 main",
		{Branch: "deadbeef"}:                       "deadbeef main",
		{Revision: "refs/pull/7/head"}:             "main pull/7/head",
		{Revision: "pull/7/head"}:                  "main pull/7/head",
		{Revision: "topic"}:                        "main heads/topic",
		{Revision: "origin/topic"}:                 "main heads/topic",
		{Revision: "refs/remotes/origin/topic"}:    "main heads/topic",
		{Revision: "both"}:                         "main tags/both",
		{Revision: "heads/both"}:                   "main heads/both",
		{Revision: "refs/heads/both"}:              "main heads/both",
		{Revision: "refs/tags/both"}:               "main tags/both",
	} {
		for _, spec.Depth = range []int{0, 1} {
			f.spec = spec
			f.spec.URL = url
			branch := f.checkout()[protocol.OutputBranch]
			if got := branch + " " + f.step("cat which"); got != want {
				t.Errorf("%+v gives %s, and not %s", spec, got, want)
			}
		}
	}
}

func TestGitRefusesANameThatIsNoBranch(t *testing.T) {
	f := startRefs(t)
	url := f.spec.URL
	for spec, cause := range map[protocol.Git]string{
		{Branch: "refs/tags/v1.1"}:                          "is not a branch",
		{Base: "refs/pull/7/head"}:                          "is not a branch",
		{Branch: "refs/heads/refs/heads/topic"}:             "is not a branch",
		{Branch: "refs/heads/"}:                             "is not a branch",
		{Branch: "v1.1"}:                                    "is short for refs/tags/v1.1",
		{Base: "v1.1"}:                                      "give it as spec.git.revision",
		{Branch: "pull/7/head"}:                             "give it as spec.git.revision",
		{Branch: "heads/topic"}:                             `write "topic"`,
		{Branch: "origin/new"}:                              `write "new"`,
		{Base: "remotes/origin/main"}:                       `write "main"`,
		{Branch: f.outsider("git rev-parse main")}:          "is a commit",
		{Branch: f.outsider("git rev-parse --short main~")}: "is a commit",
		{Revision: "refs/pull/8/head"}:                      "was not found",
		{Revision: "work", Branch: "work"}:                  "was not found",
	} {
		spec.URL = url
		f.spec = spec
		f.fails(f.helper(protocol.GitCheckout, nil), 1, cause)
	}
}

func TestGitPushesAndPurgesABranchThatIsWrittenInFull(t *testing.T) {
	const branches = "git -C ../app.git branch --format='%(refname)' | xargs"
	f := startForge(t)
	f.spec.Branch = "refs/heads/work"
	f.checkout()
	f.step("commit a a; git push -q origin HEAD")
	equal(t, "after the push", f.outsider(branches), "refs/heads/main refs/heads/work")
	f.succeed(f.helper(protocol.GitPurge, nil))
	equal(t, "after the purge", f.outsider(branches), "refs/heads/main")

	f.spec.Branch = "refs/heads/main"
	f.fails(f.helper(protocol.GitPurge, nil), 1, "default branch")
}

func TestGitShallowCheckoutHasTheTagsOfAClone(t *testing.T) {
	f := startRefs(t)
	f.spec.Depth = 1
	f.checkout()
	cloned := f.outsider(`git clone -q --depth 1 "file://$OUTSIDE/app.git" ../shallow; git -C ../shallow tag`)
	equal(t, "tags", f.step("git tag"), cloned)
	equal(t, "description and commits", f.step("git describe; git rev-list --all --count"), "v1.1\n1")

	f.spec.Revision = f.outsider("git rev-parse old")
	f.checkout()
	equal(t, "description of a pinned commit", f.step("git describe --tags"), "old")
}
