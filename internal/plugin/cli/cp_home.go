package cli

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// copyHome copies what a step has kept under $HOME, or one file or folder of it.
func (c *copyJob) copyHome(ctx context.Context, home protocol.Home) error {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(home)), func(kept string) bool { return home[kept].IsZero() || !filepath.IsLocal(kept) })
	source := path.Clean("/" + strings.TrimPrefix(c.source, "~/"))[1:]
	switch i := slices.IndexFunc(paths, func(kept string) bool { return tree.Within(source, kept) }); {
	case len(paths) == 0:
		return view.BadRequest("%s has kept nothing under $HOME; see keepHome", c.selector.Task)
	case i >= 0:
		c.source = path.Base(paths[i]) + strings.TrimPrefix(source, paths[i])
		return c.copyFiles(ctx, home[paths[i]])
	case source != "" || c.destination == standardStream:
		return view.BadRequest("%s has kept %q; name one of those, or a path inside it", c.selector.Task, paths)
	}
	for _, kept := range paths {
		if err := workspace.Extract(ctx, c.blobs, home[kept], "", filepath.Join(c.destination, path.Dir(kept))); err != nil {
			return err
		}
	}
	return nil
}
