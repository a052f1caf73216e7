package tree

import (
	"bytes"
	"context"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// maxGitFileSize is the size up to which an index or packed-refs is understood. A larger one
// merges like any other file.
const maxGitFileSize = 64 << 20

// gitRole is what a path means to the repository that it lies in.
type gitRole struct {
	kind gitKind
	// dir is the repository's own folder: a .git, or a submodule's or worktree's inside one.
	dir string
}

type gitKind uint8

const (
	notGit gitKind = iota
	// gitOrdinary merges like any file: loose refs, HEAD, config, hooks.
	gitOrdinary
	// gitObject is kept if any side has it, since one side may need what another has pruned.
	gitObject
	// gitIncidental is git's own bookkeeping, of which the newest is as good as any.
	gitIncidental
	// gitIndex is compared by what it stages, not by the file times that it caches.
	gitIndex
	// gitPackedRefs is merged ref by ref.
	gitPackedRefs
)

func (r gitRole) byProduct() bool { return r.kind == gitObject || r.kind == gitIncidental }

// gitRoleOf classifies a path that the tree holds.
func (m *merger) gitRoleOf(ctx context.Context, holder content.Ref, path string) (gitRole, error) {
	at := strings.LastIndex("/"+path, "/.git/")
	if at < 0 {
		return gitRole{}, nil
	}
	dir := path[:at+len(".git")]
	// A submodule's name may hold slashes, so only its HEAD shows where its folder begins.
	for probe := dir; ; {
		rest := path[len(dir)+1:]
		name, _, deeper := strings.Cut(path[len(probe)+1:], "/")
		if !deeper || !strings.HasPrefix(rest, "modules/") && !strings.HasPrefix(rest, "worktrees/") {
			return gitRole{kind: gitKindOf(rest), dir: dir}, nil
		}
		probe += "/" + name
		head, err := m.forest.Lookup(ctx, holder, probe+"/HEAD")
		if err != nil {
			return gitRole{}, err
		}
		if head.Kind == File {
			dir = probe
		}
	}
}

func gitKindOf(path string) gitKind {
	switch path {
	case "index":
		return gitIndex
	case "packed-refs":
		return gitPackedRefs
	case "objects/info/alternates":
		return gitOrdinary
	case "FETCH_HEAD", "ORIG_HEAD", "AUTO_MERGE", "COMMIT_EDITMSG", "gc.log", "gc.pid", "info/refs":
		return gitIncidental
	}
	switch {
	case Within(path, "objects"), Within(path, "lfs/objects"), strings.HasPrefix(path, "sharedindex."):
		return gitObject
	case Within(path, "logs"), Within(path, "lfs"):
		return gitIncidental
	default:
		return gitOrdinary
	}
}

// mergeState returns the state by which a merge compares an entry.
func (m *merger) mergeState(ctx context.Context, role gitRole, entry Entry) (state, error) {
	s := entry.state()
	if role.kind == notGit || entry.Kind != File {
		return s, nil
	}
	s.mode &= 0o100 // The rest comes from each step's umask.
	if role.kind != gitIndex || s.size > maxGitFileSize {
		return s, nil
	}
	staged, ok := m.staged[s.sum]
	if !ok {
		index, err := m.forest.readFile(ctx, entry)
		if err != nil {
			return state{}, err
		}
		if staged, ok = stagedSum(index); !ok {
			staged = s.sum
		}
		m.staged[s.sum] = staged
	}
	return state{kind: File, sum: staged}, nil
}

func (f *Forest) readFile(ctx context.Context, file Entry) ([]byte, error) {
	var data bytes.Buffer
	err := f.Copy(ctx, file.Data, &data)
	return data.Bytes(), err
}
