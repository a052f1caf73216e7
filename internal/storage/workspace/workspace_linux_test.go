package workspace_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// sample makes one of everything that a tree keeps.
const sample = `
	mkdir -p src/deep empty readonly locked
	echo one > src/a; echo two > src/deep/b; : > src.txt; seq 400000 > large
	echo odd > "$(printf 'odd\377\n name')"
	echo r > readonly/f; echo l > locked/f; echo s > secret; echo x > tool
	ln src/a src/hard; ln src/a z-hard; ln -s src/a link; ln -s /nowhere dangling
	touch -h -d '2001-02-03 04:05:06.789' link src/deep/b src/deep; touch -d 1960-01-01 src.txt
	chmod 4755 tool; chmod 2775 src; chmod 555 readonly; chmod 0 secret locked`

// must unwraps a step of a test's set-up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type fixture struct {
	*WithT
	*workspace.Workspace
	t     *testing.T
	dir   string
	store *treetest.Meter
}

func newFixture(t *testing.T) *fixture { return newFixtureOn(t, &treetest.Meter{}) }

func newFixtureOn(t *testing.T, store *treetest.Meter) *fixture {
	parent := t.TempDir()
	f := &fixture{WithT: NewWithT(t), t: t, dir: filepath.Join(parent, "workspace"), store: store}
	f.Workspace = workspace.New(f.dir, store)
	t.Cleanup(func() { f.Expect(workspace.Empty(parent)).To(Succeed()) })
	f.restore(content.Ref{})
	return f
}

func (f *fixture) run(script string) string {
	f.t.Helper()
	shell := exec.CommandContext(f.t.Context(), "sh", "-ec", script)
	shell.Dir = f.dir
	output, err := shell.CombinedOutput()
	f.Expect(err).NotTo(HaveOccurred(), "%s", output)
	return string(output)
}

func (f *fixture) save(exclude ...string) content.Ref {
	return must(f.Save(f.t.Context(), workspace.Options{Exclude: exclude}))
}

func (f *fixture) restore(ref content.Ref) {
	f.t.Helper()
	f.Expect(f.Restore(f.t.Context(), ref)).To(Succeed())
}

// describe lists all that a step could see. It unlocks the sample on the way, and locks it again.
func (f *fixture) describe() string {
	return f.run(`
		stat -c '%a %u %g' .; locked=$(find . -maxdepth 1 -perm 0); echo "$locked" | sort; chmod 500 $locked 2>/dev/null || :
		find . -mindepth 1 \( -type d -printf '%p %m %U %G %T@\n' -o -printf '%p %y %m %U %G %T@ %n %l\n' \) | LC_ALL=C sort
		find . -type f -exec cksum {} + | LC_ALL=C sort; chmod 0 $locked 2>/dev/null || :`)
}

func (f *fixture) files(ref content.Ref) map[string]string {
	return must(treetest.Files(f.t.Context(), f.store, ref))
}

func (f *fixture) elsewhere(ref content.Ref) *fixture {
	other := newFixtureOn(f.t, f.store)
	other.restore(ref)
	return other
}

func TestARestoreEqualsWhatWasSaved(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.save()).To(BeZero())
	f.run(sample)
	want := f.describe()
	ref := f.save()
	f.Expect(f.describe()).To(Equal(want), "saving must leave no trace")
	other := f.elsewhere(ref)
	f.Expect(other.describe()).To(Equal(want))

	f.store.Reset()
	f.Expect(f.save()).To(Equal(ref))
	f.Expect(other.save()).To(Equal(ref))
	f.Expect(f.store.Puts.Load()).To(BeZero())
}

var mischief = map[string]string{
	"nothing":                 ":",
	"same size and time":      "cp -p src/deep/b ../b; echo owt > src/deep/b; touch -r ../b src/deep/b",
	"swapped folders":         "cp -a src/deep twin; echo owt > twin/b; touch -r src/deep/b twin/b; rm -r src/deep; mv twin src/deep",
	"locked debris":           "mkdir -p x/y; touch x/y/z; chmod 0 x/y x",
	"modes":                   "chmod 0 large empty; chmod 700 readonly tool; chmod 500 .",
	"kinds":                   "rm -r src large link; echo f > src; mkdir large link; touch large/f",
	"folder to outward link":  "rm -r src; ln -s ../outside src",
	"file to outward link":    "rm large; ln -s ../outside/f large",
	"hard link to outside":    "ln large ../outside/linked",
	"hard link broken":        "cp -p src/a copy; mv copy src/hard",
	"first hard link removed": "rm src/a",
	"link redirected":         "ln -s src/b new; touch -h -r link new; mv -T new link",
	"folder's time":           "touch src/deep",
	"hard link added":         "ln large a-large",
	"written through a link":  "echo more >> z-hard",
	"emptied":                 "chmod -R u+rwx .; rm -r ./*",
}

func TestAUsedFolderEndsLikeANewOne(t *testing.T) {
	for name, script := range mischief {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.run("mkdir ../outside; echo safe > ../outside/f;" + sample)
			before := f.save()
			want := f.describe()
			f.run(script)
			f.restore(before)
			f.Expect(f.describe()).To(Equal(want), "back without a save")

			f.run("rm -f ../outside/linked;" + script)
			after := f.save()
			f.restore(after)
			f.Expect(f.describe()).To(Equal(f.elsewhere(after).describe()), "handed over")
			f.restore(before)
			f.Expect(f.describe()).To(Equal(want), "back after a save")
			f.Expect(f.run("cat ../outside/f")).To(Equal("safe\n"))
		})
	}
}

func TestAPrefetchedFolderEndsLikeANewOne(t *testing.T) {
	for name, script := range mischief {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.run("mkdir ../outside; echo safe > ../outside/f;" + sample)
			before := f.save()
			f.run(script)
			after := f.save()
			for _, refs := range [][2]content.Ref{{before, after}, {after, before}} {
				next := newFixtureOn(t, f.store)
				next.Prefetch(t.Context(), refs[0])
				next.restore(refs[1])
				f.Expect(next.save()).To(Equal(refs[1]))
				f.Expect(next.describe()).To(Equal(f.elsewhere(refs[1]).describe()))
				next.run("chmod u+rwx .; rm -rf empty; mkdir empty; touch empty/new")
				f.Expect(f.elsewhere(next.save()).describe()).To(Equal(next.describe()), "a later change")
			}
		})
	}
}

// unreachable fails the reads that follow the first few.
type unreachable struct {
	*treetest.Meter
	after int64
}

func (s *unreachable) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	if s.Reads.Load() >= s.after {
		return nil, context.Canceled
	}
	return s.Meter.ReadRange(ctx, blob, offset, length)
}

func TestWhatAPrefetchFetchedBeforeItWasCutShortIsKept(t *testing.T) {
	f := newFixture(t)
	f.run("for i in 1 2 3 4 5 6 7 8 9; do mkdir $i; head -c 4500000 /dev/urandom > $i/file; done")
	ref := f.save()
	f.store.Reset()
	f.elsewhere(ref)
	all := f.store.Reads.Load()

	next, store := newFixtureOn(t, f.store), &unreachable{Meter: f.store, after: all - 2}
	next.Workspace = workspace.New(next.dir, store)
	f.store.Reset()
	next.Prefetch(t.Context(), ref)
	f.store.Reset()
	store.after = all
	next.restore(ref)
	f.Expect(f.store.Reads.Load()).To(BeNumerically("<", all-2))
	f.Expect(next.describe()).To(Equal(f.describe()))
}

func TestChangesToSettledFilesAreUndone(t *testing.T) {
	for name, script := range mischief {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.run("mkdir ../outside;" + sample)
			want := f.describe()
			f.run("touch ../outside/f")
			f.waitUntilSettled("../outside/f")
			ref := f.save()
			f.run(script)
			f.restore(ref)
			f.Expect(f.describe()).To(Equal(want))
		})
	}
}

func TestAHandOverReadsLittleOfALargeTree(t *testing.T) {
	f := newFixture(t)
	f.run("seq 5000 | xargs touch; touch last")
	f.waitUntilSettled("last")
	ref := f.save()
	f.store.Reset()
	f.restore(ref)
	f.run("head -c 40000 /dev/urandom > new")
	f.restore(f.save())
	f.Expect(f.store.Reads.Load()).To(BeNumerically("<", 10))
}

func TestALargeFileThatWasJustWrittenIsSeenToChangeAgain(t *testing.T) {
	f := newFixture(t)
	f.run("truncate -s 32M large; echo 1 | dd of=large conv=notrunc")
	ref := f.save()
	f.run("cp -p large ../first; echo 2 | dd of=large conv=notrunc; touch -r ../first large")
	f.Expect(f.save()).NotTo(Equal(ref))
	f.restore(ref)
	f.run("cmp large ../first")
}

func TestALaterSaveSeesEveryChange(t *testing.T) {
	for name, script := range mischief {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.run("mkdir ../outside;" + sample)
			f.save()
			f.run(script + "; chmod 777 .; rm -f ../outside/linked")
			other := f.elsewhere(f.save())
			const unlock = "chmod -R u+rx x 2>/dev/null || :"
			f.run(unlock)
			other.run(unlock)
			f.Expect(other.describe()).To(Equal(f.describe()))
		})
	}
}

func TestRewritesInOneTickAreSeen(t *testing.T) {
	f := newFixture(t)
	for i := range 200 {
		text := fmt.Sprintf("%03d", i)
		f.Expect(os.WriteFile(filepath.Join(f.dir, "f"), []byte(text), 0o600)).To(Succeed())
		f.Expect(f.files(f.save())).To(HaveKeyWithValue("f", text))
	}
}

func TestWritesThroughAMappingAreSeen(t *testing.T) {
	f := newFixture(t)
	f.run("printf 0 > f")
	file := must(os.OpenFile(filepath.Join(f.dir, "f"), os.O_RDWR, 0))
	mapped := must(unix.Mmap(int(file.Fd()), 0, 1, unix.PROT_WRITE, unix.MAP_SHARED))
	f.Expect(file.Close()).To(Succeed())
	mapped[0] = '1'
	f.waitUntilSettled("f")
	f.save()
	mapped[0] = '2'
	f.Expect(unix.Munmap(mapped)).To(Succeed())
	f.Expect(f.files(f.save())).To(HaveKeyWithValue("f", "2"))
}

// waitUntilSettled returns once the change time of a file is old enough to be trusted.
func (f *fixture) waitUntilSettled(name string) {
	var stat unix.Stat_t
	f.Expect(unix.Stat(filepath.Join(f.dir, name), &stat)).To(Succeed())
	f.Eventually(time.Now).Should(BeTemporally(">", time.Unix(stat.Ctim.Unix()).Add(50*time.Millisecond)))
}

func TestAHandOverMovesOnlyWhatChanged(t *testing.T) {
	f := newFixture(t)
	f.run("mkdir d; head -c 3000000 /dev/urandom > d/large; echo 1 > small; ln d/large linked")
	f.restore(f.save())
	f.Expect(f.store.Written.Load()).To(BeNumerically("<", 3100000))
	f.store.Reset()
	f.run("echo 2 > small; mv d moved")
	const identify = "stat -c '%i %z' small moved/large linked"
	want := f.run(identify)
	f.restore(f.save())
	f.Expect(f.store.Puts.Load()).To(BeEquivalentTo(1))
	f.Expect(f.store.Written.Load()).To(BeNumerically("<", 2000))
	f.Expect(f.run(identify)).To(Equal(want))
}

func TestWhatIsNotSavedDoesNotSurvive(t *testing.T) {
	f := newFixture(t)
	f.run("mkdir cache d; touch cache/x kept marked; mkfifo pipe; ln kept cache/linked")
	for _, name := range []string{"marked", "d"} {
		if err := unix.Setxattr(filepath.Join(f.dir, name), "user.mark", []byte("1"), 0); !errors.Is(err, unix.ENOTSUP) {
			f.Expect(err).NotTo(HaveOccurred())
		}
	}
	f.waitUntilSettled("marked")
	f.save("cache/")
	f.restore(f.save("cache/"))
	f.Expect(f.run("ls; stat -c %h kept")).To(Equal("d\nkept\nmarked\n1\n"))
	for _, name := range []string{"marked", "d"} {
		_, err := unix.Getxattr(filepath.Join(f.dir, name), "user.mark", nil)
		f.Expect(err).To(HaveOccurred())
	}
}

func TestTheFolderItselfIsMended(t *testing.T) {
	f := newFixture(t)
	f.run("echo 1 > f; mkdir ../outside; touch ../outside/safe")
	ref, want := f.save(), f.describe()
	for _, script := range []string{"chmod 0 .", "rm -r ../workspace", "cd ..; rm -r workspace; ln -s outside workspace"} {
		f.run(script)
		f.restore(ref)
		f.Expect(f.describe()).To(Equal(want))
	}
	f.Expect(f.run("ls ../outside")).To(Equal("safe\n"))
}

func TestMountsAreLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.run("mkdir -p ../volume 'in side/mount'; echo theirs > ../volume/f; echo hidden > 'in side/mount/ours'")
	ref, point := f.save(), filepath.Join(f.dir, "in side/mount")
	if err := unix.Mount(filepath.Join(f.dir, "../volume"), point, "", unix.MS_BIND, ""); err != nil {
		t.Skipf("cannot mount here: %v", err)
	}
	defer func() { f.Expect(unix.Unmount(point, 0)).To(Succeed()) }()
	f.restore(ref)
	f.run("echo 1 > new")
	f.Expect(f.files(f.save())).To(Equal(map[string]string{"new": "1\n", "in side/mount/ours": "hidden\n"}))
	f.restore(content.Ref{})
	f.Expect(workspace.Empty(f.dir)).To(Succeed())
	f.Expect(f.run("ls ../volume 'in side/mount' | xargs")).To(Equal("../volume: f in side/mount: f\n"))
}

func TestTheSizeLimitStopsASaveEarly(t *testing.T) {
	f := newFixture(t)
	f.run("head -c 9000000 /dev/urandom > a; truncate -s 1T z")
	_, err := f.Save(t.Context(), workspace.Options{SizeLimit: 1 << 30})
	f.Expect(err).To(And(MatchError(workspace.ErrTooLarge), MatchError(ContainSubstring("1Gi"))))
	f.Expect(f.store.Puts.Load()).To(BeZero())
	f.Expect(f.Save(t.Context(), workspace.Options{SizeLimit: 9000000, Exclude: []string{"z"}})).NotTo(BeZero())
}

type failing struct {
	content.Store
	err error
}

func (s *failing) Put(ctx context.Context, data []byte) (content.Ref, error) {
	if s.err != nil {
		return content.Ref{}, s.err
	}
	return s.Store.Put(ctx, data)
}

func TestFailuresCanBeRetried(t *testing.T) {
	f := newFixture(t)
	store := &failing{Store: f.store, err: errors.New("the store is down")}
	f.Workspace = workspace.New(f.dir, store)
	f.run("head -c 30000000 /dev/urandom > large; echo 1 > small")
	f.Expect(f.Save(t.Context(), workspace.Options{})).Error().To(MatchError(store.err))
	store.err = nil
	f.Expect(f.Restore(t.Context(), content.RefOf([]byte("lost")))).To(MatchError(content.ErrMissing))
	f.Expect(f.elsewhere(f.save()).describe()).To(Equal(f.describe()))
}

func TestSavingWhileFilesChange(t *testing.T) {
	f := newFixture(t)
	shell := exec.CommandContext(t.Context(), "sh", "-ec", `for i in $(seq 60); do
		mkdir -p d/e; seq $i > d/e/f; ln d/e/f h; ln -s d l; rm -r d l h; mkfifo d; rm d; seq $i > d; rm d; done; echo end > f`)
	shell.Dir = f.dir
	ended := make(chan error, 1)
	go func() { ended <- shell.Run() }()
	for len(ended) == 0 {
		f.files(f.save())
	}
	f.Expect(<-ended).To(Succeed())
	f.Expect(f.files(f.save())).To(Equal(map[string]string{"f": "end\n"}))
}

func TestExclusionsAgreeWithGit(t *testing.T) {
	f := newFixture(t)
	f.run(`mkdir -p a/build/x build logs/old doc/x/y; touch a/build/x/f build/f a/logs logs/keep logs/old/f doc/x/y/z.md doc/z.md \
		x.o a/y.o a/keep.o '{a,b}' b '#c' 'd ' top a/top; git init -q --bare ../git`)
	for _, patterns := range []string{
		"*.o|!keep.o", "build/|!build/f", "/build|/top", "logs/", "logs/**|!logs/keep", "doc/**/*.md", "**/x", "a/*", "{a,b}", "#c", `\#c|d\ |b  `, "[!x].o|?op", "*|!*/|!*.md",
	} {
		f.Expect(os.WriteFile(filepath.Join(f.dir, "../ignore"), []byte(strings.ReplaceAll(patterns, "|", "\n")), 0o600)).To(Succeed())
		want := strings.Split(strings.TrimSuffix(f.run("git --git-dir ../git --work-tree . ls-files -oz -X ../ignore"), "\x00"), "\x00")
		f.Expect(slices.Sorted(maps.Keys(f.files(f.save(strings.Split(patterns, "|")...))))).To(Equal(want), patterns)
	}
	f.Expect(f.Save(t.Context(), workspace.Options{Exclude: []string{"fine", "[open"}})).Error().To(MatchError(ContainSubstring("[open")))
}

func TestExtract(t *testing.T) {
	f, to := newFixture(t), newFixture(t)
	f.run(sample + "; chmod -s tool src")
	ref := f.save()
	extract := func(prefix string) error { return workspace.Extract(t.Context(), f.store, ref, prefix, to.dir) }
	for range 2 {
		f.Expect(extract("")).To(Succeed())
		f.Expect(to.describe()).To(Equal(f.describe()))
	}
	f.Expect(workspace.Empty(to.dir)).To(Succeed())
	to.run("echo mine > mine; echo safe > ../safe; ln -s ../safe a")
	f.Expect(errors.Join(extract("./src/"), extract("z-hard"))).To(Succeed())
	f.Expect(to.run("cat mine ../safe a hard deep/b z-hard | xargs")).To(Equal("mine safe one one two one\n"))
	f.Expect(extract("absent")).To(MatchError(fs.ErrNotExist))
	to.run("mkdir ../outside; ln -s ../outside src")
	f.Expect(extract("")).To(MatchError(fs.ErrExist))
	f.Expect(to.run("ls ../outside")).To(BeEmpty())
}

// Modes stop nothing that root does, so root runs the tests again as another user.
func TestAsAnOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the other tests already do")
	}
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(errors.Join(os.Chmod(filepath.Dir(dir), 0o755), os.Chmod(dir, 0o777))).To(Succeed())
	program := filepath.Join(dir, "tests")
	g.Expect(os.WriteFile(program, must(os.ReadFile(must(os.Executable()))), 0o755)).To(Succeed())
	tests := exec.CommandContext(t.Context(), program)
	tests.Dir, tests.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + dir}
	tests.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	output, err := tests.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
}
