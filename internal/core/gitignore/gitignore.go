// Package gitignore matches paths against patterns in git's syntax. It is pure.
package gitignore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rules holds patterns, of which the last to match decides. The zero Rules match nothing.
type Rules []rule

type rule struct {
	glob string
	// An anchored rule is matched against the whole path, any other against the last name.
	anchored, foldersOnly, negated bool
}

// Decision is what rules say of a path.
type Decision uint8

// The decisions.
const (
	// Unmatched leaves the decision to other rules.
	Unmatched Decision = iota
	Matched
	// Negated means that the last pattern to match starts with "!".
	Negated
)

// Parse reads the patterns of a spec.
func Parse(patterns []string) (Rules, error) {
	var rules Rules
	for _, pattern := range patterns {
		r, ok := parseRule(pattern)
		if !ok {
			continue
		}
		// In git a leading ./ matches nothing, which nobody means.
		if r.glob = strings.TrimPrefix(r.glob, "./"); !doublestar.ValidatePattern(r.glob) {
			return nil, fmt.Errorf("%q is not a valid gitignore pattern", pattern)
		}
		rules = append(rules, r)
	}
	return rules, nil
}

// ParseFile reads an ignore file as git does, to which a malformed pattern matches nothing.
func ParseFile(text string) Rules {
	var rules Rules
	for line := range strings.SplitSeq(strings.TrimPrefix(text, "\ufeff"), "\n") {
		if r, ok := parseRule(strings.TrimSuffix(line, "\r")); ok && doublestar.ValidatePattern(r.glob) {
			rules = append(rules, r)
		}
	}
	return rules
}

// parseRule returns false for a blank line or a comment.
func parseRule(pattern string) (r rule, ok bool) {
	glob := strings.TrimRight(pattern, " ")
	if strings.HasSuffix(glob, `\`) && glob != pattern {
		glob += " "
	}
	if glob == "" || glob[0] == '#' {
		return rule{}, false
	}
	glob, r.negated = strings.CutPrefix(glob, "!")
	glob, r.foldersOnly = strings.CutSuffix(glob, "/")
	r.anchored = strings.Contains(glob, "/")
	if strings.HasSuffix(glob, "/**") {
		glob += "/*" // To git this means what is inside a folder, without the folder.
	}
	r.glob = dialect.ReplaceAllStringFunc(strings.TrimPrefix(glob, "/"), translate)
	return r, true
}

var (
	// dialect finds where doublestar and git may read a glob differently: escapes, braces and sets.
	dialect = regexp.MustCompile(`\\.|[{}]|\[(?:\[:[a-z]+:\]|\\.|[^\]])+\]`)
	classes = strings.NewReplacer(
		"[:alnum:]", "0-9A-Za-z", "[:alpha:]", "A-Za-z", "[:blank:]", " \t", "[:cntrl:]", "\x01-\x1f\x7f",
		"[:digit:]", "0-9", "[:graph:]", `"-~!`, "[:lower:]", "a-z", "[:print:]", " -~",
		"[:punct:]", ":-@!-/[-`{-~", "[:space:]", " \t\n\r", "[:upper:]", "A-Z", "[:xdigit:]", "0-9A-Fa-f",
	)
)

func translate(term string) string {
	switch term[0] {
	case '{', '}':
		return `\` + term
	case '[':
		return "[" + classes.Replace(term[1:])
	default:
		return term
	}
}

// Match judges path itself, whatever the rules say of the folders that hold it.
func (rules Rules) Match(path string, isFolder bool) Decision {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for _, r := range slices.Backward(rules) {
		subject := name
		if r.anchored {
			subject = path
		}
		if r.foldersOnly && !isFolder || !doublestar.MatchUnvalidated(r.glob, subject) {
			continue
		}
		if r.negated {
			return Negated
		}
		return Matched
	}
	return Unmatched
}

// Outside returns "" if the rules select a path. A folder's pattern covers what is inside, unless a pattern
// matches deeper down. Otherwise it returns the path, or a folder above it in which nothing is selected.
func (rules Rules) Outside(path string, isFolder bool) string {
	selected := false
	for end := range len(path) + 1 {
		above := end < len(path)
		if above && path[end] != '/' {
			continue
		}
		if decision := rules.Match(path[:end], above || isFolder); decision != Unmatched {
			selected = decision == Matched
		}
		if !selected && (!above || !rules.CanMatchBelow(path[:end])) {
			return path[:end]
		}
	}
	return ""
}

// CanMatch reports whether any pattern is not negated.
func (rules Rules) CanMatch() bool {
	return slices.ContainsFunc(rules, func(r rule) bool { return !r.negated })
}

// CanMatchBelow returns false only if no path inside folder is Matched.
func (rules Rules) CanMatchBelow(folder string) bool {
	folder += "/"
	return slices.ContainsFunc(rules, func(r rule) bool {
		literal := r.glob
		if i := strings.IndexAny(literal, `*?[\`); i >= 0 {
			literal = literal[:i]
		}
		return !r.negated && (!r.anchored || strings.HasPrefix(folder, literal) || strings.HasPrefix(literal, folder))
	})
}
