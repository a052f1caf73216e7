package git

import (
	"errors"
	"fmt"
	"os"
)

// Purge deletes the run's branch on the remote, and reports whether it was there.
func (r *Repository) Purge() (deleted bool, _ error) {
	branch := r.spec.Branch
	switch branch {
	case "":
		return false, errors.New("the run has no branch of its own, and its base is never deleted")
	case r.spec.Base:
		return false, fmt.Errorf("the branch %q is the run's base, which is never deleted", branch)
	}
	remote, err := r.list()
	if err != nil {
		return false, err
	}
	switch id := remote.ids[heads+branch]; {
	case branch == remote.defaultBranch:
		return false, fmt.Errorf("the branch %q is the remote's default branch, which is never deleted", branch)
	case id == "":
		return false, nil
	case remote.defaultBranch == "" && id == remote.ids["HEAD"]:
		return false, fmt.Errorf("the remote does not name its default branch, which may be %q; delete it by hand", branch)
	}

	// Git pushes only from a repository, though an empty one will do.
	dir, err := os.MkdirTemp("", "purge")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	err = r.git.in(dir).runAll(
		[]string{"init", "--quiet", objectFormat(remote.ids[heads+branch])},
		[]string{"push", "--quiet", "--", r.spec.URL, ":" + heads + branch},
	)
	return err == nil, err
}
