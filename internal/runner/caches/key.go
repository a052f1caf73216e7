package caches

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/evidence"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// keyOf returns a digest of the paths and contents of the files that patterns match in a tree, and how many those are.
func keyOf(ctx context.Context, from content.Reader, files content.Ref, patterns []string) (key content.Digest, matched int, err error) {
	hash, forest := sha256.New(), tree.NewForest(from)
	if len(patterns) > 0 {
		err = evidence.Changes(ctx, from, content.Ref{}, files, patterns, func(path string) error {
			entry, err := forest.Lookup(ctx, files, path)
			if matched++; entry.Kind == tree.File {
				entry.Target = "" // a hard link is no difference
			}
			_, _ = fmt.Fprintf(hash, "%q %q %d %x\n", path, entry.Target, entry.Data.Size(), entry.Data.Sum()) // a hash never fails
			return err
		})
	}
	return content.Digest(hex.EncodeToString(hash.Sum(nil))), matched, err
}
