package git

import (
	"cmp"
	"path/filepath"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/gitguard"
)

// Move is a change of a branch on the remote. Each head is a commit or protocol.NoBranch.
type Move struct{ Branch, Old, New string }

func (r *Repository) checkMove(move Move) error {
	return cmp.Or(r.checkName("branch", move.Branch), checkHead(move.Old), checkHead(move.New))
}

// Head returns where a branch is on the remote. Without a name it takes the one that Checkout would.
// Only a remote that answers can make it protocol.NoBranch.
func (r *Repository) Head(branch string) (string, error) {
	if err := r.checkName("branch", branch); err != nil {
		return "", err
	}
	remote, err := r.list(branch)
	if err != nil {
		return "", err
	}
	branch = cmp.Or(branch, r.spec.Branch, r.spec.Base, remote.defaultBranch)
	return cmp.Or(remote.ids[heads+branch], protocol.NoBranch), nil
}

// Owns reports whether the history of the run's checkout accounts for a move. It calls checkout
// for that folder only if it has to look.
func (r *Repository) Owns(move Move, checkout func() (string, error)) (bool, error) {
	if err := r.checkMove(move); err != nil || move.New == move.Old || move.New == protocol.NoBranch {
		return false, err
	}
	dir, err := checkout()
	if err != nil {
		return false, err
	}
	// Even reading a history can fetch, with the programs that a repository's settings name. The
	// folder is a copy, so the guard need not be released.
	if _, err := gitguard.Apply(dir, r.spec.URL); err != nil {
		return false, err
	}
	git := r.git.in(dir).with("GIT_DIR", filepath.Join(dir, ".git"))
	appeared := move.Old == protocol.NoBranch
	switch {
	case git.commit("HEAD") != move.New:
		return (appeared || git.isAncestor(move.Old, move.New)) && git.isAncestor(move.New, "HEAD"), nil
	case !appeared && git.isAncestor(move.New, move.Old):
		// A rewind may land on HEAD by chance. If the run had pushed it, git would have noted that.
		return git.commit(tracking+move.Branch) == move.New, nil
	default:
		return true, nil
	}
}
