//go:build e2e

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// BenchmarkFiles times the save, hand-over and restore of workspaces of a usual size.
func BenchmarkFiles(b *testing.B) {
	b.Run("toolchain", filesWorkspace(filesToolchains(1)))
	b.Run("2 of 128 MiB", filesWorkspace(filesHuge(2, 128<<20)))
}

// BenchmarkFilesLog times a chatty step.
func BenchmarkFilesLog(b *testing.B) { filesLog(b, 1_000_000) }

// BenchmarkHeavyFiles is BenchmarkFiles for larger workspaces. The last needs 35 GB of disk.
func BenchmarkHeavyFiles(b *testing.B) {
	b.Run("10 toolchains", filesWorkspace(filesToolchains(10)))
	b.Run("50000 small", filesWorkspace(filesSmall(50_000)))
	b.Run("500000 small", filesWorkspace(filesSmall(500_000)))
	b.Run("1 of 1 GiB", filesWorkspace(filesHuge(1, 1<<30)))
	b.Run("2 of 5 GiB", filesWorkspace(filesHuge(2, 5<<30)))
}

// BenchmarkHeavyS3 is BenchmarkFiles with an S3 server on the node as the store.
func BenchmarkHeavyS3(b *testing.B) {
	filesUseS3(b)
	b.Run("toolchain", filesWorkspace(filesToolchains(1)))
	b.Run("10 toolchains", filesWorkspace(filesToolchains(10)))
	b.Run("1 of 1 GiB", filesWorkspace(filesHuge(1, 1<<30)))
}

// BenchmarkHeavyLog times a very chatty step.
func BenchmarkHeavyLog(b *testing.B) { filesLog(b, 10_000_000) }

// BenchmarkHeavyImage times the hand-over in a large image, whose files are all examined after each step.
func BenchmarkHeavyImage(b *testing.B) {
	for _, count := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(count, " files"), func(b *testing.B) {
			root, image := b.TempDir(), fmt.Sprint("local/files:", count)
			filesSmall(count)(b, filepath.Join(root, "usr"))
			filesLoadImage(b, image, root)
			figures := filesFigures{}
			for b.Loop() {
				find := filesFind(b, root)
				run := filesRun(b, image, b.TempDir(), filesRepeat("step", "true")...)
				figures.against("hand-over", run.handOver("step"), find)
				figures.add("pods", float64(len(run.state.Pods)))
			}
			figures.report(b)
		})
	}
}

// filesWorkspace saves what fill makes, changes a few bytes of one file in each of some steps, and
// restores it all in a new pod. The baselines work on the same files and sync nothing.
func filesWorkspace(fill filesFiller) func(*testing.B) {
	// Only huge files go early, to spare the disk: ext4 is slow to make files just after many were deleted.
	const dropHuge = " -type f -size +100000k -exec rm {} +"
	return func(b *testing.B) {
		figures := filesFigures{}
		for b.Loop() {
			source, unpacked, archive := b.TempDir(), b.TempDir(), filepath.Join(b.TempDir(), "archive")
			edited := fill(b, source)
			shell(b, "sync")
			pack := filesTimed(b, `tar cf - -C "$1" . | zstd -1 > "$2"`, source, archive)
			unpack := filesTimed(b, `zstd -dc "$1" | tar xf - -C "$2"`, archive, unpacked)
			shell(b, `rm "$1"; find "$2"`+dropHuge+"; sync", archive, unpacked)
			find := filesFind(b, source)

			steps := []v1alpha1.Step{{Name: "fill", Run: "cp -a /source/. .; find /source" + dropHuge}}
			steps = append(steps, filesRepeat("edit", "echo $REPRISE_STEP | dd conv=notrunc bs=1 seek=100 of="+edited)...)
			steps = append(steps, v1alpha1.Step{
				Name: "restore", Run: fmt.Sprintf("head -c 200 %s | grep -q %s", edited, steps[len(steps)-1].Name),
				Settings: v1alpha1.Settings{Pod: &v1alpha1.Pod{Reuse: new(false)}},
			})
			managerPeak := filesWatchManager(b)
			run := filesRun(b, image, source, steps...)
			figures.against("save", run.attempt("fill").EndedAt.Sub(run.moment("fill.ended")), pack)
			figures.against("restore", run.moment("restore.began").Sub(run.attempt("restore").StartedAt), unpack)
			figures.against("hand-over", run.handOver("edit"), find)
			figures.add("MiB-runner", run.runnerPeak())
			figures.add("MiB-manager", managerPeak())
		}
		figures.report(b)
	}
}

// filesLog times a step that prints lines of 80 bytes, against the same command writing to a file.
func filesLog(b *testing.B, lines int) {
	command := fmt.Sprintf("yes '%s' | head -c %d", strings.Repeat("some words", 8)[1:], 80*lines)
	figures := filesFigures{}
	for b.Loop() {
		plain := filesTimed(b, `busybox sh -c "$1" > "$2/log"; rm "$2/log"`, command, b.TempDir())
		managerPeak := filesWatchManager(b)
		run := filesRun(b, image, b.TempDir(), v1alpha1.Step{Name: "print", Run: "set +o pipefail; " + command}, v1alpha1.Step{Name: "next", Run: "true"})
		figures.against("step", run.attempt("print").EndedAt.Sub(run.moment("print.began")), plain)
		figures.add("MiB-runner", run.runnerPeak())
		figures.add("MiB-manager", managerPeak())
	}
	figures.report(b)
}

// BenchmarkFilesRunner reports the size of the runner that make cluster has built.
func BenchmarkFilesRunner(b *testing.B) {
	figures := filesFigures{}
	for b.Loop() {
		info, err := os.Stat(shell(b, `echo "$PWD/dist/linux-$(go env GOARCH)/reprise"`))
		check(b, err)
		figures.add("MiB", float64(info.Size())/(1<<20))
	}
	figures.report(b)
}

// filesFind times a find that stats every file, at its best of three.
func filesFind(b *testing.B, dir string) time.Duration {
	once := func() time.Duration { return filesTimed(b, `find "$1" -printf '%s %T@\n' > /dev/null`, dir) }
	return min(once(), once(), once())
}
