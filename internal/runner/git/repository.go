// Package git checks out a run's repository, watches its branch and follows it, with the git program.
package git

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/gitaccess"
)

const (
	heads    = "refs/heads/"
	tags     = "refs/tags/"
	tracking = "refs/remotes/origin/"

	// The author of commits for which no step names one.
	defaultName  = "Reprise"
	defaultEmail = "reprise@localhost"
)

var objectID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// Repository is a run's repository, and the workspace that holds or will hold its checkout.
type Repository struct {
	// spec has the short names of the branch and the base, and written has them as the user wrote them.
	spec, written protocol.Git
	git           program
}

// Open checks what the spec says of a repository. Git's messages go to log.
func Open(access gitaccess.Access, workspace string, log io.Writer) (*Repository, error) {
	protocols, err := access.Protocols()
	if err != nil {
		return nil, err
	}
	git, err := newProgram(workspace, protocols, log)
	if err != nil {
		return nil, err
	}
	r := &Repository{spec: access.Git, written: access.Git, git: git}
	var branchErr, baseErr error
	r.spec.Branch, branchErr = protocol.BranchName(r.written.Branch)
	r.spec.Base, baseErr = protocol.BranchName(r.written.Base)
	return r, cmp.Or(branchErr, baseErr, r.checkName("branch", r.spec.Branch), r.checkName("base", r.spec.Base), r.checkName("revision", r.spec.Revision))
}

// checkName rejects what git could take for an option, a pattern or an expression.
func (r *Repository) checkName(role, name string) error {
	if name != "" && (name == "HEAD" || name == "@" || name[0] == '-' || r.git.run("check-ref-format", heads+name) != nil) {
		return fmt.Errorf("the %s %q is not a valid name", role, name)
	}
	return nil
}

func checkHead(head string) error {
	if head != protocol.NoBranch && !objectID.MatchString(head) {
		return fmt.Errorf("the head %q is neither a commit's full id nor %q", head, protocol.NoBranch)
	}
	return nil
}

// listing is what the remote says of some of its refs.
type listing struct {
	ids map[string]string
	// defaultBranch is empty if the remote's HEAD names no branch that exists.
	defaultBranch string
}

// listLimit is how long a remote has to name a few refs. Git itself waits minutes for one that drops
// packets, and a resume would wait with it.
const listLimit = 20 * time.Second

// list asks for HEAD, for the refs that the spec names, and for more branches.
func (r *Repository) list(more ...string) (listing, error) {
	args := []string{"ls-remote", "--symref", "--", r.spec.URL, "HEAD"}
	for _, name := range []string{r.written.Branch, r.written.Base, r.written.Revision} {
		args = append(args, candidateRefs(name)...)
	}
	for _, branch := range more {
		args = append(args, heads+branch)
	}
	impatient := r.git
	impatient.timeout = listLimit
	out, err := impatient.output(args...)
	if err != nil {
		return listing{}, fmt.Errorf("the remote could not be read: %w", err)
	}
	l := listing{ids: map[string]string{}}
	for line := range strings.Lines(out) {
		value, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if target, symbolic := strings.CutPrefix(value, "ref: "); !symbolic {
			l.ids[ref] = value
		} else if ref == "HEAD" {
			l.defaultBranch = strings.TrimPrefix(target, heads)
		}
	}
	if l.defaultBranch != "" {
		l.ids[heads+l.defaultBranch] = l.ids["HEAD"]
	}
	return l, r.checkName("default branch", l.defaultBranch)
}

func (l listing) has(branch string) bool { return l.ids[heads+branch] != "" }

// base returns the branch to start from when the run's own is not on the remote.
func (r *Repository) base(remote listing) (string, error) {
	if base := cmp.Or(r.spec.Base, remote.defaultBranch); remote.has(base) {
		return base, nil
	}
	switch refs, err := r.git.line("ls-remote", "--", r.spec.URL); {
	case err == nil && refs == "":
		return "", errors.New("the remote repository is empty; push a first commit to it")
	case r.spec.Base != "":
		missing := fmt.Errorf("the remote has no branch %q, which is spec.git.base", r.spec.Base)
		return "", cmp.Or(r.checkMissingBranch("base", r.written.Base, remote), missing)
	default:
		return "", errors.New("the remote has no default branch; set spec.git.base")
	}
}

// fetch uses the spec's URL and not origin's, which a step may have changed. If it stores a ref, it
// also brings the tags that point into the history, as a clone does.
func (r *Repository) fetch(options []string, refspecs ...string) error {
	args := append([]string{"fetch", "--quiet", "--no-recurse-submodules", "--no-write-fetch-head"}, options...)
	return r.git.run(append(append(args, "--", r.spec.URL), refspecs...)...)
}

func (r *Repository) depth() []string {
	if r.spec.Depth <= 0 {
		return nil
	}
	return []string{"--depth=" + strconv.Itoa(r.spec.Depth)}
}

// objectFormat returns the option of `git init` for a repository that has ids such as this one.
func objectFormat(id string) string {
	if len(id) == 64 {
		return "--object-format=sha256"
	}
	return "--object-format=sha1"
}

func (r *Repository) updateSubmodules(git program, options ...string) error {
	if !r.spec.Submodules {
		return nil
	}
	err := git.runAll(
		[]string{"submodule", "--quiet", "sync", "--recursive"},
		append([]string{"submodule", "--quiet", "update", "--init", "--recursive"}, options...),
	)
	if err != nil {
		return fmt.Errorf("the submodules could not be updated: %w", err)
	}
	return nil
}
