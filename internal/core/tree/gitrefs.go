package tree

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// packedRefs holds the lines of a packed-refs file by ref name, each with its peeled line if it has one.
type packedRefs map[string]string

func parsePackedRefs(text string) packedRefs {
	refs, name := packedRefs{}, ""
	for line := range strings.Lines(text) {
		_, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if strings.HasPrefix(rest, "refs/") && validPath(rest) {
			name, refs[rest] = rest, line
		} else if strings.HasPrefix(line, "^") && name != "" {
			refs[name] += line
		}
	}
	return refs
}

// unpackRefs rewrites the join's trees so that each ref which they pack differently is a file of
// its own. Git reads both forms alike, but without this a loose ref from one side would silently
// hide a packed move from another.
func (m *merger) unpackRefs(ctx context.Context, differingPaths []*differingPath) (unpacked bool, err error) {
	for _, d := range differingPaths {
		if d.git.kind != gitPackedRefs {
			continue
		}
		u := refUnpacker{merger: m, dir: d.git.dir, model: d.latest(func(e Entry) bool { return e.Kind == File })}
		if needed, err := u.readAll(ctx); err != nil {
			return false, err
		} else if !needed {
			continue
		}
		unpacked = true
		if err := u.rewriteAll(ctx); err != nil {
			return false, err
		}
	}
	return unpacked, nil
}

// refUnpacker is unpackRefs for one repository.
type refUnpacker struct {
	*merger
	dir string
	// model is the entry whose mode and time the written files get.
	model Entry
	// packed holds the refs of each tree that has the repository, and common those that all pack alike.
	packed map[content.Ref]packedRefs
	common packedRefs
}

// trees returns the places where the join names a tree.
func (m *merger) trees() []*content.Ref {
	var refs []*content.Ref
	for i := range m.Sides {
		refs = append(refs, &m.Sides[i].Tree)
	}
	for i := range m.Writes {
		refs = append(refs, &m.Writes[i].From, &m.Writes[i].To)
	}
	return refs
}

func (u *refUnpacker) readAll(ctx context.Context) (needed bool, err error) {
	u.packed = map[content.Ref]packedRefs{}
	parsed := map[Sum]packedRefs{}
	for _, ref := range u.trees() {
		head, headErr := u.forest.Lookup(ctx, *ref, u.dir+"/HEAD")
		file, err := u.forest.Lookup(ctx, *ref, u.dir+"/packed-refs")
		if err := cmp.Or(headErr, err); err != nil || file.Data.size > maxGitFileSize {
			return false, err
		}
		if head.Kind == Absent {
			continue
		}
		if parsed[file.Data.sum] == nil {
			text, err := u.forest.readFile(ctx, file)
			if err != nil {
				return false, err
			}
			parsed[file.Data.sum] = parsePackedRefs(string(text))
		}
		u.packed[*ref] = parsed[file.Data.sum]
	}
	for _, refs := range parsed {
		if u.common == nil {
			u.common = maps.Clone(refs)
		}
		maps.DeleteFunc(u.common, func(name, line string) bool { return refs[name] != line })
	}
	return len(parsed) > 1 && u.model.Kind == File, nil
}

func (u *refUnpacker) rewriteAll(ctx context.Context) (err error) {
	u.Sides, u.Writes = slices.Clone(u.Sides), slices.Clone(u.Writes)
	rewritten := map[content.Ref]content.Ref{}
	for _, ref := range u.trees() {
		if u.packed[*ref] == nil {
			continue
		}
		if _, ok := rewritten[*ref]; !ok {
			if rewritten[*ref], err = u.forest.Edit(ctx, u.store, *ref, u.rewrite); err != nil {
				return err
			}
		}
		*ref = rewritten[*ref]
	}
	return nil
}

func (u *refUnpacker) rewrite(ctx context.Context, editor *Editor) error {
	// Without a header, git assumes nothing about order or peeled lines.
	var remaining strings.Builder
	for _, name := range slices.Sorted(maps.Keys(u.common)) {
		remaining.WriteString(u.common[name])
	}
	if err := u.putFile(ctx, editor, u.model.Path, remaining.String()); err != nil {
		return err
	}
	refs := u.packed[editor.base]
	for _, name := range slices.SortedFunc(maps.Keys(refs), ComparePaths) {
		if _, stays := u.common[name]; stays {
			continue
		}
		path := u.dir + "/" + name
		loose, err := u.forest.Lookup(ctx, editor.base, path)
		if err == nil && (loose.Kind == Absent || loose.Kind == Folder) {
			id, _, _ := strings.Cut(refs[name], " ")
			err = u.putFile(ctx, editor, path, id+"\n")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// putFile also makes the folders that are missing on the way.
func (u *refUnpacker) putFile(ctx context.Context, editor *Editor, path, text string) error {
	for i := len(u.dir) + 1; i < len(path); i++ {
		if path[i] != '/' || ComparePaths(path[:i], editor.last) <= 0 {
			continue
		}
		folder, err := u.forest.Lookup(ctx, editor.base, path[:i])
		if err == nil && folder.Kind != Folder {
			err = editor.Put(ctx, Entry{Path: path[:i], Kind: Folder, Mode: u.model.Mode | 0o111, ModTime: u.model.ModTime})
		}
		if err != nil {
			return err
		}
	}
	data, err := editor.Store(ctx, path, strings.NewReader(text))
	if err != nil {
		return err
	}
	return editor.Put(ctx, Entry{Path: path, Kind: File, Mode: u.model.Mode, ModTime: u.model.ModTime, Data: data})
}
