//go:build e2e

package bench

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// filesFiller fills a folder, and returns the path in it of a file to edit.
type filesFiller func(b *testing.B, dir string) string

// filesToolchains copies the Go toolchain. Each further copy has its bytes shifted, so that none is stored for free.
func filesToolchains(copies int) filesFiller {
	return func(b *testing.B, dir string) string {
		toolchain := os.DirFS(shell(b, "go env GOROOT"))
		for shift := range copies {
			check(b, fs.WalkDir(toolchain, ".", func(path string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.Type().IsRegular() {
					return err
				}
				data, err := fs.ReadFile(toolchain, path)
				for i := range data {
					data[i] += byte(shift)
				}
				return errors.Join(err, filesWrite(filepath.Join(dir, fmt.Sprint(shift), path), data))
			}))
		}
		return "0/src/fmt/print.go"
	}
}

// filesSmall makes different files of about 300 bytes, 100 to a folder.
func filesSmall(count int) filesFiller {
	return func(b *testing.B, dir string) string {
		random, noise := rand.NewChaCha8([32]byte{}), make([]byte, 150)
		for i := range count {
			_, _ = random.Read(noise)
			check(b, filesWrite(fmt.Sprintf("%s/%d/%d/file-%d", dir, i/10_000, i/100, i), fmt.Appendf(nil, "%x\n", noise)))
		}
		return "0/0/file-0"
	}
}

// filesHuge makes files that do not compress, as archives and model weights hardly do.
func filesHuge(count int, size int64) filesFiller {
	return func(b *testing.B, dir string) string {
		random := rand.NewChaCha8([32]byte{})
		for i := range count {
			file, err := os.Create(filepath.Join(dir, fmt.Sprint("file-", i)))
			check(b, err)
			_, err = io.CopyN(file, random, size)
			check(b, errors.Join(err, file.Close()))
		}
		return "file-0"
	}
}

func filesWrite(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}
