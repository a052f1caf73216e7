package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
)

var guarded = []string{protocol.GuardGitVariable + "=true"}

// plantShell gives scripts `plant FILE`, which makes a program that leaves a trace, and has one ready at $PLANTED.
const plantShell = `
	plant() { printf '#!/bin/sh\ntouch "$OUTSIDE/trace"\n' > "$1"; chmod +x "$1"; }
	PLANTED=$PWD/.git/planted; plant "$PLANTED"
	nested() { git init -q "$1"; (cd "$1"; git config user.name a; git config user.email a@example.com; commit a a); git add "$1" 2> /dev/null; }
`

// traced reports whether a planted program has run since the last call.
func (f *forge) traced() bool { return os.Remove(filepath.Join(f.outside, "trace")) == nil }

func (f *forge) effect(script string) protocol.Assignment {
	return protocol.Assignment{Script: gitShell + script, Git: &f.spec, Files: f.tree, Env: guarded}
}

func TestAnEffectObeysNothingThatWasPlantedInGit(t *testing.T) {
	f := startForge(t, asStranger)
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { f.write("trace", "") }))
	defer other.Close()
	f.checkout()
	clean := f.tree
	const publish = "git status -s; echo more >> lines; git diff; git commit -qam more; git push -qf origin HEAD"
	for name, c := range map[string]struct{ plant, effect string }{
		"a hook":             {"plant .git/hooks/pre-push", publish},
		"a locked hook":      {"plant .git/hooks/pre-push; chmod 500 .git/hooks", publish},
		"linked hooks":       {"mkdir h; plant h/pre-push; rm -r .git/hooks; ln -s ../h .git/hooks", publish},
		"core.hooksPath":     {"mkdir h; plant h/pre-commit; git config core.hooksPath h", publish},
		"fsmonitor":          {"git config core.fsmonitor $PLANTED", publish},
		"a filter":           {"git config filter.x.clean $PLANTED; echo '* filter=x' > .git/info/attributes", publish},
		"a diff driver":      {"git config diff.external $PLANTED", publish},
		"a signer":           {"git config gpg.program $PLANTED; git config commit.gpgSign true", publish},
		"an include":         {`git config -f more core.fsmonitor $PLANTED; git config includeIf.onbranch:work.path ../more`, publish},
		"worktree settings":  {"git config extensions.worktreeConfig true; git config --worktree core.fsmonitor $PLANTED", publish},
		"odd syntax":         {`echo "[core] fsmonitor = $PLANTED" >> .git/config`, publish},
		"a changed origin":   {"git remote set-url origin $OTHER", publish},
		"pushurl":            {"git config remote.origin.pushurl $OTHER", publish},
		"insteadOf":          {"git config url.$OTHER.pushInsteadOf $(git remote get-url origin)", publish},
		"a proxy":            {"git config http.proxy $OTHER", publish},
		"sshCommand":         {"git config core.sshCommand $PLANTED; git remote set-url origin ssh://127.0.0.1:1/app", publish},
		"another remote":     {"git remote add x $OTHER; git config branch.work.remote x", "! git push -qf"},
		"a remote for a URL": {"git config remote.$(git remote get-url origin).url $OTHER", "commit b b; git push -qf $URL HEAD"},
		"a nested clone":     {"nested lib; git -C lib config core.fsmonitor $PLANTED; chmod 500 lib", publish},
		"a submodule":        {"nested lib; git rm -qf --cached lib; git submodule -q add ./lib lib; git submodule -q absorbgitdirs; git -C lib config core.fsmonitor $PLANTED", publish},

		"an alias":            {`git config alias.ship "!$PLANTED"`, "! git ship"},
		"a credential helper": {"git config credential.helper $PLANTED", "echo url=$OTHER | git credential reject"},
		"a merge driver": {
			"git config merge.x.driver $PLANTED; echo '* merge=x' > .git/info/attributes; git switch -qc side; commit first a; git switch -q work; commit first b",
			"! git merge --no-edit side",
		},
		"an old-style remote":   {`mkdir .git/remotes; echo "URL: $OTHER" > .git/remotes/x`, "! git push x HEAD"},
		"a clone's remote":      {"nested lib; git -C lib remote add origin $OTHER", "! git -C lib push origin HEAD"},
		"a bare repository":     {"git init -q --bare x; plant x/hooks/pre-receive", "! git push x HEAD"},
		"a .git that is a file": {"plant .git/hooks/pre-push; mv .git x; echo 'gitdir: x' > .git", "! git push -f origin HEAD"},
		"a common folder":       {"cp -r .git x; plant x/hooks/pre-push; echo ../x > .git/commondir", publish},
		"a rebase's commands":   {`GIT_SEQUENCE_EDITOR="printf 'break\nexec $PLANTED\n' >" git rebase -qi HEAD~`, "git rebase --continue || :"},
	} {
		variables := "OTHER=" + other.URL + "/app.git URL=" + f.spec.URL + "\n"
		f.tree = clean
		f.step(variables + plantShell + c.plant)
		f.traced()

		effect := f.effect(variables + c.effect)
		report := f.run(effect)
		if f.traced() || report.ExitCode != 0 {
			t.Errorf("%s was obeyed, or broke the effect: %s\n%s", name, report.Message, report.LogTail)
		}
		effect.Env = nil
		if report = f.run(effect); !f.traced() {
			t.Errorf("%s does nothing even without the guard:\n%s", name, report.LogTail)
		}
	}
}

func TestLaterStepsGetTheirGitSettingsBack(t *testing.T) {
	const state = "cat .git/config .git/hooks/pre-push; ls -l .git/hooks/pre-push | cut -c-10; readlink .git/link"
	f := startForge(t)
	f.spec.Branch = `a/"é;#'c`
	f.checkout()
	equal(t, "log of a plain effect", f.succeed(f.effect("git push -q")).LogTail, "")
	before := f.step(plantShell + `plant .git/hooks/pre-push; ln -s planted .git/link; git config alias.st 'status "-s"'; git config user.name 'A \ "B" C'; ` + state)

	report := f.succeed(f.effect("commit a a; git push -q; git log -1 --format=%an"))
	equal(t, "log", report.LogTail, "[reprise: disabled for git in this step: .git/link, .git/hooks/pre-push, alias.st in .git/config]\n"+`A \ "B" C`+"\n")
	f.tree = *report.Files
	equal(t, "state", f.step(state), before)

	f.tree = *f.succeed(f.effect("git config user.name C; git remote add fork https://git.example/fork")).Files
	equal(t, "settings of both", f.step("git config alias.st; git config --get-all user.name; git remote"), "status \"-s\"\nC\nfork\norigin")
}

func TestASaveDuringAnEffectKeepsTheGitSettings(t *testing.T) {
	const state = "cat .git/config .git/hooks/pre-push; readlink .git/link"
	f := startForge(t)
	f.checkout()
	before := f.step(plantShell + "plant .git/hooks/pre-push; ln -s planted .git/link; git config alias.st status; " + state)

	f.tree = *f.run(f.effect("reprise save; exit 1")).SavePoint
	equal(t, "state", f.step(state), before)

	f.tree = *f.run(f.effect("rm -r .git/hooks; git remote add fork https://git.example/fork; reprise save; exit 1")).SavePoint
	equal(t, "settings of both", f.step("git config alias.st; git remote; [ ! -e .git/hooks ]"), "status\nfork\norigin")
}

func TestAnEffectCanUseWorktreesAndItsOwnClone(t *testing.T) {
	f := startForge(t)
	f.checkout()
	f.step("git worktree add -q -b pages pages; git clone -q $OUTSIDE/app.git copy")
	f.succeed(f.effect("cd pages; commit a a; git push -q origin HEAD"))

	withoutGit := f.effect("git -C copy push -q origin HEAD:refs/heads/copied")
	withoutGit.Git = nil
	f.succeed(withoutGit)
	equal(t, "branches", f.outsider("git -C ../app.git branch --format='%(refname:short)' | xargs"), "copied main pages")
}

func TestASyncAndAReadingRunNothingThatWasPlantedInGit(t *testing.T) {
	f := startForge(t)
	f.outsider("git push -q origin HEAD:work")
	f.checkout()
	f.step(plantShell + `
		git config filter.x.smudge $PLANTED; git config filter.x.clean $PLANTED; echo '* filter=x' > .git/info/attributes
		git config remote.x.url ssh://127.0.0.1:1/app; git config remote.x.promisor true
		git config core.sshCommand 'touch "$OUTSIDE/trace"; false'`)
	f.outsider("commit a theirs; git push -q origin HEAD:work")
	f.succeed(f.head())
	equal(t, "a reading ran it", f.traced(), false)
	f.follow()
	equal(t, "a sync ran it", f.traced(), false)
	equal(t, "the new file", f.step("cat a"), "theirs")
}
