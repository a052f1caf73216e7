package workspace_test

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// plainFolder is a store that, like the baselines, writes files and syncs nothing.
type plainFolder string

func (p plainFolder) Put(_ context.Context, data []byte) (content.Ref, error) {
	ref := content.RefOf(data)
	return ref, os.WriteFile(filepath.Join(string(p), string(ref.Digest)), data, 0o600)
}

func (p plainFolder) ReadRange(_ context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	file, err := os.Open(filepath.Join(string(p), string(blob)))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, length)
	_, err = io.ReadFull(io.NewSectionReader(file, offset, length), data)
	return data, err
}

func shell(b *testing.B, script string, arguments ...string) {
	b.Helper()
	command := exec.CommandContext(b.Context(), "sh", append([]string{"-ec", script, "sh"}, arguments...)...)
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v: %s", script, err, output)
	}
}

// race times ours and a baseline in turns, and reports the time of ours and the ratio.
func race(b *testing.B, unit string, ours, baseline func()) {
	var spent [2]time.Duration
	for b.Loop() {
		for i, run := range []func(){ours, baseline} {
			start := time.Now()
			run()
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(spent[0])/float64(b.N), "ns/op")
	b.ReportMetric(float64(spent[0])/float64(spent[1]), unit)
}

// BenchmarkWorkspace works on a copy of $BENCHMARK_FILES, by default the Go toolchain.
func BenchmarkWorkspace(b *testing.B) {
	ctx, dir, archive, store := b.Context(), b.TempDir(), filepath.Join(b.TempDir(), "archive"), plainFolder(b.TempDir())
	toolchain := strings.TrimSpace(string(must(exec.CommandContext(ctx, "go", "env", "GOROOT").Output())))
	shell(b, `cp -a "$1/." "$2"; chmod -R u+w "$2"`, cmp.Or(os.Getenv("BENCHMARK_FILES"), toolchain), dir)
	options := workspace.Options{SizeLimit: 1 << 40}
	pack := func() { shell(b, `tar cf - -C "$1" . | zstd -1 > "$2"`, dir, archive) }
	pack()
	w := workspace.New(dir, store)
	ref := must(w.Save(ctx, options))
	restore := func(b *testing.B, w *workspace.Workspace, ref content.Ref) {
		if err := w.Restore(ctx, ref); err != nil {
			b.Fatal(err)
		}
	}
	b.Run("FirstSave", func(b *testing.B) {
		race(b, "x-tar", func() { must(workspace.New(dir, store).Save(ctx, options)) }, pack)
	})
	b.Run("Restore", func(b *testing.B) {
		race(b, "x-untar", func() { restore(b, workspace.New(b.TempDir(), store), ref) },
			func() { shell(b, `zstd -dc "$1" | tar xf - -C "$2"`, archive, b.TempDir()) })
	})
	b.Run("HandOver", func(b *testing.B) {
		restore(b, w, ref)
		race(b, "x-find", func() {
			shell(b, `echo more >> "$1/changed"`, dir)
			restore(b, w, must(w.Save(ctx, options)))
		}, func() { shell(b, `find "$1" -printf '%s %T@\n' > /dev/null`, dir) })
	})
}
