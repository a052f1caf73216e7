package graph

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/protocol"
)

var cacheName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,62}$`)

// checkCaches checks one list of caches where it is written.
func checkCaches(at place, caches []v1alpha1.Cache) {
	for i, cache := range caches {
		at := at.index(i)
		if !cacheName.MatchString(cache.Name) {
			at.child("name").report("%q is no name for a cache; use up to 63 letters, digits, dots, hyphens and underscores", cache.Name)
		}
		if slices.ContainsFunc(caches[:i], func(other v1alpha1.Cache) bool { return other.Name == cache.Name }) {
			at.child("name").report("another cache has this name")
		}
		if fault := cachePathFault(cache.Path); fault != "" {
			at.child("path").report("%q %s", cache.Path, fault)
		}
		patterns(at.child("keyFiles"), cache.KeyFiles)
	}
}

func cachePathFault(written string) string {
	switch clean := cachePath(written); {
	case strings.ContainsAny(written, "$*\n\x00"):
		return "must be one folder, without variables or wildcards; write ~/ for $HOME"
	case slices.Contains(strings.Split(written, "/"), ".."):
		return "may not contain .."
	case clean == "." || clean == "~" || clean == "/":
		return "is the whole workspace, home or root; name a folder inside it"
	case strings.HasPrefix(written, "~") && !strings.HasPrefix(written, protocol.HomePrefix):
		return "is in another user's home; write ~/ for $HOME, or an absolute path"
	case tree.Within(clean, OwnFolder):
		return "belongs to Reprise; a relative path lies in the workspace"
	case tree.Within(clean, ".git"):
		return "is the repository's own folder"
	default:
		return ""
	}
}

// cachePath returns a path in its shortest form. One in the workspace is relative.
func cachePath(written string) string {
	clean := path.Clean(written)
	if strings.HasPrefix(clean, "~") && !strings.HasPrefix(written, "~") {
		return "./" + clean
	}
	return strings.TrimPrefix(clean, WorkspacePath+"/")
}

// cachesOf compiles a step's caches, which include those of its defaults.
func cachesOf(at place, merged *v1alpha1.Settings) (compiled []protocol.Cache) {
	overlap := func(a, b string) bool { return tree.Within(a, b) || tree.Within(b, a) }
	if len(merged.Caches) > protocol.MaxCaches {
		at.report("a step has at most %d caches, with those of its defaults", protocol.MaxCaches)
	}
	for _, cache := range merged.Caches {
		folder := cachePath(cache.Path)
		for _, kept := range merged.KeepHome {
			if overlap(folder, path.Join("~", strings.TrimPrefix(kept, protocol.HomePrefix))) {
				at.report("the folder of the cache %s overlaps %s in keepHome", cache.Name, kept)
			}
		}
		for _, other := range compiled {
			if overlap(folder, other.Path) {
				at.report("the folders of the caches %s and %s overlap", other.Name, cache.Name)
			}
		}
		compiled = append(compiled, protocol.Cache{Name: cache.Name, Path: folder, KeyFiles: cache.KeyFiles})
	}
	return compiled
}
