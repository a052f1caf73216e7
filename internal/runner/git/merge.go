package git

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/gitaccess"
)

// maxNamedPaths keeps a conflict's message within the part of a log that a pause shows.
const maxNamedPaths = 20

// ConflictError names the paths that the run and the remote changed in ways that do not go together.
type ConflictError struct{ Paths []string }

func (e *ConflictError) Error() string {
	return "the run's changes conflict with the remote's in " + phrase.List(e.Paths, maxNamedPaths)
}

// merger merges trees in a repository of its own, which shares only the checkout's objects. No
// configuration of a step or an image has a say in the result.
type merger struct {
	git    program
	prefer string
}

func newMerger(checkout program, dir, someID, prefer string) (*merger, error) {
	source, own := filepath.Join(checkout.dir, ".git"), filepath.Join(dir, ".git")
	if err := os.MkdirAll(filepath.Join(own, "info"), 0o700); err != nil {
		return nil, err
	}
	git := checkout.in(dir).with("GIT_CONFIG_NOSYSTEM", "1").with("GIT_CONFIG_GLOBAL", os.DevNull)
	gitaccess.Configure(git.variables, gitaccess.Setting{Key: "merge.directoryRenames", Value: "false"})
	err := errors.Join(
		git.run("init", "--quiet", "--template=", objectFormat(someID)),
		os.WriteFile(filepath.Join(own, "info", "attributes"), []byte("* -text -ident -filter -working-tree-encoding\n"), 0o600),
		os.Symlink(filepath.Join(source, "shallow"), filepath.Join(own, "shallow")),
	)
	return &merger{git: git.with("GIT_OBJECT_DIRECTORY", filepath.Join(source, "objects")), prefer: prefer}, err
}

// merge returns the tree that has the changes of both sides since bases. Each is a tree or a commit.
func (m *merger) merge(bases []string, run, remote string) (string, error) {
	if len(bases) == 1 && bases[0] == run {
		return m.git.line("rev-parse", remote+"^{tree}")
	}
	// A conflict leaves files behind that would be in the way of the next merge.
	if err := m.git.runAll([]string{"read-tree", "--reset", "-u", run}, []string{"clean", "-ffdxq"}); err != nil {
		return "", err
	}
	args, winner := []string{"merge-recursive"}, ""
	switch m.prefer {
	case protocol.PreferRun:
		args, winner = append(args, "--ours"), run
	case protocol.PreferRemote:
		args, winner = append(args, "--theirs"), remote
	}
	failure := m.git.run(slices.Concat(args, bases, []string{"--", run, remote})...)
	entries, err := unmerged(m.git)
	if err != nil || failure != nil && (!exitedWithOne(failure) || len(entries) == 0) {
		return "", cmp.Or(err, failure)
	}
	var paths []string
	for _, entry := range entries {
		// A file that a folder displaced has its side's name added.
		paths = append(paths, strings.TrimSuffix(strings.TrimSuffix(entry, "~"+run), "~"+remote))
	}
	if len(paths) > 0 && winner == "" {
		return "", &ConflictError{Paths: slices.Compact(paths)}
	}
	// A conflict that is not about lines, such as a change against a deletion, takes the preferred side's file.
	if err := m.git.runOn(append(paths, entries...), "reset", "--quiet", winner); err != nil {
		return "", err
	}
	return m.git.line("write-tree")
}

func unmerged(git program) ([]string, error) {
	entries, err := git.records("ls-files", "--unmerged", "-z")
	for i, entry := range entries {
		_, entries[i], _ = strings.Cut(entry, "\t")
	}
	return slices.Compact(entries), err
}
