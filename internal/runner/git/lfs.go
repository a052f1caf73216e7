package git

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/runner/gitaccess"
)

// skipLFS is Git LFS's own variable for leaving its files as pointers.
const skipLFS = "GIT_LFS_SKIP_SMUDGE"

// lfsFilter returns what `git lfs install` would set, if the image has that program.
func lfsFilter() []gitaccess.Setting {
	if _, err := exec.LookPath("git-lfs"); err != nil {
		return nil
	}
	return []gitaccess.Setting{
		{Key: "filter.lfs.clean", Value: "git-lfs clean -- %f"},
		{Key: "filter.lfs.smudge", Value: "git-lfs smudge -- %f"},
		{Key: "filter.lfs.process", Value: "git-lfs filter-process"},
		{Key: "filter.lfs.required", Value: "true"},
	}
}

// settleLFS follows a checkout or a sync. It refuses files of Git LFS that have stayed pointers
// unasked. If they have not, it keeps the filter in the checkout, without which a step's git would
// take them for changed and commit their content.
func (r *Repository) settleLFS() error {
	if slices.Contains([]string{"1", "true", "on", "yes", "t"}, strings.ToLower(r.git.variables[skipLFS])) {
		return nil
	}
	paths, err := r.git.with("GIT_LITERAL_PATHSPECS", "0").records("ls-files", "-z", "--", ":(attr:filter=lfs)")
	if err != nil || len(paths) == 0 {
		return err
	}
	filter := lfsFilter()
	if filter == nil {
		return fmt.Errorf("the repository keeps %s in Git LFS, and the image has no git-lfs; "+
			"set spec.git.image to one that has, or set %s=1 in spec.git.env to get only the pointers", phrase.List(paths, maxNamedPaths), skipLFS)
	}
	for _, setting := range filter {
		if err := r.git.run("config", setting.Key, setting.Value); err != nil {
			return err
		}
	}
	return nil
}
