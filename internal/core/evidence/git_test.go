//go:build linux || darwin

package evidence_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// folder is a workspace in which scripts run one after the other.
type folder struct {
	t     *testing.T
	dir   string
	store *content.Memory
	saver *workspace.Workspace
}

func newFolder(t *testing.T) folder {
	dir, store := t.TempDir(), &content.Memory{}
	return folder{t: t, dir: dir, store: store, saver: workspace.New(dir, store)}
}

// run returns what a script prints and the tree that it leaves.
func (f folder) run(script string, args ...string) (string, content.Ref) {
	f.t.Helper()
	shell := exec.CommandContext(f.t.Context(), "sh", append([]string{"-exc", script, "sh"}, args...)...)
	var trace strings.Builder
	shell.Dir, shell.Stderr = f.dir, &trace
	shell.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file", "GIT_CEILING_DIRECTORIES=" + f.dir + "/..",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com",
	}
	output, err := shell.Output()
	NewWithT(f.t).Expect(err).NotTo(HaveOccurred(), "%s", &trace)
	return string(output), must(f.saver.Save(f.t.Context(), workspace.Options{}))
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	g, f := NewWithT(t), newFolder(t)
	f.run(`git init -q; mkdir -p .git/info a/build/x build/sub build.d logs/old doc/x/y
		touch a/build/x/f build/f build/sub/tracked build/sub/g build.d/f a/logs logs/keep logs/old/f doc/x/y/z.md doc/z.md \
			x.o tracked.o a/y.o a/keep.o '{a,b}' b '#c' 'd ' top a/top 1 '[open'
		ln -s a link; git add build/sub/tracked tracked.o`)
	// Each case is the top .gitignore, that of a, and the repository's own list.
	for _, c := range [][3]string{
		{"*.o|!keep.o"}, {"build/|!build/f"}, {"/build|/top"}, {"logs/|link/"}, {"logs/**|!logs/keep"}, {"doc/**/*.md"},
		{"**/x"}, {"a/*"}, {"{a,b}|#c"}, {`\#c|d\ |b  `}, {"[!x].o|?op"}, {"*|!*/|!*.md"}, {"*"}, {"./top|[open|/|!"},
		{"\ufefftop\r|b\r"}, {"[[:digit:]]|[![:alpha:].]?*"}, {"[[:punct:]]*"}, {"*|![[:lower:]]"},
		{"*.o", "!keep.o|/top|build/x"}, {"a/", "!*"}, {"!x.o", "!y.o", "*.o|/top"}, {"", "*"},
	} {
		listed, ref := f.run(`printf %s "$1" | tr '|' '\n' > .gitignore; printf %s "$2" | tr '|' '\n' > a/.gitignore
			printf %s "$3" | tr '|' '\n' > .git/info/exclude; git ls-files -coz --exclude-standard`, c[:]...)
		want := strings.Split(strings.TrimSuffix(listed, "\x00"), "\x00")
		g.Expect(changes(t, f.store, content.Ref{}, ref)).To(ConsistOf(want), "%q", c)
		g.Expect(changes(t, f.store, ref, content.Ref{})).To(ConsistOf(want), "%q", c)
	}
}

func TestChanges(t *testing.T) {
	const (
		fill   = "; mkdir out; printf 'out/\n*.o\n' > .gitignore; touch f out/kept out/junk; git add -f .gitignore f out/kept; git commit -m base"
		repo   = "git init" + fill
		write  = "echo new | tee out/kept out/junk x.o"
		module = "git init; mkdir .lib; (cd .lib; " + repo + "); printf 'lib\nf\n' > .gitignore; git submodule add -f ./.lib lib"
	)
	for name, c := range map[string]struct{ before, edit, want string }{
		"times and folders":    {"mkdir d e; touch f", "touch -t 200001010000 f d; chmod 700 d; rmdir e; mkdir new", ""},
		"content and mode":     {"touch f g h; ln -s f l", "echo > f; chmod +x g; rm h l; ln -s g l", "f g h l"},
		"kinds":                {"mkdir d; touch d/x f g", "rm -r d f g; touch d; mkdir f; touch f/x; ln -s d g", "d d/x f f/x g"},
		"git's own files":      {repo + "; git init sub", "git commit --allow-empty -m a; touch sub/.git/x .gitx", ".gitx"},
		"tracked":              {repo, write, "out/kept"},
		"index version 4":      {repo + "; git update-index --index-version 4", write, "out/kept"},
		"SHA-256":              {"git init --object-format=sha256" + fill, write, "out/kept"},
		"split index":          {repo + "; git update-index --split-index", write, "out/junk out/kept x.o"},
		"no longer tracked":    {repo, "git rm --cached out/kept; " + write, "out/kept"},
		"newly tracked":        {repo, write + "; git add -f x.o", "out/kept x.o"},
		"a new rule":           {repo, "echo g >> .git/info/exclude; mkdir d; echo '*' > d/.gitignore; touch g d/h", "d/.gitignore d/h g"},
		"a dropped rule":       {repo, "rm .gitignore; touch x.o", ".gitignore x.o"},
		"no repository":        {"echo '*.o' > .gitignore", "touch x.o y", "y"},
		"a linked ignore file": {"echo '*.o' > rules; ln -s rules .gitignore", "touch x.o", "x.o"},
		"a huge ignore file":   {"yes '*.o' | head -n 300000 > .gitignore", "touch x.o", "x.o"},
		"ignored file, folder": {"printf 'x\n!x/\n' > .gitignore; touch x", "rm x; mkdir x; touch x/y", "x/y"},
		"in a folder":          {"mkdir r; echo f > .gitignore; cd r; " + repo, "cd r; echo > f; " + write, "r/f r/out/kept"},
		"in an ignored folder": {"mkdir r; echo r > .gitignore; cd r; " + repo, "cd r; " + write, ""},
		"submodule":            {module, "cd lib; echo > f; " + write, "lib/f lib/out/kept"},
		"repository elsewhere": {"echo 'gitdir: /elsewhere' > .git; echo '*.o' > .gitignore", "touch x.o", "x.o"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			_, before := f.run(c.before)
			_, after := f.run(c.edit)
			NewWithT(t).Expect(changes(t, f.store, before, after)).To(Equal(strings.Fields(c.want)))
			NewWithT(t).Expect(changes(t, f.store, after, before)).To(Equal(strings.Fields(c.want)))
		})
	}
}
