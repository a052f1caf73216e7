package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// Gather stores the contents of a local folder, or one file under its own name, as a tree. Unlike a
// Workspace it changes nothing on the disk, and works on any system.
func Gather(ctx context.Context, to content.Store, local string) (content.Ref, error) {
	info, err := os.Stat(local)
	if err != nil {
		return content.Ref{}, err
	}
	top := "."
	if !info.IsDir() {
		local, top = filepath.Dir(local), filepath.Base(local)
	}
	files := os.DirFS(local)
	return tree.NewForest(to).Edit(ctx, to, content.Ref{}, func(ctx context.Context, editor *tree.Editor) error {
		return fs.WalkDir(files, top, func(path string, found fs.DirEntry, err error) error {
			if err != nil || path == "." {
				return err
			}
			entry, err := gatherEntry(ctx, editor, files, path, found)
			if err != nil {
				return err
			}
			return editor.Put(ctx, entry)
		})
	})
}

func gatherEntry(ctx context.Context, editor *tree.Editor, files fs.FS, path string, found fs.DirEntry) (tree.Entry, error) {
	info, err := found.Info()
	if err != nil {
		return tree.Entry{}, err
	}
	entry := tree.Entry{Path: path, Kind: tree.Folder, Mode: uint32(info.Mode().Perm()), ModTime: info.ModTime()}
	switch info.Mode().Type() {
	case fs.ModeDir:
	case fs.ModeSymlink:
		entry.Kind, entry.Mode = tree.Symlink, 0
		entry.Target, err = fs.ReadLink(files, path)
	case 0:
		var file fs.File
		if file, err = files.Open(path); err == nil {
			defer file.Close()
			entry.Kind = tree.File
			entry.Data, err = editor.Store(ctx, path, file)
		}
	default:
		err = &fs.PathError{Op: "import", Path: path, Err: errors.New("it is no file, folder or link")}
	}
	return entry, err
}
