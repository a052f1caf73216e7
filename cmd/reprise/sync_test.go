package main

import (
	"fmt"
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestGitSyncKeepsTheRunsWork(t *testing.T) {
	const (
		onWork = "commit old old; git push -q origin HEAD:work"
		push   = "; git push -qf origin HEAD:work"
		work   = `
			commit own own; edit 1 staged; git add lines; edit 10 unstaged; rm first; echo untracked > untracked
			printf '#!/bin/sh\ntouch ran\n' > .git/hooks/reference-transaction; chmod +x .git/hooks/reference-transaction
			cp .git/hooks/reference-transaction .git/monitor; git config core.fsmonitor .git/monitor`
		theirs = "edit 20 theirs; git commit -qam theirs"
	)
	for name, c := range map[string]struct{ before, step, move, commits, files string }{
		"push":          {onWork, "", theirs + push, "first old own second theirs", "lines old own second untracked"},
		"force-push":    {onWork, "", "git reset -q --hard HEAD~; " + theirs + push, "first own second theirs", "lines own second untracked"},
		"rewind":        {onWork, "", "git reset -q --hard HEAD~2" + push, "first own", "lines own untracked"},
		"deleted":       {onWork, "", "git reset -q --hard HEAD~; " + theirs + "; git push -q origin main :work", "first own second theirs", "lines own second untracked"},
		"appeared":      {"", "", "git reset -q --hard HEAD~; " + theirs + push, "first own second theirs", "lines own second untracked"},
		"own push lost": {onWork, "commit lost lost; git push -q origin HEAD", theirs + push, "first old own second theirs", "lines old own second untracked"},
		"merged base, then force-push": {
			onWork + "; git reset -q --hard HEAD~; commit base base; git push -q origin main",
			"git merge -q --no-edit origin/main", "git reset -q --hard HEAD~; " + theirs + push,
			"base first own second theirs", "base lines own second untracked",
		},
	} {
		for _, depth := range []int{0, 1} {
			if depth > 0 && name == "merged base, then force-push" {
				continue // the step's own merge needs the history
			}
			t.Run(fmt.Sprint(name, " at depth ", depth), func(t *testing.T) {
				f := startForge(t)
				f.spec.Depth = depth
				f.outsider(c.before)
				f.checkout()
				f.step(c.step + work)
				f.outsider(c.move)
				f.follow()

				equal(t, "files", f.step("ls | xargs; rm .git/hooks/reference-transaction; git config --unset core.fsmonitor"), c.files)
				equal(t, "status", f.step("git status -s"), " D first\nMM lines\n?? untracked")
				equal(t, "staged and unstaged", f.step("{ git diff --cached -U0; git diff -U0; } | grep '^+[a-z]'"), "+staged\n+unstaged")
				f.step("git fsck --no-dangling; git push -q origin HEAD")
				equal(t, "commits", f.outsider("git -C ../app.git log --no-merges --format=%s work | sort | xargs"), c.commits)
			})
		}
	}
}

func TestGitSyncWithoutWorkIsAFastForward(t *testing.T) {
	f := startForge(t)
	f.checkout()
	f.outsider("commit a a; git push -q origin HEAD:work")
	asked := f.syncing("")
	want := f.actualHead()
	f.outsider("commit later later; git push -q origin HEAD:work")
	f.tree = *f.succeed(asked).Files
	equal(t, "state", f.step("git status -s; git rev-parse HEAD origin/work"), want+"\n"+want)
}

func TestGitSyncUsesNoCurrentTime(t *testing.T) {
	const dated = "export GIT_AUTHOR_DATE='1000000000 +0000' GIT_COMMITTER_DATE='1000000000 +0000'; "
	for name, move := range map[string]string{"merge": "", "replay": "git reset -q --hard HEAD~; "} {
		t.Run(name, func(t *testing.T) {
			f := startForge(t)
			f.outsider("git push -q origin HEAD:work")
			f.checkout()
			f.step(dated + "commit own own")
			f.outsider(dated + move + "commit theirs theirs; git push -qf origin HEAD:work")
			parallel := f.syncing("")
			f.follow()
			equal(t, "dates", f.step("git log -1 --format='%at %ct'"), "1000000000 1000000000")
			equal(t, "commit", f.succeed(parallel).Outputs[protocol.OutputCommit].Text, f.step("git rev-parse HEAD"))
		})
	}
}

func TestGitSyncConflicts(t *testing.T) {
	const state = "git rev-parse HEAD origin/work; git status -s; git diff HEAD"
	for name, c := range map[string]struct{ step, move, path, look, run, remote string }{
		"committed":        {"edit 1 run; edit 9 kept; git commit -qam run", "edit 1 remote; edit 20 too", "lines", "grep '[a-z]' lines | xargs", "run kept too", "remote kept too"},
		"replayed":         {"edit 1 run; git commit -qam run", "git reset -q --hard HEAD~; edit 1 remote", "lines", "head -n1 lines", "run", "remote"},
		"staged":           {"edit 1 run; git add lines", "edit 1 remote", "lines", "git show :lines | grep '[a-z]'", "run", "remote"},
		"unstaged":         {"edit 1 run", "edit 1 remote", "lines", "head -n1 lines", "run", "remote"},
		"untracked":        {"echo run > 'a b'", "echo remote > 'a b'", "a b", "cat 'a b'", "run", "remote"},
		"ignored":          {"echo x >> .git/info/exclude; echo run > x", "echo remote > x", "x", "cat x", "run", "remote"},
		"deleted remotely": {"commit first run", "rm first", "first", "cat first 2>/dev/null || echo gone", "run", "gone"},
		"file and folder":  {"echo run > x", "mkdir x; echo remote > x/y", "x", "grep -rh . x*", "run", "remote"},
		"folder and file":  {"mkdir x; commit x/y run", "echo remote > x", "x", "grep -rh . x*", "run", "remote"},
	} {
		t.Run(name, func(t *testing.T) {
			f := startForge(t)
			f.outsider("git push -q origin HEAD:work")
			f.checkout()
			before := f.step(c.step + "; " + state)
			f.outsider(c.move + "; git add -A; git commit -qm remote; git push -qf origin HEAD:work")
			f.tree = *f.fails(f.syncing(""), protocol.ExitConflict, "conflict with the remote's in "+c.path+"\n").Files
			equal(t, "state after the conflict", f.step(state), before)

			for want, assignment := range map[string]protocol.Assignment{c.run: f.syncing(protocol.PreferRun), c.remote: f.syncing(protocol.PreferRemote)} {
				f.tree = *f.succeed(assignment).Files
				equal(t, "result", f.step("git merge-base --is-ancestor origin/work HEAD; "+c.look), want)
			}
		})
	}
}

func TestGitSyncRefuses(t *testing.T) {
	f := startForge(t)
	f.checkout()
	f.outsider("commit a a; git push -q origin HEAD:work")
	f.fails(f.syncing("both"), 1, `neither "run" nor "remote"`)
	f.known = "--all"
	f.fails(f.syncing(""), 1, "neither a commit's full id")
	f.known = protocol.NoBranch
	f.step("git switch -qc side; commit b b; git switch -q work; git merge -q --no-ff --no-commit side")
	f.fails(f.syncing(""), 1, "unfinished")
	f.step("git merge --abort")
	f.remote.Close()
	f.fails(f.syncing(""), 1, "unable to access")
}

func TestGitSubmodules(t *testing.T) {
	const publish = "; git add -A; git commit -qm lib; git push -q origin HEAD:work"
	f := startForge(t)
	f.outsider(`
		git init -q --bare -b main ../lib.git; git init -q -b main lib; (cd lib; commit version one; git push -q "$OUTSIDE/lib.git" main)
		git submodule -q add ../lib.git lib` + publish)
	f.checkout()
	f.outsider(`(cd lib; commit other other; git push -q "$OUTSIDE/lib.git" main)` + publish)
	f.follow()
	equal(t, "without submodules", f.step("git status -s; ls lib"), "")
	f.spec.Submodules, f.spec.Depth = true, 1
	f.checkout()
	equal(t, "after the checkout", f.step("cat lib/version"), "one")

	f.outsider(`(cd lib; commit version two; git push -q "$OUTSIDE/lib.git" main)` + publish)
	f.follow()
	equal(t, "after a sync", f.step("git status -s; cat lib/version"), "two")

	f.step("cd lib; git config user.name Step; git config user.email step@example.com; commit version own")
	f.outsider("echo a > a" + publish)
	f.follow()
	equal(t, "after the run moved it", f.step("git status -s; cat lib/version"), " M lib\nown")
}
