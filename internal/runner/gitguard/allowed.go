package gitguard

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/runner/gitaccess"
)

// harmless lists the settings that name no program, path or server, whatever their value.
var harmless = strings.Fields(`
	core.repositoryformatversion core.bare core.filemode core.logallrefupdates core.symlinks core.ignorecase
	core.precomposeunicode core.autocrlf core.eol core.safecrlf core.quotepath core.sparsecheckout core.sparsecheckoutcone
	extensions.objectformat extensions.refstorage extensions.worktreeconfig extensions.relativeworktrees
	index.sparse lfs.repositoryformatversion
	user.name user.email author.name author.email committer.name committer.email
	pull.ff pull.rebase push.autosetupremote branch.*.merge branch.*.rebase submodule.active submodule.*.active`)

// harmlessOfRemote lists the same for a remote that is kept.
var harmlessOfRemote = []string{"fetch", "tagopt", "promisor", "partialclonefilter"}

// remoteName leaves out names that look like a URL or a path, which git would use in place of that URL.
var remoteName = regexp.MustCompile(`^\w[\w.-]*$`)

const (
	origin = "origin"
	// noPush is a URL at which no repository can be. Git's error shows it.
	noPush = "/dev/null/not the run's repository, so name its URL in git push"
)

// safeConfig returns the entries that a guarded command gets. url is that of the run's repository, if
// it has one, and isCheckout says that this is the configuration of the workspace's own .git.
func safeConfig(entries []entry, url string, isCheckout bool) []entry {
	remotes := safeRemotes(entries, url, isCheckout)
	isKept := func(name string) bool {
		return slices.ContainsFunc(remotes, func(remote entry) bool { return remote.subsection == name })
	}
	safe := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		switch {
		case e.section == "remote":
			return !isKept(e.subsection) || !slices.Contains(harmlessOfRemote, e.key)
		case e.pattern() == "branch.*.remote":
			return !isKept(e.value) && e.value != "."
		case e.pattern() == "submodule.*.url":
			return !gitaccess.IsPlainURL(e.value)
		default:
			return !slices.Contains(harmless, e.pattern())
		}
	})
	return append(safe, remotes...)
}

// safeRemotes returns the URLs of the remotes that are kept. The checkout has only the run's
// repository. Another repository keeps its remotes, and in a run with a repository cannot push to them.
func safeRemotes(entries []entry, url string, isCheckout bool) (remotes []entry) {
	if url != "" && isCheckout {
		return []entry{{"remote", origin, "url", url}}
	}
	for _, e := range entries {
		if e.pattern() != "remote.*.url" || !remoteName.MatchString(e.subsection) || !gitaccess.IsPlainURL(e.value) {
			continue
		}
		if remotes = append(remotes, e); url != "" && e.value != url {
			remotes = append(remotes, entry{"remote", e.subsection, "pushurl", noPush})
		}
	}
	return remotes
}
