package git

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// Sync makes the workspace follow a move, and returns its new HEAD. It works out the result before
// it touches a file or a ref, so after a ConflictError the checkout is as it was. The same checkout
// and move always give the same commits.
func (r *Repository) Sync(move Move, prefer string) (string, error) {
	move.Branch = cmp.Or(move.Branch, r.spec.Branch, r.spec.Base)
	if err := r.checkSync(move, prefer); err != nil {
		return "", err
	}
	head := r.git.commit("HEAD")
	target, targetBranch, err := r.target(move)
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "sync")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	merger, err := newMerger(r.git, filepath.Join(scratch, "merge"), head, prefer)
	if err != nil {
		return "", err
	}

	h := history{git: r.git, merger: merger, target: target, published: r.published(move)}
	if err := r.deepen(head, target); err != nil {
		return "", err
	}
	next, err := h.follow(head)
	if err != nil {
		return "", err
	}
	files, err := moveUncommitted(r.git, merger, filepath.Join(scratch, "index"), head, next)
	if err != nil {
		return "", err
	}
	refs := fmt.Sprintf("update HEAD %s %s\nupdate %s %s\n", next, head, tracking+targetBranch, target)
	if err := r.git.reading(refs).run("update-ref", "-m", "reprise: sync", "--stdin"); err != nil {
		return "", err
	}
	if move.New == protocol.NoBranch {
		if err := r.git.run("update-ref", "-d", tracking+move.Branch); err != nil {
			return "", err
		}
	}
	if err := r.settleLFS(); err != nil {
		return "", err
	}
	// By the index of the files, a submodule that the run moved without staging it stays where it is.
	return next, r.updateSubmodules(files)
}

func (r *Repository) checkSync(move Move, prefer string) error {
	switch {
	case move.Branch == "":
		return fmt.Errorf("%s does not name the branch", protocol.InputBranch)
	case !slices.Contains([]string{"", protocol.PreferRun, protocol.PreferRemote}, prefer):
		return fmt.Errorf("%q is neither %q nor %q", prefer, protocol.PreferRun, protocol.PreferRemote)
	case r.git.commit("HEAD") == "":
		return errors.New("the workspace no longer holds a checkout")
	}
	for _, marker := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"} {
		if _, err := os.Stat(filepath.Join(r.git.dir, ".git", marker)); err == nil {
			return fmt.Errorf("a step left a merge or a rebase unfinished: .git/%s exists", marker)
		}
	}
	return r.checkMove(move)
}

// target fetches the commit to go on from: the new head, or the base's if the branch was deleted.
func (r *Repository) target(move Move) (commit, branch string, _ error) {
	commit, branch = move.New, move.Branch
	if commit == protocol.NoBranch {
		remote, err := r.list()
		if err != nil {
			return "", "", err
		}
		if branch, err = r.base(remote); err != nil {
			return "", "", fmt.Errorf("the branch %q was deleted, and %w", move.Branch, err)
		}
		commit = remote.ids[heads+branch]
	}
	if r.ensureCommit(commit) {
		return commit, branch, nil
	}
	// Some servers give out commits only by a ref.
	if err := r.fetch(nil, heads+branch); err != nil {
		return "", "", err
	}
	if r.git.commit(commit) == "" {
		return "", "", fmt.Errorf("the remote no longer has %s: the branch %q has moved again", commit, branch)
	}
	return commit, branch, nil
}

// ensureCommit reports whether a commit is in the checkout, if need be after asking the remote for it.
func (r *Repository) ensureCommit(commit string) bool {
	silent := Repository{spec: r.spec, git: r.git.quietly()}
	return r.git.commit(commit) != "" || silent.fetch(nil, commit) == nil
}

// published returns the commits that the branch is known to have been at. The old head may be
// unknown here, if a parallel step pushed it, and the tracking ref is ahead of it after a push.
func (r *Repository) published(move Move) []string {
	var commits []string
	if move.Old != protocol.NoBranch && r.ensureCommit(move.Old) {
		commits = append(commits, move.Old)
	}
	if last := r.git.commit(tracking + move.Branch); last != "" {
		commits = append(commits, last)
	}
	return commits
}

// deepen fetches the rest of a shallow clone's history if two commits do not meet without it.
func (r *Repository) deepen(a, b string) error {
	if err := r.git.run("merge-base", a, b); !exitedWithOne(err) {
		return err
	}
	if shallow, err := r.git.line("rev-parse", "--is-shallow-repository"); shallow != "true" {
		return err
	}
	return r.fetch([]string{"--unshallow"}, b)
}
