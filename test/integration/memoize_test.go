package integration

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var memoChanges = flag.Int("memo-changes", 4, "how many random changes the property test of memoize adds to one of each kind")

// startNamed applies a run whose steps know $SCRATCH.
func startNamed(name, spec string) *rig.Run {
	GinkgoHelper()
	space.Apply(rig.Manifest(name, withDefaults(spec)))
	return space.Run(name)
}

// memoStory returns what a run's history says of its look-ups, and of what it has not saved.
func memoStory(run *rig.Run) string {
	GinkgoHelper()
	var lines []string
	for _, event := range run.Events() {
		if event.MemoMissed != nil {
			lines = append(lines, event.MemoMissed.Cause)
		} else if event.MemoSaved != nil && event.MemoSaved.Withheld != "" {
			lines = append(lines, event.MemoSaved.Withheld)
		}
	}
	return strings.Join(lines, "\n")
}

// situation is all that a run gives a memoized step, and some that it does not. Each field has two values.
type situation map[string]bool

// Each part is a line of the script that makes the files, or is read by spec. The values are the parts that a miss names.
var (
	seenParts = map[string]string{
		"echo 2 > src/a": "files", "chmod +x src/a": "files", "echo new > src/new": "files", "rm src/b": "files", "mv src/c src/d": "files",
		"ln -sfn b src/link": "files", "chmod 700 src": "files", "mkdir src/empty": "files",
		"value": "with.VALUE", "variable": "env.MODE", "script": "run", "ConfigMap": "ConfigMap flags", "tag": "image", "version": "memoize.version",
	}
	unseenParts = []string{
		"echo 2 > notes", "chmod 600 notes", "echo x > src/skip.md", "rm -r docs", "echo 2 > .git/HEAD", "touch -d 2001-01-01 src/a", "ln -f src/a hard",
		"echo old > built", "reprise note hello", "timeout",
	}
)

func (s situation) pick(part string) int {
	if s[part] {
		return 2
	}
	return 1
}

// spec has the step twice. The one that is not memoized shows what running it gives.
func (s situation) spec(image string) string {
	script := []string{"mkdir src docs .git; for f in src/a src/b src/c notes docs/x .git/HEAD; do echo 1 > $f; done; ln -s a src/link"}
	for _, part := range slices.Sorted(maps.Keys(s)) {
		if s[part] && strings.Contains(part, " ") {
			script = append(script, part)
		}
	}
	step := fmt.Sprintf(`needs: [make], image: %s, files: [/src, "!*.md"], with: {VALUE: inputs.value}, env: [{name: MODE, value: "%d"}], timeout: %dh,
  envFrom: [{configMapRef: {name: flags}}], outputs: [{name: seen, from: stdout}],
  run: 'seen=$(find . -mindepth 1 -printf "%%p %%m %%l\n" | sort; grep -r . . | sort; echo %d $VALUE $MODE $LEVEL); echo "$seen" | tee built; rm src/a'`,
		image, s.pick("variable"), s.pick("timeout"), s.pick("script"))
	return fmt.Sprintf("inputs: {value: %d}\nsteps:\n- {name: make, run: %q}\n- {name: memoized, memoize: {version: v%d}, %s}\n- {name: plain, %[4]s}",
		s.pick("value"), strings.Join(script, "\n"), s.pick("version"), step)
}

// seen tells the situations apart in which the step could leave another result. The tag never moves back.
func (s situation) seen(tagMoves int) string {
	return fmt.Sprint(tagMoves, slices.DeleteFunc(slices.Sorted(maps.Keys(seenParts)), func(part string) bool { return !s[part] || part == "tag" }))
}

var _ = Describe("A memoized step", func() {
	It("hits exactly when an earlier run has seen the same, and then leaves what running it does", func(ctx context.Context) {
		image, now, sources, tagMoves := "image-"+space.Namespace, situation{}, map[string]string{}, 0
		flags := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: space.Namespace, Name: "flags"}}
		Expect(space.Client.Create(ctx, flags)).To(Succeed())
		changes := slices.Concat([]string{""}, slices.Sorted(maps.Keys(seenParts)), unseenParts)
		eachOnce, random := len(changes), rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 0))
		for range *memoChanges {
			changes = append(changes, changes[1+random.IntN(eachOnce-1)])
		}
		for i, change := range changes {
			By("changing " + change)
			if now[change] = !now[change]; change == "tag" {
				plane.MoveTag(image)
				tagMoves++
			}
			flags.Data = map[string]string{"LEVEL": fmt.Sprint(now.pick("ConfigMap"))}
			Expect(space.Client.Update(ctx, flags)).To(Succeed())
			run := startNamed(fmt.Sprint("run-", i), now.spec(image))
			status := run.Succeeds().Steps[1]

			Expect(status.Source).To(Equal(sources[now.seen(tagMoves)]), memoStory(run))
			Expect(run.Output("memoized", "seen")).To(Equal(run.Output("plain", "seen")))
			Expect(filesAfter(run, "memoized")).To(Equal(filesAfter(run, "plain")))
			if status.Source != "" {
				Expect(status).To(And(HaveField("Result", v1alpha1.OriginMemoized), HaveField("Attempts", BeZero())))
				continue
			}
			if sources[now.seen(tagMoves)] = run.Name; i > 0 && i < eachOnce {
				Expect(memoStory(run)).To(Equal(fmt.Sprintf("the nearest entry, from run run-%d, differs in %s", i-1, seenParts[change])))
			}
		}
	})

	It("sees nothing of its run, of an earlier attempt, or of the step that had its pod", func() {
		// The embedded node names a pod's folder after its UID. In a container the paths are always the same.
		const look = `{ env | sort; cat "$REPRISE_CONTEXT"; ls -A . "$HOME" "$TMPDIR" "$REPRISE_INPUTS" "$REPRISE_OUTPUTS"
      stat -c '%n %h' *; stat -c %y * | uniq | wc -l; } | sed -E "s/[0-9a-f-]{36}//g"`
		spec := func(before, first string) string {
			return fmt.Sprintf(`steps:
- {name: before, run: %q}
- name: look
  memoize: {version: %q}
  retry: {attempts: 2, backoff: 0s}
  outputs: [{name: seen, from: stdout}]
  run: |
    [ -e "$SCRATCH/failed" ] || { touch "$SCRATCH/failed"; exit 1; }
    %s`, before, first, look)
		}
		busy := startNamed("busy", spec(`touch -d 2001-01-01 a; ln a b; touch c "$HOME/x" "$TMPDIR/x"; mkdir .git; reprise note hello`, "1"))
		busy.Succeeds()
		Expect(busy.PodsUsed()).To(Equal(1))
		calm := startNamed("calm", spec("touch a b c", "2"))
		calm.Succeeds()
		Expect(busy.Output("look", "seen")).To(And(Equal(calm.Output("look", "seen")), ContainSubstring("REPRISE_STEP=look")))
	})

	It("passes no Secret's value on, in its result or beside it in a blob", func() {
		space.Sh("kubectl create secret generic token --from-literal TOKEN=hunter2-hunter2")
		const secret = "envFrom: [{secretRef: {name: token}}]"
		spec := `steps:
- {name: make, run: 'echo "$TOKEN" > login; echo public > data', ` + secret + `}
- {name: copy, files: [data], memoize: {}, run: cp data copy}
- {name: saves, files: [], memoize: {}, run: 'echo "$TOKEN" > t; echo kept > kept; reprise save; rm t', ` + secret + `}
- {name: file, files: [], memoize: {}, run: 'echo "a=$TOKEN" > config', ` + secret + `}
- {name: output, files: [], memoize: {}, run: 'echo "$TOKEN" > "$REPRISE_OUTPUTS/o"', ` + secret + "}"
		first := startNamed("first", spec)
		first.Succeeds()
		Expect(memoStory(first)).To(And(ContainSubstring(`its file "config" holds a Secret's value`), ContainSubstring(`its output "o" holds a Secret's value`)))

		second := startNamed("second", strings.Replace(strings.Split(spec, "\n- {name: file")[0], `echo "$TOKEN" > login; `, "", 1))
		Expect(rig.Message(second.Succeeds())).To(HaveSuffix("Memoized: copy, saves."))
		Expect(filesAfter(second, "saves")).To(Equal(map[string]string{"data": "public\n", "copy": "public\n", "kept": "kept\n"}))
		holders := func(run string) string {
			return space.Sh("grep -rl hunter2 " + filepath.Join(options.Store, space.Namespace, run) + " || true")
		}
		Expect(holders("first")).NotTo(BeEmpty(), "such short files are not compressed")
		Expect(holders("second")).To(BeEmpty())
	})

	It("outlasts its source and the manager, and is made anew once it is damaged", func(ctx context.Context) {
		const spec = `steps:
- {name: build, memoize: {}, run: 'echo built >> "$SCRATCH/ran"; seq 100000 > big; seq 1000 > "$REPRISE_OUTPUTS/list"'}
- {name: use, with: {LIST: steps.build.outputs.list}, run: 'seq 100000 | cmp - big; [ "$LIST" = "$(seq 1000)" ]'}`
		first := startNamed("first", spec)
		first.Succeeds()
		first.Patch("{clean: true}")
		Eventually(func() error { return space.Client.Get(ctx, first.Key(), &v1alpha1.WorkflowRun{}) }).Should(
			And(HaveOccurred(), WithTransform(client.IgnoreNotFound, Succeed())))
		restartManager()
		second := startNamed("second", spec)
		Expect(second.Succeeds().Steps[0].Source).To(Equal("first"))

		blob := string(second.State().Result("build").Outputs["list"].Blob.Digest)
		Expect(filepath.WalkDir(filepath.Join(options.Store, space.Namespace), func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); filepath.Base(path) == blob {
				return os.WriteFile(path, []byte(strings.Replace(string(data), "500", "005", 1)), 0o600)
			}
			return err
		})).To(Succeed())
		third := startNamed("third", spec)
		third.Succeeds()
		Expect(memoStory(third)).To(HavePrefix("the entry from run first cannot be used: blob " + blob))
		Expect(startNamed("fourth", spec).Succeeds().Steps[0].Source).To(Equal("third"))
		Expect(witnessed()).To(HaveLen(2))
	})
})
