package main

import (
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestGitCheckout(t *testing.T) {
	f := startForge(t)
	f.outsider(`git tag -am release v1 HEAD~; git switch -qc dev; commit dev dev; git push -q origin dev v1`)
	for name, c := range map[string]struct {
		spec                             protocol.Git
		commit, branch, head, log, scope string
	}{
		"default branch":                {protocol.Git{}, "main", "main", "main", "second first", "default"},
		"base alone":                    {protocol.Git{Base: "dev"}, "dev", "dev", "dev", "dev second first", "refs/heads/dev"},
		"existing branch":               {protocol.Git{Branch: "dev", Base: "gone"}, "dev", "dev", "dev", "dev second first", "refs/heads/dev"},
		"new branch":                    {protocol.Git{Branch: "a/$(b);'c", Base: "dev"}, "dev", "a/$(b);'c", "", "dev second first", "refs/heads/a/$(b);'c"},
		"depth":                         {protocol.Git{Branch: "work", Depth: 1}, "main", "work", "", "second", "refs/heads/work"},
		"tag":                           {protocol.Git{Revision: "v1", Depth: 1}, "main~", "main", "main", "first", "refs/tags/v1"},
		"commit":                        {protocol.Git{Revision: f.outsider("git rev-parse dev"), Branch: "work", Depth: 2}, "dev", "work", "", "dev second", "commit/" + f.outsider("git rev-parse dev")},
		"commit's short id":             {protocol.Git{Revision: f.outsider("git rev-parse --short main~")}, "main~", "main", "main", "first", "default"},
		"tag on the default branch":     {protocol.Git{Revision: "v1"}, "main~", "main", "main", "first", "default"},
		"head of the default branch":    {protocol.Git{Revision: f.outsider("git rev-parse main"), Depth: 1}, "main", "main", "main", "second", "default"},
		"commit of its branch":          {protocol.Git{Revision: f.outsider("git rev-parse dev"), Branch: "dev"}, "dev", "dev", "dev", "dev second first", "refs/heads/dev"},
		"ref beside the default branch": {protocol.Git{Revision: "dev", Branch: "main"}, "dev", "main", "main", "dev second first", "refs/heads/dev"},
	} {
		c.spec.URL = f.spec.URL
		f.spec = c.spec
		want := map[string]string{"commit": f.outsider("git rev-parse " + c.commit), "branch": c.branch, "head": protocol.NoBranch, "cacheScope": c.scope}
		if c.head != "" {
			want["head"] = f.outsider("git rev-parse " + c.head)
		}
		equal(t, name, f.checkout(), want)
		equal(t, name, f.step("git status -s; git branch --show-current; git log --format=%s | xargs"), c.branch+"\n"+c.log)
	}
}

func TestGitCheckoutCanBePushed(t *testing.T) {
	f := startForge(t)
	for _, f.spec.URL = range []string{f.spec.URL, f.outside + "/app.git", "file://" + f.outside + "/app.git"} {
		f.spec.Depth = 1
		f.checkout()
		pushed := f.step("head -c 2000000 /dev/urandom > large; git add large; git commit -qm large; git push -q origin HEAD; git rev-parse HEAD")
		equal(t, f.spec.URL, f.actualHead(), pushed)
	}
}

func TestGitCheckoutRefuses(t *testing.T) {
	f := startForge(t)
	f.outsider("git init -q --bare ../empty.git")
	url := f.spec.URL
	for spec, cause := range map[protocol.Git]string{
		{URL: f.remote.URL + "/empty.git"}:                   "is empty; push a first commit",
		{URL: f.remote.URL + "/absent.git"}:                  "could not be read",
		{URL: url, Base: "dev"}:                              `no branch "dev"`,
		{URL: url, Revision: "v9"}:                           `"v9" was not found`,
		{URL: url, Revision: "main~1"}:                       "not a valid name",
		{URL: url, Branch: "--force"}:                        "not a valid name",
		{URL: url, Base: "a:b"}:                              "not a valid name",
		{URL: "--help"}:                                      "must be https",
		{URL: "ext::true"}:                                   "must be https",
		{URL: strings.Replace(url, "//", "//me:secret@", 1)}: "holds a password",
	} {
		f.spec = spec
		f.fails(f.helper(protocol.GitCheckout, nil), 1, cause)
	}

	f.spec.URL = url
	bare := f.helper(protocol.GitCheckout, nil)
	bare.Env = []string{"PATH=" + t.TempDir()}
	f.fails(bare, 127, "the image has no git program")
}

func TestGitHead(t *testing.T) {
	const push = "; git push -qf origin HEAD:work"
	for name, c := range map[string]struct {
		before, step, outsider string
		own                    bool
	}{
		"new branch of the run's": {step: "commit a a" + push, own: true},
		"pushed, then more":       {before: ":" + push, step: "commit a a" + push + "; commit b b", own: true},
		"amended by the run":      {before: ":" + push, step: "git commit -q --amend -m again" + push, own: true},
		"rewound by the run":      {before: ":" + push, step: "git reset -q --hard HEAD~" + push, own: true},
		"somebody's new branch":   {outsider: "commit a a" + push},
		"somebody's push on top":  {step: "commit a a" + push, outsider: "git pull -q origin work; commit b b" + push},
		"rewound":                 {before: ":" + push, outsider: "git reset -q --hard HEAD~" + push},
		"rewound to the run's":    {before: ":" + push, step: "git reset -q --hard HEAD~", outsider: "git reset -q --hard HEAD~" + push},
		"deleted":                 {before: ":" + push, outsider: "git push -q origin :work"},
		"no checkout any more":    {step: "commit a a" + push + "; rm -rf .git"},
	} {
		t.Run(name, func(t *testing.T) {
			f := startForge(t)
			f.outsider(c.before)
			f.checkout()
			f.step(c.step)
			f.outsider(c.outsider)
			report := f.succeed(f.head())
			_, own := report.Outputs[protocol.OutputOwn]
			equal(t, "head", report.Stdout, f.actualHead())
			equal(t, "own", own, c.own)
		})
	}
}

func TestGitHeadNeedsTheRemoteAndNotTheBaseline(t *testing.T) {
	f := startForge(t)
	f.outsider("git push -q origin HEAD:work")
	f.checkout()
	unmoved := f.head()
	unmoved.Command, unmoved.Script = nil, `reprise git head; test ! -e ../baseline`
	equal(t, "head", f.succeed(unmoved).Stdout, f.known)

	f.write("secret/token", "revoked")
	equal(t, "with a refused token", f.fails(f.head(), 1, "Authentication failed").Stdout, "")
	f.write("secret/token", "")
	equal(t, "with no token", f.fails(f.head(), 1, "neither the key token nor password").Stdout, "")
	f.remote.Close()
	equal(t, "with no server", f.fails(f.head(), 1, "could not be read").Stdout, "")
}

func TestGitPurge(t *testing.T) {
	f := startForge(t)
	f.outsider("git push -q origin HEAD:work HEAD:dev HEAD:other/work")
	f.spec.Base = "dev"
	for branch, cause := range map[string]string{"main": "default branch", "dev": "the run's base", "": "no branch of its own"} {
		f.spec.Branch = branch
		f.fails(f.helper(protocol.GitPurge, nil), 1, cause)
	}
	f.spec.Branch = "work"
	contains(t, f.succeed(f.helper(protocol.GitPurge, nil)).LogTail, "is deleted")
	contains(t, f.succeed(f.helper(protocol.GitPurge, nil)).LogTail, "does not have")
	equal(t, "branches", f.outsider("git -C ../app.git branch --format='%(refname:short)' | xargs"), "dev main other/work")

	f.remote.Close()
	f.fails(f.helper(protocol.GitPurge, nil), 1, "could not be read")
}
