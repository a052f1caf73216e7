package gitignore_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/internal/core/gitignore"
)

// The tests of evidence and workspace compare matching with git's.
func TestSpecsAreReadMoreStrictlyAndMoreKindlyThanFiles(t *testing.T) {
	g := NewWithT(t)
	g.Expect(gitignore.Parse([]string{"fine", "[open"})).Error().To(MatchError(ContainSubstring(`"[open"`)))
	g.Expect(gitignore.ParseFile("[open\nfine").Match("fine", false)).To(Equal(gitignore.Matched))

	spec, err := gitignore.Parse([]string{"./top"})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(spec.Match("top", false)).To(Equal(gitignore.Matched))
	g.Expect(spec.Match("a/top", false)).To(Equal(gitignore.Unmatched))
	g.Expect(gitignore.ParseFile("./top").Match("top", false)).To(Equal(gitignore.Unmatched))
}
