package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/reprise-dev/reprise/internal/tree"
)

// CheckPatterns reports the first gitignore pattern that is malformed.
func CheckPatterns(patterns []string) error {
	_, err := parseExclusions(patterns)
	return err
}

// exclusions holds gitignore rules, of which the last to match decides.
type exclusions []rule

type rule struct {
	glob string
	// An anchored rule is matched against the whole path, any other against the last name.
	anchored, foldersOnly, negated bool
}

// toGlob escapes braces, which git takes literally, unless they are escaped already.
var toGlob = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, `{`, `\{`, `}`, `\}`)

func parseExclusions(patterns []string) (exclusions, error) {
	var rules exclusions
	for _, pattern := range patterns {
		glob := strings.TrimRight(pattern, " ")
		if strings.HasSuffix(glob, `\`) && glob != pattern {
			glob += " "
		}
		if glob == "" || glob[0] == '#' {
			continue
		}
		var r rule
		glob, r.negated = strings.CutPrefix(glob, "!")
		glob, r.foldersOnly = strings.CutSuffix(glob, "/")
		r.anchored = strings.Contains(glob, "/")
		if strings.HasSuffix(glob, "/**") {
			glob += "/*" // To git this means what is inside a folder, without the folder.
		}
		// In git a leading ./ matches nothing, which nobody means.
		r.glob = toGlob.Replace(strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/"))
		if !doublestar.ValidatePattern(r.glob) {
			return nil, fmt.Errorf("%q is not a valid gitignore pattern", pattern)
		}
		rules = append(rules, r)
	}
	return rules, nil
}

// match reports whether path is excluded, given that its folder is not.
func (x exclusions) match(path string, kind tree.Kind) bool {
	for _, r := range slices.Backward(x) {
		subject := path
		if !r.anchored {
			_, subject = tree.Split(path)
		}
		if (kind == tree.Folder || !r.foldersOnly) && doublestar.MatchUnvalidated(r.glob, subject) {
			return !r.negated
		}
	}
	return false
}
