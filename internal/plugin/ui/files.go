package ui

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/plugin/ui/render"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// Bounds on what is shown of a file.
const (
	maxTextSize = 256 << 10
	// maxPageSize bounds a picture, or an HTML file with all that it loads, which is at most maxEmbedded files.
	maxPageSize = 32 << 20
	maxEmbedded = 200
)

var pictureTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp", ".avif": "image/avif", ".svg": "image/svg+xml",
}

func extensionOf(entry tree.Entry) string { return strings.ToLower(path.Ext(entry.Path)) }

// browsed is a folder, or what can be shown of a file: at most one of the fields after Size is set.
type browsed struct {
	Path string `json:"path"`
	Size int64  `json:"size"`

	Folder   *view.Folder  `json:"folder,omitempty"`
	Target   string        `json:"target,omitempty"`
	Picture  bool          `json:"picture,omitempty"`
	HTML     string        `json:"html,omitempty"`
	Markdown []render.Node `json:"markdown,omitempty"`
	Table    *render.Table `json:"table,omitempty"`
	Text     *shownText    `json:"text,omitempty"`
}

type shownText struct {
	Start string `json:"start"`
	// Partial says that the file goes on.
	Partial bool `json:"partial,omitempty"`
}

func changes(r request) (*view.Changes, error) { return r.session.Changes(r.Context(), r.selector) }

func diff(r request) (*view.Diff, error) {
	return r.session.Diff(r.Context(), r.selector, r.FormValue("path"))
}

func (r request) entry() (*view.Files, tree.Entry, error) {
	files, err := r.session.Files(r.Context(), r.selector)
	if err != nil {
		return nil, tree.Entry{}, err
	}
	entry, err := files.Lookup(r.Context(), r.FormValue("path"))
	return files, entry, err
}

func browse(r request) (browsed, error) {
	files, entry, err := r.entry()
	shown, extension := browsed{Path: entry.Path, Size: entry.Data.Size()}, extensionOf(entry)
	switch {
	case err != nil:
	case entry.Kind == tree.Folder:
		shown.Folder, err = files.List(r.Context(), entry, r.FormValue("search"))
	case entry.Kind == tree.Symlink:
		shown.Target = entry.Target
	case pictureTypes[extension] != "":
		shown.Picture = shown.Size <= maxPageSize
	case (extension == ".html" || extension == ".htm") && shown.Size <= maxPageSize:
		shown.HTML, err = selfContained(r.Context(), files, entry)
	default:
		var start []byte
		start, err = readStart(r.Context(), files, entry, maxTextSize)
		shown.setText(start, extension)
	}
	return shown, err
}

// setText sets nothing for a file that is not text.
func (b *browsed) setText(start []byte, extension string) {
	switch cut := int64(len(start)) < b.Size; {
	case bytes.ContainsRune(start, 0):
	case extension == ".csv":
		b.Table = new(render.Separated(start, ',', cut))
	case extension == ".tsv":
		b.Table = new(render.Separated(start, '\t', cut))
	case (extension == ".md" || extension == ".markdown") && !cut && b.Size > 0:
		b.Markdown = render.Markdown(start, path.Dir(b.Path))
	default:
		b.Text = &shownText{strings.ToValidUTF8(string(start), string(utf8.RuneError)), cut}
	}
}

func selfContained(ctx context.Context, files *view.Files, page tree.Entry) (string, error) {
	document, err := readStart(ctx, files, page, maxPageSize)
	room, tries := maxPageSize-page.Data.Size(), 0
	return render.SelfContained(document, path.Dir(page.Path), func(name string) []byte {
		if tries++; tries > maxEmbedded {
			return nil
		}
		entry, err := files.Lookup(ctx, name)
		if err != nil || entry.Kind != tree.File || entry.Data.Size() > room {
			return nil
		}
		room -= entry.Data.Size()
		data, _ := readStart(ctx, files, entry, maxPageSize) // the document is shown without it
		return data
	}), err
}

var errEnough = errors.New("enough has been read")

// startKeeper keeps the first bytes that are written to it, and then fails.
type startKeeper struct {
	kept  []byte
	limit int
}

func (k *startKeeper) Write(data []byte) (int, error) {
	n := min(len(data), k.limit-len(k.kept))
	if k.kept = append(k.kept, data[:n]...); n < len(data) {
		return n, errEnough
	}
	return n, nil
}

func readStart(ctx context.Context, files *view.Files, file tree.Entry, limit int) ([]byte, error) {
	start := &startKeeper{limit: limit}
	if err := files.Copy(ctx, file, start); err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	return start.kept, nil
}

// downloadFile returns a file as it is, or a folder as an archive.
func downloadFile(r request) (download, error) {
	files, entry, err := r.entry()
	switch _, name := tree.Split(entry.Path); {
	case err != nil:
		return download{}, err
	case entry.Kind == tree.File:
		return download{name, pictureTypes[extensionOf(entry)], func(to io.Writer) error { return files.Copy(r.Context(), entry, to) }}, nil
	case entry.Kind == tree.Symlink:
		return download{}, view.BadRequest("%s is a link to %s, and has no content of its own", entry.Path, entry.Target)
	default:
		stem := r.fileName(r.selector)
		return download{name: strings.TrimSuffix(stem+"-"+name, "-") + ".tar.gz", write: func(to io.Writer) error {
			return files.Archive(r.Context(), entry, cmp.Or(name, stem), to)
		}}, nil
	}
}

var notInFileNames = regexp.MustCompile(`[^\pL\pN._=]+`)

// fileName names a download after its run, its task and its attempt, as in ci-test-linux-2.
func (r request) fileName(of view.Selector) string {
	name := fmt.Sprint(r.key.Name, "-", of.Task.As(""), "-", of.Task.Role)
	if of.Attempt > 0 {
		name += fmt.Sprint("-", of.Attempt)
	}
	return strings.Trim(notInFileNames.ReplaceAllString(name, "-"), "-")
}
