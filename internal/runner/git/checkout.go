package git

import (
	"cmp"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// Checkout is what a workspace starts from.
type Checkout struct {
	Commit, Branch string
	// Head is where Branch is on the remote, or protocol.NoBranch.
	Head string
	// CacheScope follows from where Commit lies on the remote.
	CacheScope string
}

// Checkout fills the workspace. It can be repeated on what a failed attempt left.
func (r *Repository) Checkout() (Checkout, error) {
	remote, err := r.list()
	if err != nil {
		return Checkout{}, err
	}
	start := r.spec.Branch
	if !remote.has(start) {
		if start, err = r.base(remote); err != nil {
			return Checkout{}, err
		}
	}
	c := Checkout{Branch: cmp.Or(r.spec.Branch, start), Head: protocol.NoBranch}
	if err := r.create(c.Branch, remote.ids[heads+start]); err != nil {
		return Checkout{}, err
	}
	if err := r.download(remote, start); err != nil {
		return Checkout{}, err
	}
	// Only now can git tell whether the name of a new branch is a commit's short id.
	if start != c.Branch {
		if err := r.checkMissingBranch("branch", r.written.Branch, remote); err != nil {
			return Checkout{}, err
		}
	}
	// The branch may have moved since it was listed, and what was fetched counts.
	c.Commit = r.git.commit(tracking + start)
	if start == c.Branch {
		c.Head = c.Commit
	}
	if r.spec.Revision != "" {
		if c.Commit, err = r.revision(remote, start); err != nil {
			return Checkout{}, err
		}
	}
	c.CacheScope = r.cacheScope(remote, c)
	if err := r.git.run("checkout", "--quiet", "--force", "-B", c.Branch, c.Commit, "--"); err != nil {
		return Checkout{}, err
	}
	if err := r.settleLFS(); err != nil {
		return Checkout{}, err
	}
	return c, r.updateSubmodules(r.git, r.depth()...)
}

func (r *Repository) create(branch, someID string) error {
	return r.git.runAll(
		[]string{"init", "--quiet", "--initial-branch=" + branch, objectFormat(someID)},
		[]string{"config", "remote.origin.url", r.spec.URL},
		[]string{"config", "remote.origin.fetch", refspecOf(heads + "*")},
		[]string{"config", "branch." + branch + ".remote", "origin"},
		[]string{"config", "branch." + branch + ".merge", heads + branch},
		[]string{"config", "user.name", defaultName},
		[]string{"config", "user.email", defaultEmail},
	)
}

// download fetches every branch and tag, or with a depth only start, the base, and the tags on their commits.
func (r *Repository) download(remote listing, start string) error {
	refspecs := []string{refspecOf(heads + start)}
	if base := cmp.Or(r.spec.Base, remote.defaultBranch); r.spec.Depth <= 0 {
		refspecs = append(refspecs, refspecOf(heads+"*"), refspecOf(tags+"*"))
	} else if remote.has(base) {
		refspecs = append(refspecs, refspecOf(heads+base))
	}
	if err := r.fetch(r.depth(), refspecs...); err != nil {
		return err
	}
	if r.git.commit(tracking+remote.defaultBranch) == "" {
		return nil
	}
	return r.git.run("symbolic-ref", tracking+"HEAD", tracking+remote.defaultBranch)
}
