package gitguard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

// gitPaths holds the places in a workspace from which git could take its configuration.
type gitPaths struct {
	// gitDirs holds each .git folder, and the folders of submodules and worktrees inside it. No
	// checkout can write there, because git refuses to track a path with .git in it.
	gitDirs []string
	// pointers holds the files and links that send git to another folder.
	pointers []string
	// links holds the symbolic links inside .git folders, through which git would read or write elsewhere.
	links []string
	// bare says that there is a repository outside any .git folder.
	bare bool
}

// findGitPaths follows no link. It leaves out mounted volumes, which are the user's own and may be shared.
func (g *Guard) findGitPaths() (found gitPaths, _ error) {
	mounts, err := mountinfo.GetMounts(mountinfo.PrefixFilter(g.root))
	if err != nil {
		return found, err
	}
	err = filepath.WalkDir(g.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, inGit := entry.Name(), strings.Contains("/"+g.relative(path)+"/", "/.git/") && path != g.root
		switch {
		case !entry.IsDir():
			if name == ".git" || name == "commondir" && slices.Contains(found.gitDirs, filepath.Dir(path)) {
				found.pointers = append(found.pointers, path)
			} else if inGit && entry.Type() == fs.ModeSymlink {
				found.links = append(found.links, path)
			}
			return nil
		case path != g.root && slices.ContainsFunc(mounts, func(mount *mountinfo.Info) bool { return mount.Mountpoint == path }):
			return fs.SkipDir
		}
		if err := g.unlock(path, inGit); err != nil {
			return err
		}
		if isRepository := isGitDir(path); inGit && (name == ".git" || isRepository) {
			found.gitDirs = append(found.gitDirs, path)
		} else if isRepository {
			found.bare = true
		}
		return nil
	})
	return found, err
}

// isGitDir reports whether git might take a folder for a repository.
func isGitDir(dir string) bool {
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	return has("HEAD") && (has("commondir") || has("objects") && has("refs"))
}

// unlock makes a folder readable, and perhaps writable, so that its mode cannot protect a hook.
func (g *Guard) unlock(dir string, write bool) error {
	access := uint32(unix.R_OK | unix.X_OK)
	if write {
		access |= unix.W_OK
	}
	if unix.Access(dir, access) == nil {
		return nil
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	g.unlocked = append(g.unlocked, unlockedFolder{dir, info.Mode()})
	return os.Chmod(dir, info.Mode()|0o700)
}

// targetOf returns the folder that a pointer names, or "" if that could depend on symbolic links.
func targetOf(pointer string) string {
	target, err := os.Readlink(pointer)
	if err != nil {
		target = strings.TrimRight(string(readSmall(pointer)), "\r\n")
		if filepath.Base(pointer) == ".git" {
			target = strings.TrimPrefix(target, "gitdir: ")
		}
	} else if filepath.Base(pointer) != ".git" {
		return "" // git would read the name from the link's target
	}
	switch {
	case strings.TrimSuffix(target, "/") != filepath.Clean(target):
		return ""
	case filepath.IsAbs(target):
		return filepath.Clean(target)
	default:
		return filepath.Join(filepath.Dir(pointer), target)
	}
}
