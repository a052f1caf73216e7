package git

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// history brings the run's commits and the remote's together.
type history struct {
	git    program
	merger *merger
	target string
	// published holds earlier heads of the remote branch. What they have and target lacks was dropped.
	published []string
}

// follow returns a commit that descends from the target, has the work of head, and has no commit
// that the remote dropped. It rewrites the run's commits only for that last reason: steps may have
// recorded their ids, or pushed them elsewhere.
func (h history) follow(head string) (string, error) {
	switch tainted, err := h.hasDropped(head); {
	case err != nil:
		return "", err
	case tainted:
		return h.rebase(head)
	case h.git.isAncestor(h.target, head):
		return head, nil
	case h.git.isAncestor(head, h.target):
		return h.target, nil
	default:
		return h.join(head)
	}
}

func (h history) hasDropped(commit string) (bool, error) {
	beyondTarget, err := h.git.line("rev-list", "--count", commit, "--not", h.target, "--")
	if err != nil {
		return false, err
	}
	unpublished, err := h.git.line(h.unpublished(commit, "--count")...)
	return unpublished != beyondTarget, err
}

// unpublished returns the command that lists the ancestors of commit which the branch never had.
func (h history) unpublished(commit string, options ...string) []string {
	return slices.Concat([]string{"rev-list"}, options, []string{commit, "--not", h.target}, h.published, []string{"--"})
}

// join merges the target into head. The merge has the date of its later parent.
func (h history) join(head string) (string, error) {
	bases, err := h.git.words("merge-base", "--all", head, h.target)
	if err != nil && !exitedWithOne(err) {
		return "", err
	}
	tree, err := h.merger.merge(bases, head, h.target)
	if err != nil {
		return "", err
	}
	newest, err := h.git.line("rev-list", "--max-count=1", "--timestamp", head, h.target, "--")
	if err != nil {
		return "", err
	}
	date, _, _ := strings.Cut(newest, " ")
	seconds, err := strconv.ParseInt(date, 10, 64)
	if err != nil {
		return "", err
	}
	signature := fmt.Sprintf("%s <%s> %d +0000", defaultName, defaultEmail, seconds)
	return h.write(commit{
		tree:       tree,
		parents:    []string{head, h.target},
		authorship: "author " + signature + "\ncommitter " + signature + "\n",
		message:    "Merge the remote's commit " + h.target + "\n",
	})
}

// rebase recreates the run's unpushed commits on top of the target.
func (h history) rebase(head string) (string, error) {
	own, err := h.git.words(h.unpublished(head, "--first-parent", "--reverse")...)
	if err != nil {
		return "", err
	}
	tip := h.target
	for _, id := range own {
		if tip, err = h.cherryPick(id, tip); err != nil {
			return "", err
		}
	}
	return tip, nil
}

// cherryPick recreates a commit on top of tip, with its authors, dates and message.
func (h history) cherryPick(id, tip string) (string, error) {
	c, err := h.read(id)
	if err != nil {
		return "", err
	}
	first := min(1, len(c.parents))
	bases, merged := c.parents[:first], c.parents[first:]
	c.parents = []string{tip}
	for _, parent := range merged {
		if slices.ContainsFunc(h.published, func(head string) bool { return h.git.isAncestor(parent, head) }) {
			return tip, nil // it only caught up with the branch as that was
		}
		if tainted, err := h.hasDropped(parent); err != nil {
			return "", err
		} else if !tainted {
			c.parents = append(c.parents, parent)
		}
	}
	if c.tree, err = h.merger.merge(bases, id, tip); err != nil {
		return "", err
	}
	return h.write(c)
}

// commit is a commit object without its signatures, which a change would break.
type commit struct {
	tree    string
	parents []string
	// authorship holds the lines author, committer and encoding.
	authorship, message string
}

func (h history) read(id string) (commit, error) {
	object, err := h.git.output("cat-file", "commit", id)
	header, message, _ := strings.Cut(object, "\n\n")
	c := commit{message: message}
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.tree = value
		case "parent":
			c.parents = append(c.parents, value)
		case "author", "committer", "encoding":
			c.authorship += line + "\n"
		}
	}
	return c, err
}

func (h history) write(c commit) (string, error) {
	var object strings.Builder
	fmt.Fprintln(&object, "tree", c.tree)
	for _, parent := range c.parents {
		fmt.Fprintln(&object, "parent", parent)
	}
	fmt.Fprint(&object, c.authorship, "\n", c.message)
	return h.git.reading(object.String()).line("hash-object", "-t", "commit", "-w", "--stdin")
}
