package sparse

import (
	"context"
	"io"
	"sync"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Extract returns a patch that does the same as another whose times do not count, and that stands alone. Its trees
// hold only the changed paths and their folders, and need no blob of the earlier trees. Such a blob may also hold
// files that the step was not given, so content that lies in one is stored anew.
func (t Trees) Extract(ctx context.Context, patch protocol.Patch, earlier ...content.Ref) (extracted protocol.Patch, err error) {
	extracted.Before, err = t.extract(ctx, patch, patch.Before, func(_ context.Context, _ *tree.Editor, change tree.Change) (tree.Entry, error) {
		if change.Before.Kind != tree.Folder && change.After.Kind != tree.Absent {
			return tree.Entry{}, nil // writing a file is the same whether it was there or not
		}
		change.Before.Data = tree.Data{}
		return change.Before, nil
	})
	if err != nil {
		return extracted, err
	}
	foreign := sync.OnceValues(func() (*sync.Map, error) { return t.blobsOf(ctx, earlier) })
	extracted.After, err = t.extract(ctx, patch, patch.After, func(ctx context.Context, editor *tree.Editor, change tree.Change) (tree.Entry, error) {
		if change.After.Data.Size() == 0 {
			return change.After, nil
		}
		blobs, err := foreign()
		if err != nil {
			return tree.Entry{}, err
		}
		return t.withOwnBlobs(ctx, editor, change.After, blobs)
	})
	return extracted, err
}

// extract stores one side of a patch: what pick makes of each change, and the folders that this side has above any change.
func (t Trees) extract(ctx context.Context, patch protocol.Patch, side content.Ref,
	pick func(context.Context, *tree.Editor, tree.Change) (tree.Entry, error),
) (content.Ref, error) {
	return t.Forest.Edit(ctx, t.Store, content.Ref{}, func(ctx context.Context, editor *tree.Editor) error {
		last := ""
		return t.Forest.Diff(ctx, patch.Before, patch.After, func(change tree.Change) error {
			if change.Before.Equivalent(change.After) {
				return nil
			}
			if err := t.putFolders(ctx, editor, side, last, change.Path); err != nil {
				return err
			}
			last = change.Path
			entry, err := pick(ctx, editor, change)
			if err != nil || entry.Kind == tree.Absent {
				return err
			}
			return editor.Put(ctx, entry)
		})
	})
}

// putFolders copies the folders above a path that come after the last one.
func (t Trees) putFolders(ctx context.Context, editor *tree.Editor, from content.Ref, last, path string) error {
	for end := range len(path) {
		if path[end] != '/' || tree.ComparePaths(path[:end], last) <= 0 {
			continue
		}
		folder, err := t.Forest.Lookup(ctx, from, path[:end])
		if err == nil && folder.Kind == tree.Folder {
			err = editor.Put(ctx, folder)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// blobsOf returns the set of blobs that trees need.
func (t Trees) blobsOf(ctx context.Context, trees []content.Ref) (*sync.Map, error) {
	blobs := &sync.Map{}
	walker := tree.NewBlobWalker(t.Store, func(_ context.Context, blob content.Ref) error {
		blobs.Store(blob, true)
		return nil
	})
	for _, ref := range trees {
		if err := walker.Tree(ctx, ref); err != nil {
			return nil, err
		}
	}
	return blobs, nil
}

// withOwnBlobs stores a file anew if any of it lies in one of the foreign blobs.
func (t Trees) withOwnBlobs(ctx context.Context, editor *tree.Editor, file tree.Entry, foreign *sync.Map) (tree.Entry, error) {
	shares := false
	err := t.Forest.EachBlob(ctx, file.Data, func(blob content.Ref) {
		_, found := foreign.Load(blob)
		shares = shares || found
	})
	if err != nil || !shares {
		return file, err
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func(data tree.Data) { writer.CloseWithError(t.Forest.Copy(ctx, data, writer)) }(file.Data)
	file.Data, err = editor.Store(ctx, file.Path, reader)
	return file, err
}
