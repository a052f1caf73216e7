package git

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// This file works out what the spec's branch, base and revision mean.

// abbreviatedID matches what people paste for a commit.
var abbreviatedID = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

// trackingName matches the spellings of a remote-tracking branch, which on the remote is a branch.
var trackingName = regexp.MustCompile(`^(?:(?:refs/)?remotes/)?origin/(.+)`)

// candidateRefs returns the refs of the remote that a name could stand for, in the order in which git tries them.
func candidateRefs(name string) []string {
	if name == "" {
		return nil
	}
	if strings.HasPrefix(name, "refs/") && !trackingName.MatchString(name) {
		return []string{name}
	}
	refs := []string{"refs/" + name, tags + name, heads + name}
	if match := trackingName.FindStringSubmatch(name); match != nil {
		refs = append(refs, heads+match[1])
	}
	return refs
}

// resolve returns the ref that git means by a name, or "" if the remote has none.
func (l listing) resolve(name string) string {
	for _, ref := range candidateRefs(name) {
		if l.ids[ref] != "" {
			return ref
		}
	}
	return ""
}

// checkMissingBranch rejects a name that the remote has no branch for, if git would take it for
// something else. A new branch of that name would have other code than the user means.
func (r *Repository) checkMissingBranch(field, written string, remote listing) error {
	refuse := func(is, advice string) error {
		return fmt.Errorf("spec.git.%s %q is %s, and the remote has no branch of that name; %s", field, written, is, advice)
	}
	const pin = "give it as spec.git.revision"
	first, rest, _ := strings.Cut(written, "/")
	switch ref, tracked := remote.resolve(written), trackingName.FindStringSubmatch(written); {
	case strings.HasPrefix(written, heads): // it can be nothing but a branch
		return nil
	case tracked != nil:
		return refuse("a remote-tracking branch", fmt.Sprintf("write %q", tracked[1]))
	case first == "heads" && rest != "":
		return refuse("short for refs/"+written, fmt.Sprintf("write %q", rest))
	case ref != "" || (first == "tags" || first == "remotes") && rest != "":
		return refuse("short for "+cmp.Or(ref, "refs/"+written), pin)
	case objectID.MatchString(written) || abbreviatedID.MatchString(written) && r.git.commit(written) != "":
		return refuse("a commit", pin)
	default:
		return nil
	}
}

// revision returns the commit that the spec pins, and fetches it if no branch brought it along.
func (r *Repository) revision(remote listing, start string) (string, error) {
	name, refspecs := r.spec.Revision, []string(nil)
	if objectID.MatchString(strings.ToLower(name)) {
		// Git brings a commit's tags along only in a fetch that also stores a ref.
		refspecs = []string{name, refspecOf(heads + start)}
	} else if ref := remote.resolve(name); ref != "" {
		name, refspecs = localName(ref), []string{refspecOf(ref)}
	}
	if refspecs != nil && r.git.commit(name) == "" {
		if err := r.fetch(r.depth(), refspecs...); err != nil {
			return "", fmt.Errorf("the revision %q could not be fetched: %w", r.spec.Revision, err)
		}
	}
	if commit := r.git.commit(name); commit != "" {
		return commit, nil
	}
	return "", fmt.Errorf("the revision %q was not found; give a tag, a branch, a ref such as refs/pull/7/head, or a commit's full id", r.spec.Revision)
}

// localName returns the name that a ref of the remote has in the checkout.
func localName(ref string) string {
	if branch, ok := strings.CutPrefix(ref, heads); ok {
		return tracking + branch
	}
	return ref
}

func refspecOf(ref string) string { return "+" + ref + ":" + localName(ref) }
