package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// copyAllItems copies from each item of a fan-out into a folder of its own. It goes on past an item that lacks what is asked for.
func (c *copyJob) copyAllItems(ctx context.Context, journal *view.Journal) error {
	if c.destination == standardStream {
		return view.BadRequest("--all-items needs a folder as its destination")
	}
	items, err := journal.ItemsAt(c.selector.Task)
	if err != nil {
		return err
	}
	lacking, taken := 0, map[string]bool{}
	for _, item := range items {
		one := *c
		one.selector.Task, one.destination = item.Task, filepath.Join(c.destination, folderOf(item.Keys, taken))+string(filepath.Separator)
		if err := one.copyFrom(ctx, journal); errors.As(err, new(*view.RequestError)) {
			lacking++
			fmt.Fprintln(c.errOut, oneLine(err.Error()))
		} else if err != nil {
			return err
		}
	}
	if lacking > 0 {
		return view.BadRequest("%d of %d items were not copied", lacking, len(items))
	}
	return nil
}

// folderOf returns a relative path with a name for each key. A key is the run's choice, so it is escaped to stay one name.
// The path differs from those that are taken also where a file system ignores case.
func folderOf(keys []string, taken map[string]bool) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		if names[i] = strings.ReplaceAll(url.QueryEscape(key), "%3D", "="); strings.HasSuffix(key, ".") || !filepath.IsLocal(names[i]) {
			names[i] = fmt.Sprintf("%%%X", key[:1]) + strings.ReplaceAll(url.QueryEscape(key[1:]), ".", "%2E")
		}
	}
	wanted := filepath.Join(names...)
	folder := wanted
	for n := 2; taken[strings.ToLower(folder)]; n++ {
		folder = fmt.Sprintf("%s (%d)", wanted, n)
	}
	taken[strings.ToLower(folder)] = true
	return folder
}
