package evidence

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/gitignore"
)

// CheckPatterns reports why a list of patterns cannot be a scope: one is malformed, or together
// they can match nothing, so that no change would ever count.
func CheckPatterns(patterns []string) error {
	rules, err := gitignore.Parse(patterns)
	if err == nil && len(patterns) > 0 && !rules.CanMatch() {
		return errors.New("no path can match, because every pattern is negated, blank or a comment")
	}
	return err
}

// Untouched returns the patterns that match no change between two trees. A negated pattern asks for
// no change of its own: it narrows those before it.
func Untouched(ctx context.Context, from content.Reader, before, after content.Ref, patterns []string) ([]string, error) {
	var untouched []string
	for i, pattern := range patterns {
		rules, err := gitignore.Parse([]string{pattern})
		if err != nil {
			return nil, err
		}
		if !rules.CanMatch() {
			continue
		}
		negations := slices.DeleteFunc(slices.Clone(patterns[i+1:]), func(p string) bool { return !strings.HasPrefix(p, "!") })
		changed, err := Changed(ctx, from, before, after, append([]string{pattern}, negations...))
		if err != nil {
			return nil, err
		}
		if !changed {
			untouched = append(untouched, pattern)
		}
	}
	return untouched, nil
}

// selection is the scope of what patterns match.
type selection struct{ rules gitignore.Rules }

func newSelection(patterns []string) (selection, error) {
	rules, err := gitignore.Parse(patterns)
	return selection{rules}, err
}

func (s selection) outside(_ context.Context, path string) (string, error) {
	return s.rules.Outside(path, false), nil
}
