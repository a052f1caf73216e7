//go:build linux || darwin

package tree_test

import (
	"os"
	"os/exec"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// step runs a script on a tree, in a new folder, and returns the tree that it leaves.
func step(t *testing.T, store content.Store, from content.Ref, script string) content.Ref {
	t.Helper()
	g, dir := NewWithT(t), t.TempDir()
	w := workspace.New(dir, store)
	g.Expect(w.Restore(t.Context(), from)).To(Succeed())
	shell := exec.CommandContext(t.Context(), "sh", "-exc", script)
	shell.Dir = dir
	shell.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file", "GIT_CEILING_DIRECTORIES=" + dir + "/..",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com",
	}
	output, err := shell.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	return must(w.Save(t.Context(), workspace.Options{}))
}

func TestBranchesThatUseGit(t *testing.T) {
	const (
		fill      = "; mkdir dir; echo 0 | tee f g dir/long-name > dir/longer; git add .; git commit -m base; git tag -a v1 -m v1"
		plain     = "git init -b main" + fill
		refresh   = "touch f g; git status; git reset; git fetch . HEAD"
		commit    = "echo a > f; git commit -am a"
		committed = `test "$(git log -1 --format=%s)" = a; test -z "$(git status --porcelain)"; git fsck --strict; git show v1`
		stage     = "echo a > f; git add f"
		staged    = `test "$(git status --porcelain)" = "M  f"`
	)
	for name, c := range map[string]struct{ base, a, b, check, conflict string }{
		"both refresh":       {base: plain, a: refresh, b: refresh, check: `test -z "$(git status --porcelain)"`},
		"stage":              {base: plain, a: stage, b: refresh, check: staged},
		"stage in version 4": {base: plain + "; git update-index --index-version 4", a: stage, b: refresh, check: staged},
		"stage with SHA-256": {base: "git init --object-format=sha256" + fill, a: stage, b: refresh, check: staged},
		"commit":             {base: plain, a: commit, b: refresh, check: committed},
		"commit and gc":      {base: plain, a: commit, b: "git gc --prune=now", check: committed},
		"two branches":       {base: plain + "; git gc", a: commit + "; git gc", b: "git branch x/y; git gc", check: committed + "; git show x/y"},
		"a deleted tag":      {base: plain + "; git tag v2; git gc", a: "git tag -d v2", b: "git tag v3; git gc", check: `test "$(git tag | xargs)" = "v1 v3"`},
		"two stagings":       {base: plain, a: stage, b: "echo b > g; git add g", conflict: ".git/index"},
		"two moves":          {base: plain, a: "git commit --allow-empty -m a", b: "git commit --allow-empty -m b", conflict: ".git/refs/heads/main"},
		"one move is packed": {base: plain + "; git gc", a: "git commit --allow-empty -m a; git gc", b: "git commit --allow-empty -m b", conflict: ".git/refs/heads/main"},
		"removed":            {base: plain, a: "rm -rf .git", b: refresh + "; echo x | git hash-object -w --stdin", check: "test ! -e .git"},
		"removed but in use": {base: plain, a: "rm -rf .git", b: "git branch x", conflict: ".git"},
		"submodule": {
			base: "git init -b main; mkdir lib; cd lib; " + plain + "; cd ..; git submodule add ./lib logs/objects",
			a:    "cd logs/objects; " + stage, b: "cd logs/objects; " + refresh, check: "cd logs/objects; " + staged,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, store := NewWithT(t), &content.Memory{}
			base := step(t, store, content.Ref{}, c.base)
			a, b := step(t, store, base, c.a), step(t, store, base, c.b)
			for _, join := range []tree.Join{fork(base, a, b), fork(base, b, a)} {
				merged := must(tree.Merge(t.Context(), store, join))
				if c.conflict != "" {
					g.Expect(merged.Conflicts).To(Equal([]tree.Conflict{{Path: c.conflict, Writers: [2]string{"a", "b"}}}))
					continue
				}
				g.Expect(merged.Conflicts).To(BeEmpty())
				step(t, store, merged.Tree, c.check)
			}
		})
	}
}
