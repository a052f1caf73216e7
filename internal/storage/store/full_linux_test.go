package store_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAMarkIsUpdatedOnAFullVolume(t *testing.T) {
	const size = 64 << 10
	g, ctx, volume := NewWithT(t), t.Context(), t.TempDir()
	if err := syscall.Mount("tmpfs", volume, "tmpfs", 0, "size=64k"); err != nil {
		t.Skip("This test needs the right to mount a volume:", err)
	}
	t.Cleanup(func() { g.Expect(syscall.Unmount(volume, 0)).To(Succeed()) })
	run := open(t, filepath.Join(volume, "store")).Run("ns", "a")
	g.Expect(run.SetMark(ctx, "head", []byte("first"))).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(volume, "filler"), make([]byte, size), 0o600)).To(MatchError(syscall.ENOSPC))

	for _, value := range []string{"a longer one", "short"} {
		g.Expect(run.SetMark(ctx, "head", []byte(value))).To(Succeed())
		g.Expect(run.ReadMark(ctx, "head")).To(BeEquivalentTo(value))
	}
	g.Expect(run.SetMark(ctx, "new", []byte("x"))).To(MatchError(syscall.ENOSPC))
	g.Expect(run.MarkNames(ctx, "")).To(ConsistOf("head"))
}
