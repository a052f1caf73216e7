package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// moveUncommitted moves the checkout's index and files from the commit from to the commit to, with what was
// staged still staged and the rest not. It returns git with the file index as its index, which
// then holds the files.
func moveUncommitted(git program, m *merger, index, from, to string) (program, error) {
	files := git.with("GIT_INDEX_FILE", index)
	staged, err := git.line("write-tree")
	if err != nil {
		return files, fmt.Errorf("what is staged cannot be read: %w", err)
	}
	present, err := snapshot(files, staged, from, to)
	if err != nil {
		return files, err
	}
	unchanged, err := git.line("rev-parse", from+"^{tree}")
	if err != nil {
		return files, err
	}
	nextFiles, err := m.merge([]string{unchanged}, present, to)
	if err != nil {
		return files, err
	}
	nextStaged, err := m.merge([]string{unchanged}, staged, to)
	if err != nil {
		return files, err
	}
	if err := files.run("read-tree", "-m", "-u", present, nextFiles); err != nil {
		return files, err
	}
	return files, git.run("read-tree", "--reset", nextStaged)
}

// snapshot returns the tree of the tracked files as they are, and of the other files that stand
// where to differs from from. The rest are not at risk, and stay out of git's objects.
func snapshot(files program, staged, from, to string) (string, error) {
	if err := files.runAll([]string{"read-tree", staged}, []string{"add", "--update"}); err != nil {
		return "", err
	}
	incoming, err := files.records("diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", from, to)
	if err != nil {
		return "", err
	}
	var occupied []string
	for _, path := range incoming {
		if obstacle, err := obstacleTo(files.dir, path); err == nil {
			occupied = append(occupied, obstacle)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	if err := files.runOn(occupied, "add", "--force"); err != nil {
		return "", err
	}
	return files.line("write-tree")
}

// obstacleTo returns path if it exists below root, or else a file that has the name of one of its folders.
func obstacleTo(root, path string) (string, error) {
	var walked string
	for name := range strings.SplitSeq(path, "/") {
		walked = filepath.Join(walked, name)
		if info, err := os.Lstat(filepath.Join(root, walked)); err != nil || !info.IsDir() {
			return walked, err
		}
	}
	return walked, nil
}
